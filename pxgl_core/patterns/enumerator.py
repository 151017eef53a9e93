"""One enumerator for every family: grow occurrences a node at a time, within a budget.

When a level has more candidates than the budget, a stratified sample of them is taken without
listing them, and the weight of all that follows is multiplied. Counts are exact on small graphs
and unbiased on large ones. The sample is seeded by the graph's own edges.
"""

import numpy as np
from numba import njit

from pxgl_core.hashing import mix
from pxgl_core.patterns.candidates import blank_runs, draw, fetch, list_runs
from pxgl_core.patterns.families import BREADTH_FIRST
from pxgl_core.patterns.graphs import Graphs
from pxgl_core.patterns.growth import ROOT, Growth, blank_growth, enlarged
from pxgl_core.patterns.level import NODES, judge, plant, record
from pxgl_core.patterns.ranked import rank_graph
from pxgl_core.patterns.rules import ANCHOR, Rule

EXACT_LIMIT = 16_000_000  # the budget of exact counts. They are not sampled past it, but given up
BLOCK_DRAWS = 1000  # nothing grows from the last level, so it can pass through the cache in blocks


@njit(cache=True, nogil=True)
def enumerate_graph(graphs: Graphs, graph: int, rule: Rule, budget: int, seed: int) -> Growth:
    """The occurrences of one rule in one graph, trying at most `budget` candidates per size."""
    ranked, content = rank_graph(graphs, graph, rule.core)
    width, first_nodes = len(rule.steps), len(ranked.original)
    growth = blank_growth(1 + first_nodes + min(256 * first_nodes, 16_384))
    level = np.empty((NODES + 1, first_nodes), np.uint32)
    kept = plant(ranked, rule, level, growth)
    used, counted, weight = ROOT + 1 + kept, np.int64(0), 1.0
    runs = blank_runs(np.int64(0))
    for size in range(1, width):
        step = rule.steps[size]
        earlier, runs = runs, blank_runs(kept * (size if step[ANCHOR] == BREADTH_FIRST else 1))
        listed, total = list_runs(ranked, step, level, kept, earlier, runs)
        if not total:
            break
        draws = min(total, budget)
        weight *= total / draws
        if budget == EXACT_LIMIT < total:
            counted = np.int64(0)
            break
        stream = mix(content + mix(np.uint64(seed * width + size)))
        places, owners = draw(runs.passed[: listed + 1], draws, stream)
        if used + draws > len(growth.nodes):
            growth = enlarged(growth, used, 2 * (used + draws))
        before, weighed = level, counted
        block = draws if size + 1 < width else BLOCK_DRAWS
        for first in range(0, draws, block):
            level = np.empty((NODES + size + 1, min(block, draws - first)), np.uint32)
            fetch(ranked, runs, places[first:], owners[first:], level)
            judge(ranked, rule, size, before, level)
            used, counted, kept = record(ranked, before, level, growth, used, counted)
        growth.weights[weighed:counted] = weight
    parents, nodes, links, ends, weights, _ = growth
    exact = weight == 1
    return Growth(
        parents[:used], nodes[:used], links[:used], ends[:counted], weights[:counted], exact
    )
