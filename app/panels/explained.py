"""One prediction: its subgraphs alone, and lit up inside their graph."""

import pandas as pd
import streamlit as st

from app.widgets import patterns, show, text
from pxgl_core.data.molecules import is_molecular
from pxgl_core.explain.attribution import Explanation
from pxgl_core.figures import explanation as figures
from pxgl_core.figures.importance import values_chart
from pxgl_core.figures.sentences import about_pushes
from pxgl_core.figures.tables import subgraph_table
from pxgl_core.figures.words import TERMS

PER_PAGE = 12
MOST_DOWNLOADED = 2000
LIT, HEAT = "Subgraph", "Node pushes"


def explained(explanation: Explanation, key: str) -> None:
    counted = explanation.counted
    pattern = patterns.choose(counted.patterns, f"pattern-{key}")
    left, right = st.columns([5, 6])
    with right:
        place = st.container()
        with st.container(horizontal=True, vertical_alignment="center"):
            total = sum(
                len(scores)
                for own, scores in zip(counted.patterns, explanation.subgraph_scores, strict=True)
                if pattern in (None, own.name)
            )
            pages = min(-(-total // PER_PAGE), 50)
            page = (
                st.pagination(
                    pages, max_visible_pages=5, key=f"page-{key}-{explanation.graph}-{pattern}"
                )
                if pages > 1
                else 1
            )
            show.download(
                lambda: subgraph_table(counted, explanation.subgraphs(MOST_DOWNLOADED, pattern)),
                "graph-subgraphs",
            )
    table = explanation.subgraphs(page * PER_PAGE, pattern).iloc[(page - 1) * PER_PAGE :]
    row = figures.row_at(table, st.session_state.get("lit-subgraph")) if len(table) else None
    with place:
        if row is None:
            st.info(
                "None was found in this graph. In a large one, sampling can miss a rare pattern."
            )
        else:
            pictures = figures.gallery(counted, table, row)
            show.board(pictures, "gallery", columns=4, height=128, on_click=_light)
    with left:
        _inside(explanation, row)


def _light(clicked: str) -> None:
    st.session_state.update({"lit-subgraph": clicked, "shown": LIT})


def _inside(explanation: Explanation, row: pd.Series | None) -> None:
    place, chemical, only = st.container(), False, None
    with st.container(horizontal=True, vertical_alignment="center"):
        st.session_state.setdefault("shown", LIT)
        shown = st.segmented_control(
            "Show", [LIT, HEAT], required=True, key="shown", label_visibility="collapsed"
        )
        if (
            row is not None
            and shown == LIT
            and (count := figures.occurrence_count(explanation, row)) > 1
        ):
            only = st.selectbox(
                "Occurrence",
                [None, *range(min(count, figures.MOST_LIT))],
                format_func=lambda n: "All at once" if n is None else f"Occurrence {n + 1}",
                key=f"occurrence-{explanation.graph}-{row['pattern']}-{row['column']}",
                label_visibility="collapsed",
                width=150,
            )
        if is_molecular(explanation.counted.dataset):
            chemical = st.toggle("Molecule", True, key="as-molecule", persist_state="session")
    if row is None or shown == HEAT:
        picture = figures.heat_picture(explanation, chemical=chemical)
    else:
        picture = figures.occurrences_picture(explanation, row, chemical=chemical, only=only)
    with place:
        show.board([picture], "inside", height=400)


def pushes(explanation: Explanation) -> None:
    st.subheader("Each pattern's push", anchor=False, help=TERMS["Push"])
    title = "← against · log-odds · toward →"
    show.chart(
        values_chart(list(explanation.counted.patterns), explanation.pattern_scores, title, "+.2f"),
        "pushes",
    )
    text.aside(about_pushes(explanation))
