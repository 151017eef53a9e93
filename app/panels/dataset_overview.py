"""What a dataset holds, and what reading it skipped or changed."""

import numpy as np
import pandas as pd
import streamlit as st

from app.shell import cache, current
from app.widgets import show, text
from app.widgets.progress import progress_bar
from pxgl_core.data.dataset import Dataset
from pxgl_core.data.duplicates import row_report
from pxgl_core.explain.selection import sample_by_class
from pxgl_core.figures.datasets import class_sizes_chart, graph_sizes_chart
from pxgl_core.figures.drawings import named_picture
from pxgl_core.figures.importance import values_chart
from pxgl_core.figures.picture import Picture
from pxgl_core.figures.tables import presence_table
from pxgl_core.patterns.counted import count_patterns
from pxgl_core.patterns.families import SEVEN
from pxgl_core.patterns.pattern import parse_patterns

COUNTED_UNASKED = 300_000  # edges
KINDS = {
    "skipped": "skipped",
    "changed": "changed",
    "duplicate": "duplicated",
    "conflict": "duplicated with another class",
}


def overview(dataset: Dataset) -> None:
    left, right = st.columns([2, 3], gap="medium")
    with left:
        st.subheader(f"Classes of {text.literal(dataset.name[:30])}", anchor=False)
        if dataset.class_names:
            show.chart(class_sizes_chart(dataset), "class-sizes")
        else:
            st.write("There are none, so a run on these graphs looks for clusters.")
    with right:
        st.subheader("Graph sizes", anchor=False)
        show.chart(graph_sizes_chart(dataset), "graph-sizes")
    show.board(_examples(dataset), "examples", columns=6, height=190)
    left, right = st.columns([2, 3], gap="medium")
    with right:
        _notes(dataset)
    with left:
        _presence(dataset)


@cache.shared(4, "Drawing a few graphs")
def _examples(dataset: Dataset) -> list[Picture]:
    return [named_picture(dataset, graph) for graph in sample_by_class(dataset, 6)]


@cache.shared(4, "Looking for duplicates")
def _report(dataset: Dataset) -> pd.DataFrame:
    return row_report(dataset)


@cache.shared(8)
def _counts(dataset: Dataset) -> dict[str, pd.DataFrame]:
    """A place for the result, which is filled outside the cache so that it can show progress."""
    return {}


def _notes(dataset: Dataset) -> None:
    st.subheader("What was skipped or changed", anchor=False)
    report = _report(dataset)
    counts = report["kind"].value_counts()
    found = [f"{counts[kind]:,} {words}" for kind, words in KINDS.items() if kind in counts]
    summary = "; ".join(found) + "." if found else "Nothing: every graph was read as it is."
    text.aside(summary + " Duplicates always stay in one fold." * ("duplicate" in counts))
    if len(report):
        rows = report.rename(columns=str.capitalize)
        show.table(rows, "row-report", lines=6)


def _presence(dataset: Dataset) -> None:
    st.subheader("Graphs that contain each pattern", anchor=False)
    patterns, kept = parse_patterns(SEVEN), _counts(dataset)
    if not kept:
        stored = current.stored_run()
        counted_by_run = stored and stored.folds_done() and "data" not in st.query_params
        slow = np.sum(dataset.edge_counts) > COUNTED_UNASKED and not counted_by_run
        if slow and not st.button("Count the patterns"):
            text.aside("This is a large dataset, so counting takes a while. Training reuses it.")
            return
        with progress_bar() as progress:
            kept["table"] = presence_table(count_patterns(dataset, patterns, progress=progress))
    table = kept["table"]
    show.chart(values_chart(list(patterns), table["Share of graphs"], "", ".0%"), "presence")
    if table["Graphs estimated"].any():
        text.aside("In large graphs the counts are estimates, which can miss a rare pattern.")
    show.download(lambda: table, "pattern-counts")
