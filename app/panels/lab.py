"""Sliders that damage graphs, and what the model then makes of them."""

import pandas as pd
import streamlit as st

from app.shell import cache
from app.widgets import show, text
from app.widgets.graphs import graph_picker
from app.widgets.progress import progress_bar
from pxgl_core.explain.perturbation import Perturbation
from pxgl_core.explain.robustness import STRENGTHS, Response
from pxgl_core.figures import sentences
from pxgl_core.figures.robustness import curves_chart, drift_chart, ranking_chart, response_pictures
from pxgl_core.figures.words import CHANGES, TERMS
from pxgl_core.runs.run import Run

MEANINGS = {
    "drop_edges": "The chance that an edge is removed.",
    "add_edges": "New edges between random nodes, as a share of a graph's edges.",
    "rewire_edges": "The chance that an edge has one end moved.",
    "feature_noise": "The standard deviation of noise on node labels (one-hot) and attributes.",
    "change_labels": "The chance that a node takes the label of a random node.",
}
KEY = "Dashed red edges were removed. Blue marks new edges and changed labels."


def sliders() -> Perturbation:
    strengths = {
        kind: column.slider(
            label,
            0,
            100,
            10 * (kind == "drop_edges"),
            format="%d%%",
            key=kind,
            help=MEANINGS[kind],
            persist_state="session",
        )
        for column, (kind, label) in zip(st.columns(5, gap="medium"), CHANGES.items(), strict=True)
    }
    return Perturbation(**{kind: percent / 100 for kind, percent in strengths.items()})


def graph_and_seed(run: Run) -> tuple[int, int]:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        graph = graph_picker(run)
        if st.button("Draw again", icon=":material/casino:", help="Other random changes."):
            st.session_state["draw"] = st.session_state.get("draw", 0) + 1
    return graph, st.session_state.get("draw", 0)


def one_graph(run: Run) -> None:
    headline, perturbation, middle = st.container(), sliders(), st.container()
    graph, seed = graph_and_seed(run)
    with middle:
        response = cache.response(run, graph, perturbation, seed)
        left, right = st.columns([5, 3])
    with headline:
        text.finding(sentences.about_change(run, response))
    with left:
        show.board(response_pictures(run, response), "before-after", height=330)
        st.caption(KEY)
    with right:
        drift(run, response, graph)


def drift(run: Run, response: Response, graph: int | None) -> None:
    show.chart(drift_chart(response, cache.probe(run, graph)[1], run.config.patterns), "drift")
    st.caption(f"The whole embedding g drifts by {response.drift:.2f}.", help=TERMS["Drift"])


def many_graphs(run: Run) -> None:
    headline, perturbation = st.container(), sliders()
    response = cache.response(run, None, perturbation, 0)
    with headline:
        text.finding(sentences.about_response(run, response))
    left, right = st.columns(2, gap="large")
    with left:
        show.chart(ranking_chart(response, run.config.patterns), "ranking")
        st.caption(
            f"{response.rank_agreement:.0%} of the pairs of patterns stay in the same order."
        )
    with right:
        drift(run, response, None)
    st.subheader("From no change to a strong one", anchor=False)
    kind = st.segmented_control(
        "Change",
        CHANGES,
        default="drop_edges",
        required=True,
        format_func=CHANGES.__getitem__,
        label_visibility="collapsed",
    )
    points = []
    with progress_bar() as progress:
        for done, strength in enumerate(STRENGTHS):
            progress("Changing the graphs and counting them afresh", done / len(STRENGTHS))
            points.append(_point(run, kind, strength))
    curve, floor = pd.concat(points), cache.probe(run, None)[1]
    show.chart(curves_chart(curve, floor, sentences.score_name(run), CHANGES[kind]), "curves")
    st.caption(
        f"On {len(response.graphs)} {'held-out ' * run.config.supervised}graphs. Bands span three "
        "random draws. Dashes mark the floor: what resampling the subgraphs does to unchanged "
        "graphs, which is nothing where counts are exact."
    )
    show.download(lambda: curve, "curves")


@cache.shared(256)
def _point(run: Run, kind: str, strength: float) -> pd.DataFrame:
    """Kept one by one, so that a click in the meantime loses little."""
    return cache.probe(run, None)[0].curve(kind, [strength])
