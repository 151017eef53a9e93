"""Which nodes could extend the occurrences of one level, and a stratified sample of them.

They are never listed one by one, but as runs: stretches of a neighbour list.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from pxgl_core.hashing import mix
from pxgl_core.patterns.families import BREADTH_FIRST
from pxgl_core.patterns.level import ARC, GROWING, HANGS, NODES, PARENT, RUN
from pxgl_core.patterns.ranked import Ranked, first_from
from pxgl_core.patterns.rules import ABOVE, ANCHOR

EXTENDS, HANGS_FROM, START, STOP = range(4)
NO_COLUMN = 2**32 - 1


class Runs(NamedTuple):
    """After the last run comes one that extends `NO_COLUMN`."""

    rows: np.ndarray  # uint32 [runs, 4]: a column of the level, a position's bit, and two arcs
    passed: np.ndarray  # how many candidates come before each run


@njit(cache=True, nogil=True)
def blank_runs(room: int) -> Runs:
    return Runs(np.empty((room + 1, 4), np.uint32), np.empty(room + 1, np.int64))


@njit(cache=True, nogil=True, inline="always")
def _add(
    runs: Runs, listed: int, total: int, column: int, bit: int, start: int, stop: int
) -> tuple[int, int]:
    """An empty run is written too, and overwritten by the next."""
    run = np.uint64(listed)
    runs.rows[run, EXTENDS], runs.rows[run, HANGS_FROM] = column, bit
    runs.rows[run, START], runs.rows[run, STOP], runs.passed[run] = start, stop, total
    return listed + (start < stop), total + int(np.int64(stop) - np.int64(start))


@njit(cache=True, nogil=True, _nrt=False)
def list_runs(
    graph: Ranked, step: np.ndarray, level: np.ndarray, kept: int, earlier: Runs, runs: Runs
) -> tuple[int, int]:
    """Fill `runs` for the `kept` columns that grow. Return how many runs and candidates there are.

    In breadth-first order, an occurrence first inherits those of its parent's candidates, in
    `earlier`, that came after its own last node. That node's neighbours follow.
    """
    size, growing = len(level) - NODES, level[GROWING]
    anchor = size - 1 if step[ANCHOR] == BREADTH_FIRST else step[ANCHOR]
    inherits, anchors = step[ANCHOR] == BREADTH_FIRST and size > 1, level[NODES + anchor]
    floors = level[PARENT]  # no longer needed
    for i in range(kept):
        floors[i] = 0
    for position in range(size):
        nodes = level[NODES + position]
        for i in range(kept if step[ABOVE] >> position & 1 else 0):
            floors[i] = max(floors[i], np.uint32(nodes[growing[i]] + 1))
    rows, bounded, listed, total = earlier.rows, step[ABOVE] != 0, 0, 0
    for i in range(kept):
        column = growing[i]
        if inherits:
            run, start = level[RUN, column], np.uint32(level[ARC, column] + 1)
            parent = rows[run, EXTENDS]
            while rows[run, EXTENDS] == parent:
                bit, stop = rows[run, HANGS_FROM], rows[run, STOP]
                listed, total = _add(runs, listed, total, column, bit, start, stop)
                run = np.uint32(run + 1)
                start = rows[run, START]
        node = anchors[column]
        first = first_from(graph, node, floors[i]) if bounded else graph.offsets[node]
        last = graph.offsets[np.uint32(node + 1)]
        listed, total = _add(runs, listed, total, column, 1 << anchor, first, last)
    _add(runs, listed, total, NO_COLUMN, 0, 0, 0)
    return listed, total


@njit(cache=True, nogil=True)
def draw(passed: np.ndarray, draws: int, seed: np.uint64) -> tuple[np.ndarray, np.ndarray]:
    """The number of one candidate from each stride, and the run that begins there, if any.

    A draw lies in the last run that began up to it. Both arrays have a spare slot at the end.
    """
    total, places, owners = passed[-1], np.arange(draws + 1), np.zeros(draws + 1, np.uint32)
    stride, density = total / draws, draws / total
    for draw in range(draws if stride > 1 else 0):
        jitter = np.int64(mix(seed + np.uint64(draw)) >> np.uint64(40)) / 2.0**24
        places[draw] = min(int((draw + jitter) * stride), total - 1)
    places[draws] = total
    for run in range(len(passed) - 1):
        first = np.uint64(np.int64(passed[run] * density))
        first += np.uint64(places[first] < passed[run])
        while places[first] < passed[run]:  # only through rounding
            first += np.uint64(1)
        owners[first] = run
    return places, owners


@njit(cache=True, nogil=True, _nrt=False)
def fetch(
    graph: Ranked, runs: Runs, places: np.ndarray, owners: np.ndarray, level: np.ndarray
) -> None:
    """Fill `level` with the first of these draws, and leave `owners` ready for the rest."""
    parents, hangs, arcs, nodes = level[PARENT], level[HANGS], level[ARC], level[-1]
    run = owners[0]
    for draw in range(len(nodes)):
        level[RUN, draw] = run = max(run, owners[draw])
        parents[draw], hangs[draw] = runs.rows[run, EXTENDS], runs.rows[run, HANGS_FROM]
        arcs[draw] = arc = np.uint32(runs.rows[run, START] + places[draw] - runs.passed[run])
        nodes[draw] = graph.neighbours[arc]
    owners[len(nodes)] = max(run, owners[len(nodes)])
