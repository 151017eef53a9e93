"""Choosing one graph of a run."""

import numpy as np
import streamlit as st

from app.shell import address
from pxgl_core.explain.selection import graph_groups, typical_graph
from pxgl_core.runs.run import Run

MOST_LISTED = 500


def open_graph(clicked: str) -> None:
    address.put(graph=clicked)


def chosen_graph(run: Run) -> int:
    graph = address.graph(len(run.dataset))
    return typical_graph(run) if graph is None else graph


def graph_picker(run: Run) -> int:
    """Widgets for a row. The list holds the graphs near the chosen one; any can be typed."""
    graph, dataset = chosen_graph(run), run.dataset
    groups = graph_groups(run, address.selection(len(dataset)))
    key = f"among-{run.id}"

    def enter_group() -> None:
        members = groups.get(st.session_state[key], np.empty(0))
        if len(members) and graph not in members:
            address.put(graph=members[0])

    def typed() -> None:
        found = find_graph(dataset.graph_names, st.session_state["graph-choice"], labels)
        if found is None:
            st.toast("No graph has that name or number.")
        else:
            address.put(graph=found)

    members = groups[st.selectbox("Among", groups, key=key, on_change=enter_group, width=190)]
    place = int(np.searchsorted(members, graph))
    near = members[max(place - MOST_LISTED // 2, 0) :][:MOST_LISTED]
    labels = {_label(run, int(number)): int(number) for number in np.union1d(near, [graph])}
    st.session_state["graph-choice"] = _label(run, graph)
    st.selectbox(
        "Graph",
        labels,
        key="graph-choice",
        on_change=typed,
        accept_new_options=True,
        width=270,
        help="Type a name, or a number from 0 in file order.",
    )
    later = place + int(graph in members)
    for name, icon, other in (("Previous", "left", place - 1), ("Next", "right", later)):
        target = str(members[other % len(members)])
        st.button(name, icon=f":material/chevron_{icon}:", on_click=open_graph, args=[target])
    return graph


def find_graph(names: tuple[str, ...], typed: str, listed: dict[str, int]) -> int | None:
    """A listed label, a whole name, a number, or else a part of a name."""
    text = typed.strip().casefold()
    folded = [name.casefold() for name in names]
    if typed in listed:
        return listed[typed]
    if text in folded:
        return folded.index(text)
    if text.isdecimal() and int(text[:12]) < len(names):
        return int(text)
    return next((graph for graph, name in enumerate(folded) if text in name), None)


def _label(run: Run, graph: int) -> str:
    name = run.dataset.graph_names[graph]
    return name if name in (str(graph), f"Graph {graph}") else f"{name} (no. {graph})"
