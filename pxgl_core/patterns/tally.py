"""From a graph's occurrences to its row of the count matrix."""

from typing import NamedTuple

import numpy as np
from numba import njit

from pxgl_core.patterns.enumerator import Occurrences, enlarged, enumerate_graph
from pxgl_core.patterns.graphs import Graphs
from pxgl_core.patterns.keys import Workspace, fill_keys, new_workspace
from pxgl_core.patterns.rules import Rule

# Per graph and size. Rarer labelled subgraphs count only toward their shape, which bounds the
# census on graphs where nearly every occurrence is different.
MOST_LABELLED = 128


class Entries(NamedTuple):
    """The distinct subgraphs of some graphs, graph after graph, with an example of each."""

    lengths: np.ndarray  # per graph
    exact: np.ndarray  # per graph
    keys: np.ndarray
    counts: np.ndarray
    is_shape: np.ndarray
    nodes: np.ndarray
    links: np.ndarray


@njit(cache=True, nogil=True)
def _distinct(keys: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first row and the total weight of each distinct key."""
    slots = 16
    while slots < 2 * len(keys):
        slots *= 2
    table = np.full(slots, -1, np.int32)
    rows, counts = np.empty(len(keys), np.int64), np.empty(len(keys))
    distinct = 0
    for row, key in enumerate(keys):
        slot = np.int64(key & np.uint64(slots - 1))
        while table[slot] >= 0 and keys[rows[table[slot]]] != key:
            slot = (slot + 1) & (slots - 1)
        if table[slot] < 0:
            table[slot], rows[distinct], counts[distinct] = distinct, row, 0
            distinct += 1
        counts[table[slot]] += weights[row]
    return rows[:distinct], counts[:distinct]


@njit(cache=True, nogil=True)
def _commonest(keys: np.ndarray, nodes: np.ndarray, rows: np.ndarray, counts: np.ndarray) -> int:
    """Move the `MOST_LABELLED` commonest of each size to the front; keys break ties."""
    kept = start = 0
    for size in range(1, nodes.shape[1] + 1):
        stop = start
        while stop < len(rows) and (size == nodes.shape[1] or nodes[rows[stop], size] < 0):
            stop += 1
        priority = np.empty(stop - start)
        for i in range(start, stop):
            priority[i - start] = counts[i] + (keys[rows[i]] >> np.uint64(32)) / 2.0**33
        bar = 0.0
        if stop - start > MOST_LABELLED:
            bar = np.sort(priority)[-MOST_LABELLED]
        for i in range(start, stop):
            if priority[i - start] >= bar:
                rows[kept], counts[kept] = rows[i], counts[i]
                kept += 1
        start = stop
    return kept


@njit(cache=True, nogil=True)
def tally(
    graphs: Graphs,
    graph: int,
    found: Occurrences,
    directed: bool,
    space: Workspace,
    coverage: np.ndarray,
) -> Entries:
    """Count one graph's shapes and labelled subgraphs, and add to its nodes' `coverage`."""
    first, width = graphs.node_offsets[graph], found.nodes.shape[1]
    for row in range(len(found.nodes) if len(coverage) else 0):
        for position in range(width):
            if found.nodes[row, position] >= 0:
                coverage[first + found.nodes[row, position]] += found.weights[row]
    keys = np.empty((2, len(found.nodes)), np.uint64)
    fill_keys(graphs, graph, found.nodes, found.links, np.bool_(False), directed, space, keys[0])
    shape_rows, shape_counts = _distinct(keys[0], found.weights)
    rows, counts, kept = shape_rows, shape_counts, 0
    if graphs.labelled:
        fill_keys(
            graphs, graph, found.nodes, found.links, graphs.labelled, directed, space, keys[1]
        )
        rows, counts = _distinct(keys[1], found.weights)
        kept = len(rows)
        if kept > MOST_LABELLED:
            kept = _commonest(keys[1], found.nodes, rows, counts)
    shapes = len(shape_rows)
    entries = _blank(1, shapes + kept, width)
    entries.lengths[0], entries.exact[0] = shapes + kept, found.exact
    for i in range(shapes + kept):
        is_shape = i < shapes
        row = shape_rows[i] if is_shape else rows[i - shapes]
        entries.keys[i], entries.is_shape[i] = keys[0 if is_shape else 1, row], is_shape
        entries.counts[i] = shape_counts[i] if is_shape else counts[i - shapes]
        for position in range(width):
            entries.nodes[i, position] = found.nodes[row, position]
            entries.links[i, position] = found.links[row, position]
    return entries


@njit(cache=True, nogil=True)
def _blank(graphs: int, entries: int, width: int) -> Entries:
    return Entries(
        np.empty(graphs, np.int64),
        np.empty(graphs, np.bool_),
        np.empty(entries, np.uint64),
        np.empty(entries),
        np.empty(entries, np.bool_),
        np.empty((entries, width), np.int32),
        np.empty((entries, width), np.uint16),
    )


@njit(cache=True, nogil=True)
def tally_range(
    graphs: Graphs, start: int, stop: int, rule: Rule, budget: int, seed: int, coverage: np.ndarray
) -> Entries:
    """Enumerate and tally the graphs from `start` to `stop` without returning to Python."""
    space = new_workspace()
    lengths, exact, keys, counts, is_shape, nodes, links = _blank(stop - start, 0, len(rule.steps))
    used = np.int64(0)
    for graph in range(start, stop):
        found = enumerate_graph(graphs, graph, rule, budget, seed)
        row = tally(graphs, graph, found, rule.revisits, space, coverage)
        lengths[graph - start], exact[graph - start] = row.lengths[0], found.exact
        needed = used + row.lengths[0]
        keys, counts = enlarged(keys, used, needed), enlarged(counts, used, needed)
        nodes, links = enlarged(nodes, used, needed), enlarged(links, used, needed)
        is_shape = enlarged(is_shape, used, needed)
        for i in range(row.lengths[0]):
            keys[used], counts[used], is_shape[used] = row.keys[i], row.counts[i], row.is_shape[i]
            for position in range(nodes.shape[1]):
                nodes[used, position] = row.nodes[i, position]
                links[used, position] = row.links[i, position]
            used += 1
    return Entries(
        lengths, exact, keys[:used], counts[:used], is_shape[:used], nodes[:used], links[:used]
    )
