"""Studies: many datasets and configurations at once, such as the paper's tables."""

from pathlib import Path

import streamlit as st

from app.widgets import show, text
from app.widgets.files import typed_path
from app.widgets.progress import job
from pxgl_core.data.catalogue import local_sets
from pxgl_core.data.teaching import TEACHING_SETS
from pxgl_core.errors import InputError
from pxgl_core.figures.words import METRICS
from pxgl_core.runs.shelf import keep_upload
from pxgl_core.runs.studies.definition import read_study, shipped_studies
from pxgl_core.runs.studies.runner import cancel_study, make_request, poll_study, start_study
from pxgl_core.runs.studies.tables import Results

OWN = "Your own study file"


def studies() -> None:
    headline, shipped = st.empty(), list(shipped_studies())
    with headline:
        text.finding("A study trains many configurations on many datasets, and tabulates them.")
    left, right = st.columns([1, 2])
    source: str | Path = left.selectbox("Study", [*shipped, OWN], shipped.index("paper-supervised"))
    if source == OWN:
        upload = right.file_uploader("A study file", "toml")
        if upload is None:
            return
        source = keep_upload({upload.name: upload.getvalue()})
    study = read_study(source)
    contents, listed = study.contents, [data.title for data in study.contents.datasets]
    with headline:
        text.finding(
            contents.description or study.name,
            ["It runs in the background, and resumes where it stopped."],
        )
    here = (
        [name for name in listed if name.lower() in local_sets()] if source in shipped else listed
    )
    datasets = right.multiselect(
        "Datasets",
        dict.fromkeys([*listed, *TEACHING_SETS]),
        here if source not in shipped else (here or listed)[:1],
        help="A TU set that is not on this machine is downloaded. Large ones take hours.",
    )
    names = list(contents.configurations)
    only = st.multiselect("Configurations", names, names)
    splits = st.text_input("Folder with the splits") if contents.splits is True else ""
    folder = make_request(source).folder
    status, results = poll_study(folder)

    def begin() -> None:
        if not (datasets and only):
            raise InputError("Choose at least one dataset and one configuration.")
        start_study(
            make_request(
                source, datasets=datasets, only=only, splits=typed_path(splits) if splits else None
            )
        )

    job(
        status,
        "Run the study",
        start=begin,
        poll=lambda: poll_study(folder).status,
        cancel=lambda: cancel_study(folder),
    )
    if results:
        _results(results)


def _results(results: Results) -> None:
    found = [metric for metric in METRICS if metric in set(results.metrics["metric"])]
    if found:
        metric = st.segmented_control(
            "Score", found, default=found[0], required=True, format_func=METRICS.__getitem__
        )
        show.table(results.overview(metric), "study", lines=50)
        st.caption(
            "Mean ± standard deviation over folds and seeds, with the standard error in brackets."
        )
    for name, table in results.tables().items():
        if len(table):
            with st.expander(f"All {name}", expanded=name == "problems"):
                show.table(table, f"study-{name}")
    st.download_button(
        "Download as Markdown", results.markdown, f"{results.name}.md", on_click="ignore"
    )
