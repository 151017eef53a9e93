"""The three ways to a dataset."""

import streamlit as st

from app.panels.importing import import_step
from app.shell import address
from app.widgets import show, text
from app.widgets.files import empty_uploaders, file_input
from app.widgets.progress import progress_bar
from pxgl_core.data.built_in import BUILT_IN
from pxgl_core.data.catalogue import search
from pxgl_core.data.dataset import Dataset
from pxgl_core.data.loading import load, open_source
from pxgl_core.data.options import ImportOptions
from pxgl_core.data.teaching import TEACHING_SETS, generate
from pxgl_core.runs.recipe import source_of
from pxgl_core.runs.shelf import shelve

DESCRIPTIONS = {name: recipe.description for name, recipe in TEACHING_SETS.items()} | BUILT_IN
USUAL_GRAPHS = 300
COLUMNS = {"mean_nodes": "Nodes", "mean_edges": "Edges", "on_disk": "On disk"}


def teaching() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        name = st.selectbox("Dataset", DESCRIPTIONS, key="teaching-set", width=220)
        real = name in BUILT_IN
        graphs = st.select_slider(
            "Graphs", [100, 200, 300, 500, 1000, 2000], USUAL_GRAPHS, disabled=real
        )
        noise = st.slider(
            "Noise",
            0,
            100,
            step=5,
            format="%d%%",
            disabled=real,
            help="The share of graphs whose class is drawn at random.",
        )
        wanted = st.button("Use this dataset", type="primary")
    text.aside(DESCRIPTIONS[name])
    if wanted and (real or (graphs == USUAL_GRAPHS and not noise)):
        _read(name, ImportOptions())
    elif wanted:
        _use(generate(name, graphs=graphs, noise=noise / 100), "")


def catalogue() -> None:
    left, right = st.columns([1, 2.4])
    query = left.text_input("Search", placeholder="A name or a field, such as molecules")
    found = search(query).sort_values("on_disk", ascending=False, kind="stable")
    if found.empty:
        right.info("No dataset of the catalogue has those words in its name or field.")
        return

    def clicked() -> None:
        chosen = st.session_state[f"catalogue-{query}"].selection
        for row, _ in chosen.cells:
            st.session_state["tu-set"] = found["name"].iloc[row]

    with right:
        show.table(
            found.round().rename(columns=lambda column: COLUMNS.get(column, column.capitalize())),
            "catalogue",
            lines=4,
            key=f"catalogue-{query}",
            on_select=clicked,
            selection_mode="single-cell",
        )
    name = left.selectbox("Dataset", found["name"], key="tu-set")
    entry = found.set_index("name").loc[name]
    wanted = left.button(
        "Use this dataset" if entry["on_disk"] else "Download and use", type="primary"
    )
    if wanted and entry["task"] == "classification":
        _read(name, ImportOptions())
    elif wanted:
        with progress_bar() as progress:
            open_source(name, ImportOptions(), progress=progress)
        st.session_state["needs-target"] = name
    if st.session_state.get("needs-target") == name:
        _import(name)


def own_files() -> None:
    if path := file_input("data"):
        _import(str(path))


def _import(data: str) -> None:
    options = import_step(data)
    if st.button("Import", type="primary", disabled=options is None) and options:
        _read(data, options)


def _read(data: str, options: ImportOptions) -> None:
    with progress_bar() as progress:
        progress("Reading the graphs", 0)
        dataset = load(data, options=options, progress=progress)
    _use(dataset, source_of(data, options))


def _use(dataset: Dataset, source: str) -> None:
    address.put(data=shelve(dataset, source))
    st.session_state["needs-target"] = None
    empty_uploaders()
    st.rerun()
