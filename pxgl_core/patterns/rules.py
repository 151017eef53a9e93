"""Turn a pattern into the tables that the compiled enumerator reads."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np

from pxgl_core.hashing import name_hashes
from pxgl_core.patterns.families import FAMILIES, Family, Step
from pxgl_core.patterns.pattern import CUSTOM, Example, Pattern

ANCHOR, ABOVE, JOINED, APART, CLOSES, MIRROR = range(6)
SELECTIVE_BUDGET_FACTOR = 8


class Rule(NamedTuple):
    steps: np.ndarray  # int64 [largest, 6]: positions and bit masks, in the columns named above
    labels: np.ndarray  # uint64 [largest]: the label hash that a position needs, or 0
    smallest: int
    core: int
    budget_factor: int
    induced: bool
    branched: bool
    revisits: bool


@cache
def rules_of(pattern: Pattern) -> tuple[Rule, ...]:
    """One rule for a built-in family; one per example for a user's pattern."""
    if pattern.family == CUSTOM:
        return tuple(map(_example_rule, pattern.examples))
    family = FAMILIES[pattern.family]
    if family.step is None:
        return ()
    steps = [Step(anchor=0), *map(family.step, range(1, pattern.largest))]
    return (_rule(family, steps, pattern.smallest),)


def _rule(family: Family, steps: list[Step], smallest: int) -> Rule:
    table = [
        [
            step.anchor,
            _mask(step.above),
            _mask(step.joined),
            _mask(step.apart),
            -1 if step.closes is None else step.closes,
            -1 if step.mirror is None else step.mirror,
        ]
        for step in steps
    ]
    labels = [0 if step.label is None else name_hashes([step.label])[0] for step in steps]
    return Rule(
        np.array(table, np.int64),
        np.array(labels, np.uint64),
        smallest,
        family.core,
        SELECTIVE_BUDGET_FACTOR if family.selective else 1,
        family.induced,
        family.branched,
        family.revisits,
    )


def _mask(positions: Iterable[int]) -> int:
    return sum(1 << position for position in positions)


def _example_rule(example: Example) -> Rule:
    """Match the example node by node.

    A node must rank above each earlier one that a symmetry could swap it with while all before
    that stay put, so each occurrence is met once (Grochow and Kellis, 2007).
    """
    import networkx as nx

    graph = nx.Graph(example.edges)
    size = len(example.labels)

    def pinned(fixed: int, chosen: int) -> nx.Graph:
        copy = graph.copy()
        for node, label in enumerate(example.labels):
            copy.nodes[node]["role"] = (label, node if node < fixed else -1, node == chosen)
        return copy

    steps = [Step(anchor=0, label=example.labels[0])]
    for node in range(1, size):
        earlier = [other for other in graph[node] if other < node]
        twins = [
            other
            for other in range(node)
            if nx.vf2pp_is_isomorphic(pinned(other, other), pinned(other, node), node_label="role")
        ]
        steps.append(Step(max(earlier), twins, earlier, label=example.labels[node]))
    core = min(degree for _, degree in graph.degree)
    family = Family("", "", (size, size), (size, size), None, core=core, selective=True)
    return _rule(family, steps, size)
