"""From a graph's occurrences to its row of the count matrix."""

from typing import NamedTuple

import numpy as np
from numba import njit

from pxgl_core.patterns.enumerator import EXACT_LIMIT, enumerate_graph
from pxgl_core.patterns.graphs import Graphs
from pxgl_core.patterns.growth import ROOT, Growth, size_at, unfold
from pxgl_core.patterns.keys import Workspace, labelled_keys, shape_keys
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
def distinct(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Number the distinct keys as they come: each row's number, and each number's first row."""
    slots = 16
    while slots < 2 * len(keys):
        slots *= 2
    table, mask = np.zeros(slots, np.uint32), np.uint64(slots - 1)  # a first row plus one, or 0
    numbers, firsts = np.empty(len(keys), np.uint32), np.empty(len(keys), np.uint32)
    met = 0
    for row, key in enumerate(keys):
        slot = key & mask
        while table[slot] and keys[np.uint32(table[slot] - 1)] != key:
            slot = slot + np.uint64(1) & mask
        if not table[slot]:
            table[slot], numbers[row], firsts[met] = row + 1, met, row
            met += 1
        numbers[row] = numbers[np.uint32(table[slot] - 1)]
    return numbers, firsts[:met]


@njit(cache=True, nogil=True, _nrt=False)
def nth_largest(values: np.ndarray, rank: int) -> float:
    """Counting from 1; it overwrites `values`. Numba's `partition` branches, and is slower."""
    left = len(values)
    while True:
        pivot, above, reached = values[left // 2], 0, 0
        for i in range(left):
            above, reached = above + (values[i] > pivot), reached + (values[i] >= pivot)
        if above < rank <= reached:
            return pivot
        higher, kept = rank <= above, 0
        for i in range(left):
            values[kept] = value = values[i]
            kept += value > pivot if higher else value < pivot
        left, rank = kept, rank if higher else rank - reached


@njit(cache=True, nogil=True)
def _commonest(found: Growth, ends: np.ndarray, keys: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Which of these are among the `MOST_LABELLED` commonest of their size; keys break ties."""
    kept, priority = np.ones(len(ends), np.bool_), np.empty(len(ends))
    start = 0
    for row in range(len(ends) if len(ends) > MOST_LABELLED else 0):
        priority[row], stop = counts[row] + (keys[row] >> np.uint64(32)) / 2.0**33, row + 1
        if stop == len(ends) or size_at(found, ends[stop]) > size_at(found, ends[row]):
            if stop - start > MOST_LABELLED:
                bar = nth_largest(priority[start:stop].copy(), np.int64(MOST_LABELLED))
                for other in range(start, stop):
                    kept[other] = priority[other] >= bar
            start = stop
    return kept


@njit(cache=True, nogil=True)
def _cover(found: Growth, covered: np.ndarray) -> None:
    """Mark the nodes that lie in an occurrence."""
    missing = len(covered)
    for entry in found.ends:
        if not missing:
            break
        while entry != ROOT:
            missing -= not covered[found.nodes[entry]]
            covered[found.nodes[entry]], entry = True, found.parents[entry]


@njit(cache=True, nogil=True)
def tally(
    graphs: Graphs,
    graph: int,
    found: Growth,
    width: int,
    directed: bool,
    space: Workspace,
    covered: np.ndarray,
) -> Entries:
    """Count one graph's shapes and labelled subgraphs, and mark its nodes in `covered`."""
    _cover(found, covered[graphs.node_offsets[graph] : graphs.node_offsets[graph + 1]])
    keys = labelled_keys(graphs, graph, found, graphs.labelled, directed, space)
    kind_of, firsts = distinct(keys)
    ends, keys = found.ends[firsts], keys[firsts]
    # Occurrences that are alike with their labels are alike without, so one of each will do.
    shapes = shape_keys(graphs, graph, found, ends, directed, space)
    shape_of, firsts = distinct(shapes)
    counts, shape_counts = np.zeros(len(ends)), np.zeros(len(firsts))
    for row, kind in enumerate(kind_of):
        counts[kind] += found.weights[row]
    for kind, shape in enumerate(shape_of):
        shape_counts[shape] += counts[kind]
    kept = _commonest(found, ends, keys, counts) & graphs.labelled
    examples = np.concatenate((ends[firsts], ends[kept]))
    nodes, links = unfold(found, examples, width)
    return Entries(
        np.full(1, len(examples)),
        np.full(1, found.exact),
        np.concatenate((shapes[firsts], keys[kept])),
        np.concatenate((shape_counts, counts[kept])),
        np.arange(len(examples)) < len(firsts),
        nodes,
        links,
    )


@njit(cache=True, nogil=True)
def tally_range(
    graphs: Graphs,
    start: int,
    stop: int,
    rule: Rule,
    budget: int,
    seed: int,
    space: Workspace,
    covered: np.ndarray,
) -> Entries:
    """Enumerate and tally the graphs from `start` to `stop` without returning to Python."""
    width, rows, total = len(rule.steps), [], 0
    for graph in range(start, stop):
        found = enumerate_graph(graphs, graph, rule, budget, seed)
        rows.append(tally(graphs, graph, found, width, rule.revisits, space, covered))
        total += len(rows[-1].keys)
        if budget == EXACT_LIMIT and not found.exact:
            break
    lengths, exact = np.empty(len(rows), np.int64), np.empty(len(rows), np.bool_)
    keys, counts, is_shape = np.empty(total, np.uint64), np.empty(total), np.empty(total, np.bool_)
    nodes, links = np.empty((total, width), np.int32), np.empty((total, width), np.uint16)
    used = 0
    for graph, row in enumerate(rows):
        lengths[graph], exact[graph] = row.lengths[0], row.exact[0]
        for i in range(row.lengths[0]):
            keys[used], counts[used], is_shape[used] = row.keys[i], row.counts[i], row.is_shape[i]
            for position in range(width):
                nodes[used, position] = row.nodes[i, position]
                links[used, position] = row.links[i, position]
            used += 1
    return Entries(lengths, exact, keys, counts, is_shape, nodes, links)
