"""The linked plots of a run's embeddings."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from app.shell import address, cache
from app.widgets import show
from app.widgets.graphs import open_graph
from app.widgets.progress import bar
from app.widgets.scripts import listen
from app.widgets.text import literal
from pxgl_core.errors import InputError
from pxgl_core.explain.colouring import colouring
from pxgl_core.explain.projections import Projection, Spaces
from pxgl_core.figures.embeddings import METHOD_NAMES, Plots, embedding_plots
from pxgl_core.runs.plots import projections
from pxgl_core.runs.run import Run

TOOLS = ("lasso2d", "select2d", "zoom2d", "pan2d", "resetScale2d")

Planes = dict[str, Projection]


def method_choice() -> str:
    asked = st.query_params.get("projection")
    method = st.session_state["projection-choice"] = asked if asked in METHOD_NAMES else "umap"
    st.segmented_control(
        "Projection",
        METHOD_NAMES,
        required=True,
        format_func=METHOD_NAMES.__getitem__,
        key="projection-choice",
        on_change=lambda: address.put(projection=st.session_state["projection-choice"]),
        help="Ways to flatten an embedding. UMAP and t-SNE keep neighbours; PCA keeps distances.",
    )
    return str(method)


@cache.shared(8, "Embedding the graphs")
def spaces_of(run: Run, fold: int) -> Spaces:
    return run.embeddings(fold)


@cache.shared(16)
def separation(run: Run, fold: int) -> dict[str, float]:
    return run.separation(fold)


@cache.shared(16)
def _pca(run: Run, fold: int) -> Planes:
    return projections(run, fold, "pca")


def planes_of(run: Run, fold: int, method: str) -> Planes:
    """PCA stands in until a slower projection is ready, first for g and then for all the rest."""
    quick = _pca(run, fold)
    try:
        ready = quick if method == "pca" else projections(run, fold, method)
    except InputError as error:
        st.warning(literal(str(error)))
        return quick
    if len(ready) == len(quick):
        return ready
    _await(run, fold, method, len(quick), "g" in ready)
    return quick | {name: plane for name, plane in ready.items() if name == "g"}


@st.fragment(run_every=2)
def _await(run: Run, fold: int, method: str, total: int, g_shown: bool) -> None:
    if not run.stored.folder.is_dir():  # deleted in another tab; no more workers must start
        st.rerun()
    try:
        ready = projections(run, fold, method)
    except InputError as error:
        address.put(projection="pca")
        st.toast(literal(str(error)))
        st.rerun()
    if len(ready) == total or ("g" in ready) != g_shown:
        st.rerun()
    bar(f"Computing {METHOD_NAMES[method]}; PCA shows meanwhile", len(ready) / total)


@cache.shared(24)
def _plots(
    run: Run, fold: int, method: str, colour: str, large: str, used: list[str], _planes: Planes
) -> Plots:
    """`used` names each plane's method, and so stands for the planes in the cache's key."""
    return embedding_plots(
        spaces_of(run, fold),
        _planes,
        method=method,
        patterns=run.config.patterns,
        colouring=colouring(run, colour),
        separation=separation(run, fold),
        names=run.dataset.graph_names,
        large=large,
    )


def linked_plots(
    run: Run, fold: int, method: str, planes: Planes, colour: str, large: str, selection: np.ndarray
) -> None:
    plots = _plots(run, fold, method, colour, large, [p.method for p in planes.values()], planes)
    # Plotly's own choice is twice the screen's resolution, which is slow without a graphics card.
    sharp = st.session_state.get("sharp-screen", False)
    show.chart(plots.figure, "plots", TOOLS, plotGlPixelRatio=2 if sharp else 1)
    marks = {
        "lit": plots.lit(selection) if len(selection) else None,
        "spots": plots.spots(address.graph(len(run.dataset))),
        "sharp": sharp,
    }
    listen(
        "plots",
        "plots",
        marks,
        lasso=lambda drawn: address.select(plots.lassoed(drawn["x"], drawn["y"], drawn["small"])),
        click=open_graph,
        sharp=lambda _: st.session_state.update({"sharp-screen": True}),
    )


def still_plots(run: Run) -> go.Figure:
    """The first fold by PCA and class."""
    planes = _pca(run, 0)
    plots = _plots(run, 0, "pca", "Class", "g", ["pca"] * len(planes), planes)
    return go.Figure(plots.figure).update_layout(dragmode=False, height=400)
