"""The subgraphs behind one prediction, and those typical of each class."""

import pandas as pd
import streamlit as st

from app.panels.explained import explained, pushes
from app.panels.groups import typical
from app.shell import cache, page
from app.widgets import show, text
from app.widgets.graphs import graph_picker
from pxgl_core.figures import sentences
from pxgl_core.figures.explanation import faithfulness_chart
from pxgl_core.runs.run import Run


@cache.shared(64, "Cutting subgraphs out and predicting again")
def faithfulness(run: Run, graph: int) -> pd.DataFrame:
    return run.faithfulness(graph)


def one_graph(run: Run) -> None:
    headline = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        graph = graph_picker(run)
        toward = st.selectbox(
            "Push toward",
            run.outcomes,
            None,
            placeholder="Its prediction",
            key=f"toward-{run.id}",
            width=180,
        )
    explanation = cache.explanation(run, graph, toward)
    seen = (
        [] if explanation.held_out else ["No model held this graph out: it was seen in training."]
    )
    with headline:
        about = sentences.about_prediction(explanation, run.config.supervised)
        text.finding(about, seen + sentences.doubts(run) + sentences.about_classes(run.dataset))
    explained(explanation, run.id)
    left, right = st.columns(2, gap="large")
    with left:
        pushes(explanation)
    with right:
        st.subheader(
            "Does the explanation hold?",
            anchor=False,
            help="The top subgraphs are cut out and the graph is predicted afresh. If they carry "
            "the prediction, it falls faster than with random cuts.",
        )
        check = faithfulness(run, graph)
        if len(check) > 1:
            show.chart(
                faithfulness_chart(check, cache.explanation(run, graph, None).prediction),
                "faithfulness",
            )
            text.aside(sentences.about_faithfulness(check))
        else:
            st.write("No subgraph with an edge supports this prediction, so there is none to cut.")


run = page.needs_run("Subgraphs")
VIEWS = {"In one graph": one_graph, "Typical of each group": typical}
VIEWS[show.tabs(list(VIEWS), "view")](run)
