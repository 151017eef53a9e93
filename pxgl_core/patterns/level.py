"""The candidates tried for one size, and which of them pass.

Whether one passes is a coin toss to the processor, so the loops here and in `candidates.py` compute
with truth values rather than branch on them. Each makes a short pass along a few rows of a table,
which the compiler can vectorise. `_nrt=False` spares them numba's reference counting.
"""

import numpy as np
from numba import njit

from pxgl_core.patterns.growth import ROOT, Growth
from pxgl_core.patterns.ranked import Ranked, mark_adjacent
from pxgl_core.patterns.rules import APART, CLOSES, JOINED, MIRROR, Rule

# A level is a uint32 table with a column per candidate, and these rows.
PARENT = 0  # the column of the level before that it extends
RUN = 1  # the run that it was drawn from
ARC = 2  # its place in `neighbours`
HANGS = 3  # the position whose neighbour it is, as a bit
LINK = 4  # as in `Growth`
FORKED = 5  # whether the occurrence has a node of degree 3
VERDICT = 6  # GROWS, COUNTS, both or neither
ENTRY = 7  # its place in the `Growth`
GROWING = 8  # not per candidate: a list of the columns that grow on
NODES = 9  # from here on, the node at each position

GROWS, COUNTS = 1, 2


@njit(cache=True, nogil=True, _nrt=False)
def plant(graph: Ranked, rule: Rule, level: np.ndarray, growth: Growth) -> int:
    """Fill the first level with the nodes that an occurrence may begin at. Return how many."""
    kept = 0
    for node, label in enumerate(graph.labels):
        if not rule.labels[0] or label == rule.labels[0]:
            entry, original = ROOT + 1 + kept, graph.original[node]
            growth.parents[entry], growth.nodes[entry], growth.links[entry] = ROOT, original, 0
            level[NODES, kept], level[ENTRY, kept], level[GROWING, kept] = node, entry, kept
            level[HANGS, kept] = level[FORKED, kept] = 0
            kept += 1
    return kept


@njit(cache=True, nogil=True, _nrt=False)
def judge(graph: Ranked, rule: Rule, size: int, before: np.ndarray, level: np.ndarray) -> None:
    """Give each candidate its parent's nodes, its link and its verdict."""
    step, draws = rule.steps[size], level.shape[1]
    joined, apart = step[JOINED], step[APART]
    closing = 1 << step[CLOSES] if step[CLOSES] >= 0 else 0
    looked_at = -1 if rule.induced else joined | apart | closing
    may_grow, may_count = size + 1 < len(rule.steps), size + 1 >= rule.smallest
    parents, hangs, nodes = level[PARENT], level[HANGS], level[NODES + size]
    touches, verdicts = level[LINK], level[VERDICT]
    for draw in range(draws):
        touches[draw], verdicts[draw] = 0, GROWS * may_grow | COUNTS * may_count
    for position in range(size):
        others, inherited = level[NODES + position], before[NODES + position]
        for draw in range(draws):
            others[draw] = inherited[parents[draw]]
        if not rule.revisits:
            for draw in range(draws):
                verdicts[draw] *= others[draw] != nodes[draw]
        if position == step[MIRROR]:
            for draw in range(draws):
                verdicts[draw] &= GROWS | COUNTS * (others[draw] <= nodes[draw])
        if looked_at >> position & 1:
            mark_adjacent(graph, nodes, others, position, touches)
    if rule.induced:
        for draw in range(draws):  # it must hang from the first position that it touches
            verdicts[draw] *= touches[draw] & hangs[draw] - 1 == 0
    else:
        for draw in range(draws):
            touched, unless_open = touches[draw], GROWS | COUNTS * (closing == 0)
            verdict = verdicts[draw] & (COUNTS if touched & closing else unless_open)
            verdicts[draw] = verdict * (touched & (apart | joined) == joined)
            level[LINK, draw] = hangs[draw] | joined | touched & closing
    if rule.labels[size]:
        for draw in range(draws):
            verdicts[draw] *= graph.labels[nodes[draw]] == rule.labels[size]
    if rule.branched:
        _require_fork(size, before, level)


@njit(cache=True, nogil=True, _nrt=False)
def _require_fork(size: int, before: np.ndarray, level: np.ndarray) -> None:
    """A breadth-first tree of four or more forks where two nodes in a row hang from one."""
    parents, hangs, forked, verdicts = level[PARENT], level[HANGS], level[FORKED], level[VERDICT]
    was_forked, hung = before[FORKED], before[HANGS]
    for draw in range(len(parents)):
        forked[draw] = was_forked[parents[draw]] | (hung[parents[draw]] == hangs[draw])
    for draw in range(len(parents)):
        forked[draw] *= size >= 3
        verdicts[draw] &= GROWS | COUNTS * forked[draw]


@njit(cache=True, nogil=True, _nrt=False)
def record(
    graph: Ranked, before: np.ndarray, level: np.ndarray, growth: Growth, used: int, counted: int
) -> tuple[int, int, int]:
    """Add the candidates that pass to `growth`, of which `used` entries are filled.

    Return how many of its entries and of its ends are filled then, and how many grow on.
    """
    verdicts, listed, entries = level[VERDICT], level[GROWING], level[ENTRY]
    parents, nodes, links, inherited = level[PARENT], level[-1], level[LINK], before[ENTRY]
    passed = kept = 0
    for draw in range(len(verdicts)):
        listed[np.uint64(passed)] = draw  # one that fails is overwritten by the next
        passed += verdicts[draw] != 0
    for place in range(passed):
        draw, entry = listed[place], np.uint64(used + place)
        growth.parents[entry], entries[draw] = inherited[parents[draw]], entry
        growth.nodes[entry], growth.links[entry] = graph.original[nodes[draw]], links[draw]
    for place in range(passed):
        draw = listed[place]
        verdict = verdicts[draw]
        listed[np.uint64(kept)], growth.ends[np.uint64(counted)] = draw, used + place
        kept, counted = kept + (verdict & GROWS), counted + verdict // COUNTS
    return used + passed, counted, kept
