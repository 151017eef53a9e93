"""The paper's two theorems, beside what was measured."""

import streamlit as st

from app.panels.lab import graph_and_seed, sliders
from app.shell import cache
from app.widgets import show, text
from app.widgets.progress import job
from pxgl_core.explain.bounds import NOT_A_GCN, DriftBounds, drift_bounds
from pxgl_core.explain.perturbation import Perturbation
from pxgl_core.explain.stability import RETRAININGS, why_no_stability
from pxgl_core.figures.bounds import drift_bounds_chart, stability_chart
from pxgl_core.runs.extras import cancel_extra, poll_stability
from pxgl_core.runs.run import Run


@cache.shared(64, "Working out the bounds")
def _bounds(run: Run, graph: int, perturbation: Perturbation, seed: int) -> DriftBounds:
    return drift_bounds(run, graph, perturbation, seed)


def bounds(run: Run) -> None:
    if run.config.method != "gnn":
        text.finding("There are no bounds for this run.", [NOT_A_GCN])
        return
    headline, perturbation, middle = st.container(), sliders(), st.container()
    graph, seed = graph_and_seed(run)
    with middle:
        found = _bounds(run, graph, perturbation, seed)
        if found.applies:
            show.chart(drift_bounds_chart(found), "bounds")
    with headline:
        text.finding(found.sentences[0])
    if details := found.sentences[1:]:
        with st.expander("What the numbers mean, and what the bounds leave out"):
            for sentence in details:
                text.aside(sentence)


def stability(run: Run) -> None:
    if reason := why_no_stability(run.config):
        text.finding("There is no stability estimate for this run.", [reason])
        return
    status, result = poll_stability(run)
    if result:
        text.finding(result.verdict, result.sentences[1:3])
        show.chart(stability_chart(result), "stability")
        text.aside(" ".join([result.sentences[0], *result.sentences[3:]]))
        return
    text.finding(
        "How much does the model depend on any one training graph?",
        [
            "Theorem 5.2 bounds that, and Eq 13 turns it into a bound on overfitting. To set them "
            f"beside measurements, {RETRAININGS + 1} more models must be trained."
        ],
    )
    job(
        status,
        "Estimate stability",
        start=lambda: poll_stability(run, start=True),
        poll=lambda: poll_stability(run).status,
        cancel=lambda: cancel_extra(run, "stability"),
    )
