"""One enumerator for every family: grow occurrences a node at a time, within a budget.

When a level has more candidates than the budget, a stratified sample of them is taken without
listing them, and the weight of all that follows is multiplied. Counts are exact on small graphs
and unbiased on large ones. The sample is seeded by the graph's own edges.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from pxgl_core.hashing import mix
from pxgl_core.patterns.families import BREADTH_FIRST
from pxgl_core.patterns.graphs import Graphs, first_above
from pxgl_core.patterns.rules import ABOVE, ANCHOR, APART, CLOSES, JOINED, MIRROR, Rule

BIT_MATRIX_NODES = 8192  # larger graphs look edges up by bisection


class Occurrences(NamedTuple):
    """Subgraphs of one graph, smaller ones first."""

    nodes: np.ndarray  # int32 [occurrences, width], padded with -1
    links: np.ndarray  # uint16 [occurrences, width]: bit j of column i joins positions j < i
    weights: np.ndarray  # how many occurrences each row stands for
    exact: bool


class Ranked(NamedTuple):
    """A graph's core, renumbered by falling degree so that hubs are met first and only once."""

    original: np.ndarray
    offsets: np.ndarray
    neighbours: np.ndarray
    bits: np.ndarray
    labels: np.ndarray


@njit(cache=True, nogil=True)
def _core_degrees(offsets: np.ndarray, neighbours: np.ndarray, core: int) -> np.ndarray:
    """Degrees after peeling every node of degree below `core`; peeled nodes end below it."""
    degrees = offsets[1:] - offsets[:-1]
    queue = np.empty(len(degrees), np.int64)
    queued = 0
    for node in range(len(degrees)):
        if degrees[node] < core:
            queue[queued] = node
            queued += 1
    while queued:
        queued -= 1
        node = queue[queued]
        for arc in range(offsets[node], offsets[node + 1]):
            other = neighbours[arc]
            degrees[other] -= 1
            if degrees[other] == core - 1:
                queue[queued] = other
                queued += 1
    return degrees


@njit(cache=True, nogil=True)
def _rank(graphs: Graphs, graph: int, core: int) -> tuple[Ranked, np.uint64]:
    """The ranked graph, and a hash of its edges."""
    first, last = graphs.node_offsets[graph], graphs.node_offsets[graph + 1]
    old_offsets, old_neighbours = graphs.edge_offsets[first : last + 1], graphs.neighbours
    degrees = _core_degrees(old_offsets, old_neighbours, core)
    size = np.count_nonzero(degrees >= core)
    original = np.argsort(-degrees, kind="mergesort")[:size]
    rank = np.full(last - first, -1, np.int64)
    offsets = np.zeros(size + 1, np.int64)
    labels = np.empty(size, np.uint64)
    for node in range(size):
        rank[original[node]] = node
        offsets[node + 1] = offsets[node] + degrees[original[node]]
        labels[node] = graphs.node_hashes[first + original[node]]
    neighbours = np.empty(offsets[size], np.int32)
    bits = np.zeros(size * size // 8 + 1 if size <= BIT_MATRIX_NODES else 0, np.uint8)
    filled = offsets.copy()
    content = np.uint64(size)
    for node in range(size):
        for arc in range(old_offsets[original[node]], old_offsets[original[node] + 1]):
            other = rank[old_neighbours[arc]]
            if other >= 0:
                neighbours[filled[other]] = node
                filled[other] += 1
                cell = node * size + other
                content += mix(np.uint64(cell))
                if len(bits):
                    bits[cell >> 3] |= 1 << (cell & 7)
    return Ranked(original, offsets, neighbours, bits, labels), content


# The two hot loops allocate nothing; `_nrt=False` spares them numba's reference counting.
@njit(cache=True, nogil=True, _nrt=False)
def _list_candidates(
    graph: Ranked,
    step: np.ndarray,
    size: int,
    nodes: np.ndarray,
    links: np.ndarray,
    runs: np.ndarray,
) -> tuple[int, int]:
    """Fill `runs` with (row, anchor, start, length): stretches of neighbour lists to try."""
    listed = total = 0
    for row in range(len(nodes)):
        floor = -1
        for position in range(size):
            if step[ABOVE] >> position & 1:
                floor = max(floor, nodes[row, position])
        first = last = step[ANCHOR]
        if first == BREADTH_FIRST:
            # The next node hangs from the last node's parent or from a later position.
            first, last = 0, size - 1
            while size > 1 and not links[row, last] >> first & 1:
                first += 1
        for anchor in range(first, last + 1):
            sibling = step[ANCHOR] == BREADTH_FIRST and anchor == first
            node = nodes[row, anchor]
            stop = graph.offsets[node + 1]
            lowest = nodes[row, size - 1] if sibling else floor
            start = first_above(graph.neighbours, graph.offsets[node], stop, lowest)
            if start < stop:
                runs[listed, 0], runs[listed, 1] = row, anchor
                runs[listed, 2], runs[listed, 3] = start, stop - start
                listed += 1
                total += stop - start
    return listed, total


@njit(cache=True, nogil=True, inline="always")
def _adjacent(graph: Ranked, a: int, b: int) -> int:
    if len(graph.bits):
        cell = a * len(graph.original) + b
        return graph.bits[cell >> 3] >> (cell & 7) & 1
    stop = graph.offsets[a + 1]
    place = first_above(graph.neighbours, graph.offsets[a], stop, b - 1)
    return 1 if place < stop and graph.neighbours[place] == b else 0


@njit(cache=True, nogil=True, inline="always")
def _has_branch(links: np.ndarray, row: int, size: int, link: int) -> bool:
    """Whether a tree has a node of degree 3 once `link` is added."""
    once = twice = thrice = 0
    for position in range(1, size + 1):
        ends = (link if position == size else links[row, position]) | 1 << position
        thrice |= twice & ends
        twice |= once & ends
        once |= ends
    return thrice != 0


@njit(cache=True, nogil=True, _nrt=False)
def _try_candidates(
    graph: Ranked,
    rule: Rule,
    size: int,
    partial: tuple[np.ndarray, np.ndarray],
    runs: np.ndarray,
    draws: int,
    stride: float,
    seed: np.uint64,
    grown: tuple[np.ndarray, np.ndarray],
    found: tuple[np.ndarray, np.ndarray],
) -> tuple[int, int]:
    """Try one candidate per stride. Return how many rows of `grown` and `found` were filled."""
    nodes, links = partial
    step = rule.steps[size]
    joined, apart, closes, mirror = step[JOINED], step[APART], step[CLOSES], step[MIRROR]
    closing = 1 << closes if closes >= 0 else 0
    looks = rule.induced or (joined | apart | closing) != 0
    wanted, width = rule.labels[size], len(rule.steps)
    run = passed = kept = counted = 0
    for draw in range(draws):
        place = draw
        if stride > 1:
            jitter = (mix(seed + np.uint64(draw)) >> np.uint64(40)) / 2.0**24
            place = int((draw + jitter) * stride)
        while place >= passed + runs[run, 3] and run + 1 < len(runs):
            passed += runs[run, 3]
            run += 1
        row, anchor = runs[run, 0], runs[run, 1]
        node = graph.neighbours[runs[run, 2] + min(place - passed, runs[run, 3] - 1)]
        repeats = touches = 0
        for position in range(size):
            repeats |= nodes[row, position] == node
            if looks:
                touches |= _adjacent(graph, nodes[row, position], node) << position
        if (repeats and not rule.revisits) or touches & apart or touches & joined != joined:
            continue
        if (rule.induced and touches & ((1 << anchor) - 1)) or (
            wanted and graph.labels[node] != wanted
        ):
            continue
        link = touches if rule.induced else 1 << anchor | joined | touches & closing
        if size + 1 < width and not link & closing:
            for position in range(size):
                grown[0][kept, position] = nodes[row, position]
                grown[1][kept, position] = links[row, position]
            grown[0][kept, size], grown[1][kept, size] = node, link
            kept += 1
        if size + 1 < rule.smallest or link & closing != closing:
            continue
        if (mirror >= 0 and node < nodes[row, mirror]) or (
            rule.branched and not _has_branch(links, row, size, link)
        ):
            continue
        for position in range(width):
            inside = position < size
            found[0][counted, position] = graph.original[nodes[row, position]] if inside else -1
            found[1][counted, position] = links[row, position] if inside else 0
        found[0][counted, size], found[1][counted, size] = graph.original[node], link
        counted += 1
    return kept, counted


@njit(cache=True, nogil=True)
def enlarged(array: np.ndarray, used: int, needed: int) -> np.ndarray:
    """`array` if it has `needed` rows, or else a larger one with its first `used` rows."""
    if needed <= len(array):
        return array
    larger = np.empty((max(needed, 2 * len(array)), *array.shape[1:]), array.dtype)
    old, new = array.reshape(-1), larger.reshape(-1)
    for i in range(used * (len(new) // len(larger))):
        new[i] = old[i]
    return larger


@njit(cache=True, nogil=True)
def enumerate_graph(graphs: Graphs, graph: int, rule: Rule, budget: int, seed: int) -> Occurrences:
    """The occurrences of one rule in one graph, trying at most `budget` candidates per size."""
    ranked, content = _rank(graphs, graph, rule.core)
    width = len(rule.steps)
    nodes = np.empty((len(ranked.original), width), np.int32)
    links = np.zeros((len(nodes), width), np.uint16)
    rows = 0
    for node in range(len(nodes)):
        if not rule.labels[0] or ranked.labels[node] == rule.labels[0]:
            nodes[rows, 0] = node
            rows += 1
    found_nodes, found_links = np.empty((512, width), np.int32), np.empty((512, width), np.uint16)
    weights = np.empty(512)
    weight, counted = 1.0, np.int64(0)
    for size in range(1, width):
        nodes, links, step = nodes[:rows], links[:rows], rule.steps[size]
        runs = np.empty((rows * (size if step[ANCHOR] == BREADTH_FIRST else 1), 4), np.int64)
        listed, total = _list_candidates(ranked, step, size, nodes, links, runs)
        if not total:
            break
        draws = min(total, budget)
        weight *= total / draws
        room = draws if size + 1 < width else 0
        grown = np.empty((room, width), np.int32), np.empty((room, width), np.uint16)
        found_nodes = enlarged(found_nodes, counted, counted + draws)
        found_links = enlarged(found_links, counted, counted + draws)
        weights = enlarged(weights, counted, counted + draws)
        rows, fresh = _try_candidates(
            ranked,
            rule,
            size,
            (nodes, links),
            runs[:listed],
            draws,
            total / draws,
            mix(content + mix(np.uint64(seed * width + size))),
            grown,
            (found_nodes[counted:], found_links[counted:]),
        )
        weights[counted : counted + fresh] = weight
        counted += fresh
        nodes, links = grown
    return Occurrences(found_nodes[:counted], found_links[:counted], weights[:counted], weight == 1)
