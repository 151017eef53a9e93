"""Edit one graph by hand, and see its prediction follow."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import streamlit as st

from app.panels.lab import KEY, drift
from app.shell import cache
from app.widgets import show, text
from app.widgets.graphs import graph_picker
from pxgl_core.explain.perturbation import edit
from pxgl_core.figures import sentences
from pxgl_core.figures.drawings import with_ring
from pxgl_core.figures.robustness import response_pictures
from pxgl_core.runs.run import Run

MOST_LABELS = 500


@dataclass
class Edits:
    flipped: set[tuple[int, int]] = field(default_factory=set)  # edges removed, or added
    labels: dict[int, str] = field(default_factory=dict)

    def flip(self, a: int, b: int) -> None:
        self.flipped ^= {(min(a, b), max(a, b))} if a != b else set()


def what_if(run: Run) -> None:
    headline, dataset = st.container(), run.dataset
    with st.container(horizontal=True, vertical_alignment="bottom"):
        graph = graph_picker(run)
        key = f"edits-{run.id}-{graph}"
        st.button(
            "Undo all edits",
            icon=":material/undo:",
            on_click=st.session_state.pop,
            args=[key, None],
        )
    edits: Edits = st.session_state.setdefault(key, Edits())
    existing = {(a, b) for a, b in dataset.subset([graph]).edge_list()[0].tolist()}
    removed, added = sorted(edits.flipped & existing), sorted(edits.flipped - existing)
    changed = edit(dataset, graph, remove=removed, add=added, relabel=edits.labels)
    response = cache.probe(run, graph)[0].compare(changed)
    node = st.session_state.get(f"node-{key}")

    def clicked(what: str) -> None:
        kind, *ends = what.split()
        if kind == "edge":
            edits.flip(*map(int, ends))
        elif node is not None:
            edits.flip(node, int(ends[0]))
        first = kind == "node" and node is None
        st.session_state[f"node-{key}"] = int(ends[0]) if first else None

    with headline:
        untouched = "Click an edge to remove it, or two nodes to join them."
        text.finding(sentences.about_change(run, response) if edits != Edits() else untouched)
    left, right = st.columns([5, 3])
    with left:
        after = response_pictures(run, response, "Prediction")[1]
        show.board([with_ring(after, node)], "editor", height=360, on_click=clicked, editable=True)
        _node_tools(run, graph, edits, key)
        st.caption(KEY)
    with right:
        drift(run, response, graph)


def _node_tools(run: Run, graph: int, edits: Edits, key: str) -> None:
    """The same edits without a mouse, and a node's label."""
    dataset, nodes = run.dataset, range(run.dataset.node_counts[graph])

    def apply(widget: str) -> None:
        value, st.session_state[widget] = st.session_state[widget], None
        if node is not None and isinstance(value, str):
            edits.labels[node] = value
        elif node is not None and value is not None:
            edits.flip(node, value)
        st.session_state[f"node-{key}"] = None

    with st.container(horizontal=True):
        node = st.selectbox("Node", nodes, None, key=f"node-{key}", placeholder="Click one")
        choices: dict[str, Sequence[object]] = {"Join to, or cut from": nodes}
        if dataset.node_label_names and not dataset.degree_labels:
            choices["Give it the label"] = dataset.node_label_names[:MOST_LABELS]
        for label, options in choices.items():
            st.selectbox(
                label,
                options,
                None,
                key=label,
                on_change=apply,
                args=[label],
                disabled=node is None,
            )
