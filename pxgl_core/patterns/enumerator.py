"""One enumerator for every family: grow occurrences a node at a time, within a budget.

When a level has more candidates than the budget, a stratified sample of them is taken without
listing them, and the weight of all that follows is multiplied. Counts are exact on small graphs
and unbiased on large ones. The sample is seeded by the graph's own edges.

Whether a candidate passes is a coin toss to the processor, so the hot loops compute with truth
values rather than branch on them. They allocate nothing, and `_nrt=False` spares them numba's
reference counting.
"""

import numpy as np
from numba import njit

from pxgl_core.hashing import mix
from pxgl_core.patterns.families import BREADTH_FIRST
from pxgl_core.patterns.graphs import Graphs
from pxgl_core.patterns.growth import ROOT, Growth, blank_growth, enlarged
from pxgl_core.patterns.ranked import Ranked, adjacent, first_from, ones, rank_graph
from pxgl_core.patterns.rules import ABOVE, ANCHOR, APART, CLOSES, JOINED, MIRROR, Rule

# A run is a stretch of a neighbour list: the entry that it would extend, the position whose list
# it is, where it starts in `neighbours`, and how many candidates come before it.
ENTRY, HANGS_FROM, START, PASSED = range(4)


@njit(cache=True, nogil=True, _nrt=False)
def _list_runs(
    graph: Ranked,
    step: np.ndarray,
    size: int,
    growth: Growth,
    growing: np.ndarray,
    row: np.ndarray,
    runs: np.ndarray,
) -> tuple[int, int]:
    """Fill `runs` for the `growing` entries. Return how many runs and candidates there are.

    `row` is scratch space for one entry's nodes.
    """
    above, anchored = step[ABOVE], step[ANCHOR]
    listed = total = 0
    for entry in growing:
        floor, ancestor = 0, entry
        for position in range(size - 1, -1, -1):
            row[np.uint64(position)] = node = growth.nodes[ancestor]
            floor = max(floor, (node + 1) * (above >> position & 1))
            ancestor = growth.parents[ancestor]
        first, last, lowest = anchored, anchored, floor
        if anchored == BREADTH_FIRST:
            # The next node hangs from the last node's parent, above that node, or further on.
            link = growth.links[entry] | 1 << size - 1
            first, last = ones(np.uint64(~link & link - 1)), size - 1
            lowest = growth.nodes[entry] + 1
        for anchor in range(first, last + 1):
            node = row[np.uint64(anchor)]
            start, stop = first_from(graph, node, np.uint32(lowest)), graph.offsets[node + 1]
            run = np.uint64(listed)
            runs[run, ENTRY], runs[run, HANGS_FROM] = entry, anchor
            runs[run, START], runs[run, PASSED] = start, total
            listed, total, lowest = listed + (start < stop), total + stop - start, floor
    return listed, total


@njit(cache=True, nogil=True, _nrt=False)
def _draw(
    runs: np.ndarray, total: int, seed: np.uint64, places: np.ndarray, owners: np.ndarray
) -> None:
    """Fill `places` with one candidate from each stride, and note in `owners` where runs begin.

    A draw lies in the last run noted up to it. Both arrays have a spare slot at the end.
    """
    draws = len(places) - 1
    stride = total / draws
    for draw in range(draws):
        places[draw], owners[draw] = draw, 0
    for draw in range(draws if stride > 1 else 0):
        jitter = np.int64(mix(seed + np.uint64(draw)) >> np.uint64(40)) / 2.0**24
        places[draw] = min(int((draw + jitter) * stride), total - 1)
    places[draws] = total
    for run in range(len(runs)):
        first = np.uint64(runs[run, PASSED] / stride)
        first += np.uint64(places[first] < runs[run, PASSED])
        while places[first] < runs[run, PASSED]:  # only through rounding
            first += np.uint64(1)
        owners[first] = run


@njit(cache=True, nogil=True, _nrt=False)
def _try_candidates(
    graph: Ranked,
    rule: Rule,
    size: int,
    runs: np.ndarray,
    places: np.ndarray,
    owners: np.ndarray,
    growth: Growth,
    used: int,
    growing: np.ndarray,
    counted: int,
) -> tuple[int, int, int]:
    """Add the candidates that pass to `growth`, of which `used` entries are filled.

    Return how many of its entries, of `growing` and of its ends are filled then.
    """
    step = rule.steps[size]
    joined, apart, closes, mirror = step[JOINED], step[APART], step[CLOSES], step[MIRROR]
    closing, mirrored = 1 << closes if closes >= 0 else 0, 1 << mirror if mirror >= 0 else 0
    looks = rule.induced or (joined | apart | closing) != 0
    may_grow, may_count = size + 1 < len(rule.steps), size + 1 >= rule.smallest
    wanted = rule.labels[size]
    kept, run = 0, owners[0]
    for draw in range(len(places) - 1):
        run = max(run, owners[draw])
        parent, anchor = np.uint32(runs[run, ENTRY]), runs[run, HANGS_FROM]
        node = graph.neighbours[np.uint64(runs[run, START] + places[draw] - runs[run, PASSED])]
        repeats, higher, touches, ancestor = False, 0, 0, parent
        for _ in range(size):
            other = growth.nodes[ancestor]
            repeats |= other == node
            higher = 2 * higher + (other > node)
            if looks:
                touches = 2 * touches + adjacent(graph, node, other)
            ancestor = growth.parents[ancestor]
        passes = (rule.revisits | (not repeats)) & (touches & (apart | joined) == joined)
        link = 1 << anchor | joined | touches & closing
        if rule.induced:
            passes, link = passes & (touches & ((1 << anchor) - 1) == 0), touches
        if wanted:
            passes &= graph.labels[node] == wanted
        grows = passes & may_grow & (link & closing == 0)
        counts = passes & may_count & (link & closing == closing) & (higher & mirrored == 0)
        if rule.branched and may_count:
            counts &= _has_branch(growth, parent, size, link)
        entry = np.uint64(used)  # one that fails is written too, and overwritten by the next
        growth.parents[entry], growth.nodes[entry], growth.links[entry] = parent, node, link
        growing[np.uint64(kept)] = growth.ends[np.uint64(counted)] = used
        used, kept, counted = used + (grows | counts), kept + grows, counted + counts
    return used, kept, counted


@njit(cache=True, nogil=True, inline="always")
def _has_branch(growth: Growth, entry: int, size: int, link: int) -> bool:
    """Whether a tree has a node of degree 3 once `link` is added."""
    once, twice, thrice = link, 0, 0
    for position in range(size - 1, 0, -1):
        ends = growth.links[entry] | 1 << position
        thrice |= twice & ends
        twice |= once & ends
        once |= ends
        entry = growth.parents[entry]
    return thrice != 0


@njit(cache=True, nogil=True)
def enumerate_graph(graphs: Graphs, graph: int, rule: Rule, budget: int, seed: int) -> Growth:
    """The occurrences of one rule in one graph, trying at most `budget` candidates per size."""
    ranked, content = rank_graph(graphs, graph, rule.core)
    width, first_nodes = len(rule.steps), len(ranked.original)
    growth = blank_growth(1 + first_nodes + min(256 * first_nodes, 16_384))
    used, counted, weight = np.int64(ROOT + 1), np.int64(0), 1.0
    for node in range(first_nodes):
        if not rule.labels[0] or ranked.labels[node] == rule.labels[0]:
            growth.parents[used], growth.nodes[used], growth.links[used] = ROOT, node, 0
            used += 1
    growing, row = np.arange(ROOT + 1, used, dtype=np.uint32), np.empty(width, np.uint32)
    for size in range(1, width):
        step = rule.steps[size]
        anchors = size if step[ANCHOR] == BREADTH_FIRST else 1
        runs = np.empty((len(growing) * anchors, 4), np.int64)
        listed, total = _list_runs(ranked, step, size, growth, growing, row, runs)
        if not total:
            break
        draws = min(total, budget)
        weight *= total / draws
        places, owners = np.empty(draws + 1, np.int64), np.empty(draws + 1, np.uint32)
        stream = mix(content + mix(np.uint64(seed * width + size)))
        _draw(runs[:listed], total, stream, places, owners)
        if used + draws > len(growth.nodes):
            growth = enlarged(growth, used, 2 * (used + draws))
        growing, before = np.empty(draws, np.uint32), counted
        used, kept, counted = _try_candidates(
            ranked, rule, size, runs, places, owners, growth, used, growing, counted
        )
        growth.weights[before:counted], growing = weight, growing[:kept]
    parents, nodes, links, ends, weights, _ = growth
    for entry in range(ROOT + 1, used):
        nodes[entry] = ranked.original[nodes[entry]]
    exact = weight == 1
    return Growth(
        parents[:used], nodes[:used], links[:used], ends[:counted], weights[:counted], exact
    )
