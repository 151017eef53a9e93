"""The subgraphs that set a class, a cluster or a selection apart, and the graphs that hold them."""

import numpy as np
import pandas as pd
import streamlit as st

from app.shell import address, cache
from app.widgets import patterns, show, text
from pxgl_core.explain.bootstrap import LEVEL
from pxgl_core.explain.contrast import graphs_holding
from pxgl_core.figures import sentences
from pxgl_core.figures.explanation import gallery, holder_pictures, row_at
from pxgl_core.figures.tables import frequencies_table, subgraph_table
from pxgl_core.figures.words import subgraph_title
from pxgl_core.runs.run import Run

SHARES = ["Share in the group", "Share in the rest", "Difference"]


def apart(run: Run, selection: np.ndarray) -> pd.DataFrame:
    return cache.distinctive(run, selection, None, 6)


def selection_gallery(run: Run, selection: np.ndarray) -> None:
    """A click selects the graphs that hold the subgraph."""
    table = apart(run, selection)
    if table.empty:
        text.aside("No subgraph is commoner in them than in the rest.")
        return
    show.board(
        gallery(run.counted, table),
        "apart",
        columns=3,
        height=160,
        on_click=lambda clicked: address.select(_holders(run, row_at(table, clicked))),
    )
    st.caption(
        "Shares in the selection and in the rest. Click one to select all graphs that hold it.",
        help="The plots are made from these same subgraphs, so some difference is to be expected.",
    )
    show.download(lambda: subgraph_table(run.counted, table), "subgraphs")


def typical(run: Run) -> None:
    headline, selection = st.container(), address.selection(len(run.dataset))
    outcomes = list(reversed(run.outcomes))
    if (
        len(outcomes) == 2
        and not (cache.distinctive(run, outcomes[0], None, 10)["p_value"] < LEVEL).any()
    ):
        outcomes.reverse()  # open on the class that has something to show
    groups: dict[str, str | np.ndarray] = {f"“{name}”": name for name in outcomes}
    groups |= {"the selection": selection} if len(selection) else {}
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        name = st.selectbox("Typical of", groups, key=f"group-{run.id}", width=200)
        pattern = patterns.choose(run.config.patterns, f"typical-pattern-{run.id}")
    table = cache.distinctive(run, groups[name], pattern, 10)
    with headline:
        top = None if table.empty else sentences.leading_subgraph(table)["pattern"]
        more = sentences.doubts(run, top) + sentences.about_classes(run.dataset)
        text.finding(sentences.about_group(table, name), more)
    if table.empty:
        return
    row = row_at(table, st.session_state.get("typical-subgraph"))
    show.board(
        gallery(run.counted, table, row),
        "typical",
        columns=5,
        height=150,
        on_click=lambda clicked: st.session_state.update({"typical-subgraph": clicked}),
    )
    st.caption(
        "Each card gives the share of graphs that hold the subgraph, in this group and in the "
        "rest. This describes the data, whether or not the model uses it. Click a card."
    )
    _holders_of(run, row, groups[name])
    with st.expander("As a table, with effect sizes and tests"):
        show.table(subgraph_table(run.counted, table), "typical-subgraphs", percent=SHARES)


def _holders(run: Run, row: pd.Series) -> np.ndarray:
    return graphs_holding(run.counted, row["pattern"], row["column"], row["at_least"])


def _holders_of(run: Run, row: pd.Series, group: str | np.ndarray) -> None:
    holders, name = _holders(run, row), subgraph_title(row["subgraph"])
    with st.container(horizontal=True, vertical_alignment="bottom"):
        times = f" at least {row['at_least']:,} times" * int(row["at_least"] > 1)
        st.subheader(text.literal(f"{len(holders):,} graphs hold “{name}”{times}"), anchor=False)
        if st.button("Select them in the plots", icon=":material/scatter_plot:"):
            address.select(holders)
            address.go("embeddings")
    left, right = st.columns([1, 3])
    with left:
        show.table(frequencies_table(run, holders), "frequencies", percent=["Share"])

    def explain(clicked: str) -> None:
        address.put(graph=clicked, view=None)

    with right:
        pictures = holder_pictures(run, holders, group, row)
        show.board(pictures, "holders", columns=4, height=210, on_click=explain)
