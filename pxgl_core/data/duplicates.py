"""Graphs that occur more than once, and the report of what an import skipped or noticed."""

from dataclasses import astuple
from typing import TYPE_CHECKING

import numpy as np
from numba import njit

from pxgl_core.data.columns import quoted
from pxgl_core.data.dataset import NO_CLASS, Dataset, Note
from pxgl_core.hashing import mix

if TYPE_CHECKING:
    import pandas as pd

ROUNDS = 3
ODD_FACTOR = np.uint64(0x9E3779B97F4A7C15)
SEARCH_STEPS = 50_000_000  # per graph; larger graphs are searched from some of their nodes


def duplicate_groups(dataset: Dataset) -> np.ndarray:
    """A group per graph, numbered by first appearance. Isomorphic graphs share one.

    Weisfeiler-Lehman colours part most graphs cheaply. They cannot see the length of a ring, so
    graphs that still agree are compared by what a search from each node finds.
    """
    colours = dataset.node_labels.astype(np.uint64)
    for column in (dataset.attributes + np.float32(0)).T:  # the sum turns -0 into 0
        colours = colours * ODD_FACTOR + column.view(np.uint32)
    arrays = dataset.node_offsets, dataset.edge_offsets, dataset.neighbours, dataset.edge_labels
    hashes = _graph_hashes(*arrays, colours, np.arange(len(dataset)), False)
    _, groups, sizes = np.unique(hashes, return_inverse=True, return_counts=True)
    alike = np.flatnonzero(sizes[groups] > 1)
    hashes[alike] = _graph_hashes(*arrays, colours, alike, True)
    _, firsts, groups = np.unique(hashes, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[groups]


def row_report(dataset: Dataset) -> "pd.DataFrame":
    """The reader's notes, then each repeated graph and each group whose classes conflict."""
    import pandas as pd

    notes = [*dataset.notes, *_duplicate_notes(dataset)]
    return pd.DataFrame(map(astuple, notes), columns=["kind", "place", "reason"])


def _duplicate_notes(dataset: Dataset) -> list[Note]:
    members: dict[int, list[int]] = {}
    for graph, group in enumerate(duplicate_groups(dataset).tolist()):
        members.setdefault(group, []).append(graph)
    names, notes = dataset.graph_names, []
    for first, *copies in members.values():
        same = f"It is the same graph as {names[first]}."
        notes += [Note("duplicate", names[copy], same) for copy in copies]
        classes = sorted({int(dataset.targets[graph]) for graph in (first, *copies)} - {NO_CLASS})
        if len(classes) > 1:
            found = quoted(dataset.class_names[target] for target in classes)
            others = quoted((names[copy] for copy in copies), most=5)
            reason = f"It and its copies ({others}) have different classes: {found}."
            notes.append(Note("conflict", names[first], reason))
    return notes


@njit(cache=True, nogil=True)
def _graph_hashes(
    node_offsets: np.ndarray,
    edge_offsets: np.ndarray,
    neighbours: np.ndarray,
    edge_labels: np.ndarray,
    colours: np.ndarray,
    graphs: np.ndarray,
    search: bool,
) -> np.ndarray:
    """Hash graphs, and leave their nodes' refined colours in `colours`."""
    hashes = np.zeros(len(graphs), np.uint64)
    for position, graph in enumerate(graphs):
        first, last = node_offsets[graph], node_offsets[graph + 1]
        starts, own = edge_offsets[first : last + 1], colours[first:last]
        for node in range(len(own)):
            own[node] = mix(own[node])
        if search and len(own):
            _add_views(starts, neighbours, own)
        for _ in range(ROUNDS):
            before = own.copy()
            for node in range(len(own)):
                total = mix(before[node])
                for arc in range(starts[node], starts[node + 1]):
                    total += mix(before[neighbours[arc]] + np.uint64(edge_labels[arc] + 1))
                own[node] = mix(total)
        hashes[position] = own.sum()
    return hashes


@njit(cache=True, nogil=True)
def _add_views(starts: np.ndarray, neighbours: np.ndarray, colours: np.ndarray) -> None:
    """Add to each colour a hash of the layers of a breadth-first search from its node."""
    nodes = len(colours)
    # A bound on the colour picks the same roots however the nodes are numbered.
    roots = SEARCH_STEPS // (nodes + starts[-1] - starts[0])
    bound = np.sort(colours)[min(roots, nodes - 1)]
    before = colours.copy()
    depth, queue = np.empty(nodes, np.int64), np.empty(nodes, np.int64)
    for root in range(nodes):
        if roots < nodes and before[root] >= bound:
            continue
        depth[:] = -1
        depth[root], queue[0], head, tail = 0, root, 0, 1
        while head < tail:
            node, seen = queue[head], np.uint64(0)
            head += 1
            for arc in range(starts[node], starts[node + 1]):
                other = neighbours[arc]
                if depth[other] < 0:
                    depth[other], queue[tail] = depth[node] + 1, other
                    tail += 1
                seen += before[other] * np.uint64(2 * depth[other] + 1)
            colours[root] += mix(mix(before[node] + np.uint64(depth[node])) ^ seen)
