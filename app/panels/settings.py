"""The settings of a new run, and the button that starts it."""

from typing import Any

import streamlit as st

from app.panels.pattern_choice import pattern_choice
from app.shell import address
from app.widgets import text
from app.widgets.progress import progress_bar
from pxgl_core.data.built_in import BUILT_IN
from pxgl_core.data.catalogue import catalogue
from pxgl_core.data.dataset import Dataset
from pxgl_core.data.loading import load
from pxgl_core.data.molecules import is_molecular
from pxgl_core.data.teaching import TEACHING_SETS
from pxgl_core.errors import InputError
from pxgl_core.figures.words import METHODS
from pxgl_core.models.config import Config, configure
from pxgl_core.runs.shelf import Shelved, keep_upload, shelve
from pxgl_core.runs.store import StoredRun, create_run
from pxgl_core.runs.trainer import start_training
from pxgl_core.training.plan import make_plan

GOALS = {True: "The classes", False: "Clusters"}
PROTOCOLS = ("Cross-validation", "Repeated 80/10/10 splits", "Splits from a file")
OBJECTIVES = {
    "default": "The method's own choice",
    "contrastive": "Contrastive loss (Eq 4)",
    "kl": "KL loss (Eq 5)",
    "uniform": "Nothing: equal weights",
}


def settings_form(chosen: Shelved) -> None:
    dataset = chosen.dataset
    _dataset_choice(dataset)
    with st.container(horizontal=True):
        method = _switch(
            "Method",
            {"gnn": "GNN", "egk": "Kernel"},
            f"{METHODS['gnn']} learns an encoder per pattern. {METHODS['egk']} compares the "
            "patterns' counts directly, and is often as accurate.",
        )
        supervised = _switch(
            "Learn",
            GOALS if dataset.class_names else {False: GOALS[False]},
            "Supervised learning of the classes, or unsupervised clustering that never sees them.",
        )
    kind = {"method": method, "supervised": supervised}
    patterns_place = st.container()
    with st.container(horizontal=True):
        preset = _switch(
            "Preset",
            {"default": "Default", "paper": "Paper"},
            "Paper follows the publication to the letter, where λ need not reflect importance.",
        )
        usual = configure(**kind, preset=preset)
        q = st.number_input(
            "Subgraphs kept (Q)",
            1,
            value=usual.q,
            placeholder="All",
            key=f"q-{usual.q}",
            help="How many different subgraphs of each pattern a graph is described by.",
        )
    with patterns_place:
        patterns = pattern_choice(usual.patterns, is_molecular(dataset))
    button_place = st.container()
    with st.expander("Advanced"):
        name = st.text_input("Name of the run", placeholder="Automatic", max_chars=200)
        settings = {"preset": preset, "q": q, **kind, **_protocol(dataset, usual), **_model(usual)}
    with button_place:
        if st.button("Train", type="primary", icon=":material/play_arrow:", width="stretch"):
            splits = settings.pop("splits", None)
            if splits == "":
                raise InputError("Upload the file of splits under Advanced, or choose folds.")
            with st.spinner("Dealing the graphs into folds"):
                plan = make_plan(dataset, configure(patterns=patterns, **settings), splits)
                file = splits.name if splits else ""
                stored = create_run(plan, name=name, source=chosen.source, splits_file=file)
            start(stored)


def start(stored: StoredRun) -> None:
    """Start training, and go to where it can be watched."""
    start_training(stored)
    address.go("train", **address.of_run(stored.id))


def _switch(label: str, choices: dict[Any, str], help: str) -> Any:
    return st.segmented_control(
        label,
        choices,
        default=next(iter(choices)),
        required=True,
        format_func=choices.__getitem__,
        help=help,
        key=f"{label.lower()}-{len(choices)}",
        persist_state="session",
    )


def _dataset_choice(dataset: Dataset) -> None:
    """The sets that need no import step. All others are on the Data page."""
    table = catalogue().query("on_disk and task == 'classification'")
    ready = dict.fromkeys([dataset.name, *table["name"], *BUILT_IN, *TEACHING_SETS])
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        key = f"dataset-{dataset.name}-{st.query_params.get('data')}"
        name = st.selectbox("Dataset", ready, key=key)
        if st.button("More", icon=":material/database:", help="Other datasets, and your own."):
            address.go("data")
    if name != dataset.name:
        with progress_bar() as progress:
            address.put(data=shelve(load(name, progress=progress), name))
        st.rerun()
    text.aside(f"{len(dataset):,} graphs, {len(dataset.class_names) or 'no'} classes")


def _protocol(dataset: Dataset, usual: Config) -> dict[str, Any]:
    if not usual.supervised:
        seeds = st.number_input("Seeds", 2, 50, usual.folds, help="The spread is over these.")
        clusters = st.number_input(
            "Clusters",
            2,
            100,
            None,
            placeholder="Automatic",
            help="By default as many as there are classes or, without any, as the data suggest.",
        )
        return {"folds": seeds, "clusters": clusters}
    protocol = st.selectbox("Testing", PROTOCOLS)
    if protocol == PROTOCOLS[2]:
        upload = st.file_uploader("Splits", "json", help='A list such as [{"test": [0, 5, 9]}].')
        return {"splits": keep_upload({upload.name: upload.getvalue()}) if upload else ""}
    if protocol == PROTOCOLS[0]:
        settings = {"folds": st.number_input("Folds", 2, 50, usual.folds)}
    else:
        settings = {"repeats": st.number_input("Repeats", 1, 100, 10)}
    if is_molecular(dataset):
        settings["scaffolds"] = st.toggle(
            "Split by scaffold", help="A harder test: held-out molecules have new ring systems."
        )
    return settings


def _model(usual: Config) -> dict[str, Any]:
    def number(name: str, label: str, low: int, high: int) -> int:
        value, about = getattr(usual, name), Config.model_fields[name].description
        return st.number_input(
            label, low, high, value, help=about, key=f"{name}-{value}", width=130
        )

    with st.container(horizontal=True):
        settings: dict[str, Any] = {
            "seed": number("seed", "Seed", 0, 2**31 - 1),
            "width": number("width", "Width", 2, 512),
        }
        if usual.method == "gnn":
            settings["depth"] = number("depth", "Depth", 1, 12)
            settings["epochs"] = number("epochs", "Epochs", 0, 100_000)
            settings["device"] = st.text_input(
                "Device", usual.device, width=130, help="Such as cuda."
            )
    unfit = [] if usual.supervised else ["contrastive"]
    unfit += ["contrastive", "kl"] if usual.method == "gnn" else []
    choices = [objective for objective in OBJECTIVES if objective not in unfit]
    settings["objective"] = st.selectbox(
        "What sets the weights", choices, choices.index(usual.objective), OBJECTIVES.__getitem__
    )
    return settings
