"""Score new graphs, and explain each answer."""

from pathlib import Path

import numpy as np
import streamlit as st

from app.panels.explained import explained, pushes
from app.panels.importing import import_step
from app.shell import access, address, cache, current, page
from app.shell.guard import guarded
from app.widgets import show, text
from app.widgets.files import file_input, stamp
from pxgl_core.data.options import ImportOptions
from pxgl_core.explain.attribution import Explanation
from pxgl_core.explain.prediction import Predictions
from pxgl_core.figures import sentences
from pxgl_core.figures.drawings import neighbour_pictures
from pxgl_core.figures.tables import graphs_table, notes_table
from pxgl_core.figures.words import several
from pxgl_core.runs.run import Run
from pxgl_core.runs.shuffled import with_true_classes

MOST_LISTED = 2000


@cache.shared(4, "Counting and scoring the new graphs")
def scored(run: Run, data: str | list[str], changed: object, options: str) -> Predictions:
    return run.predict(data, options=ImportOptions.model_validate_json(options))


@cache.shared(16, "Explaining the prediction")
def explanation_of(run: Run, request: object, graph: int, _predictions: Predictions) -> Explanation:
    return _predictions.explain(graph)


def ask(run: Run) -> tuple[str | list[str], object, str] | None:
    """What to score: pasted SMILES or a file."""
    ways = ["Paste SMILES"] * bool(run.dataset.smiles) + ["From a file"]
    if show.tabs(ways, "new") == "Paste SMILES":
        with (
            st.form("smiles", border=False),
            st.container(horizontal=True, vertical_alignment="bottom"),
        ):
            pasted = st.text_area(
                "SMILES, one per line", placeholder="CC(=O)Nc1ccc(O)cc1", height=72
            )
            st.form_submit_button("Score", type="primary")
        lines = [line.strip() for line in pasted.splitlines() if line.strip()]
        return (lines, None, "{}") if lines else None
    path: Path | None = file_input("predict")
    options = import_step(str(path), with_target=False) if path else None
    return (str(path), stamp(str(path)), options.model_dump_json()) if options else None


@guarded
def answer(run: Run, request: tuple[str | list[str], object, str]) -> None:
    predictions = scored(run, *request)
    new, table = predictions.counted.dataset, predictions.table
    with headline:
        text.finding(*sentences.about_predictions(predictions))
    percent = [column for column in table if column.startswith(("probability", "similarity"))]
    show.table(table, "predictions", percent=percent, lines=6)
    if len(notes := notes_table(new)):
        with st.expander(f"Skipped or changed: {several(len(notes), 'row')}"):
            show.table(notes, "prediction-notes")
    listed = range(min(len(new), MOST_LISTED))
    graph = (
        st.selectbox("Explain", listed, format_func=lambda n: f"{n + 1}. {new.graph_names[n]}")
        if len(new) > 1
        else 0
    )
    explanation = explanation_of(run, request, graph, predictions)
    explained(explanation, f"new-{run.id}")
    left, right = st.columns(2, gap="large")
    with left:
        pushes(explanation)
    with right:
        st.subheader("The most similar known graphs", anchor=False)
        if predictions.unfamiliar[graph]:
            st.warning("This graph is unlike those that the model learned from. Trust it less.")
        pictures = neighbour_pictures(
            run.dataset, predictions.nearest[graph], predictions.similarity[graph]
        )
        show.board(pictures, "similar", height=220)


run = page.needs_run("Predict")
if run.config.shuffle_labels:
    text.finding("This run is a control with shuffled classes, so its predictions mean nothing.")
    if true := with_true_classes(run.stored, current.runs()):
        st.button(
            "Use the run with the true classes",
            type="primary",
            on_click=address.put,
            kwargs=address.of_run(true.id),
        )
    st.stop()
headline, request = st.empty(), None
with headline:
    text.finding(
        f"Score new {'molecules' if run.dataset.smiles else 'graphs'} with this run.",
        ["Each gets a prediction, its explanation, and the known graphs most like it."],
    )
if access.is_owner():
    with st.container(border=True):
        request = ask(run)
else:
    st.caption("Only the person who is presenting can score new graphs.")
if request:
    answer(run, request)
else:
    st.subheader(
        "The run's own graphs",
        anchor=False,
        help="Each is predicted by the model that held it out." if run.config.supervised else None,
    )
    show.table(
        graphs_table(run, np.arange(len(run.dataset))), "held-out", percent=["Probability"], lines=7
    )
