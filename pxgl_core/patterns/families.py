"""The built-in pattern families. Each is a rule for the next node of a growing occurrence.

Positions count the nodes of an occurrence in the order they were added. "Above" refers to a fixed
ranking of the graph's nodes, and is what makes each occurrence appear once.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

BREADTH_FIRST = -1


@dataclass(frozen=True)
class Step:
    """Which nodes may take the next position."""

    anchor: int  # a neighbour of this position; BREADTH_FIRST grows in breadth-first order
    above: Iterable[int] = ()
    joined: Iterable[int] = ()
    apart: Iterable[int] = ()
    closes: int | None = None  # touching this position ends the growth, and only that counts
    mirror: int | None = None  # counts only if above this position: one direction out of two
    label: str | None = None


@dataclass(frozen=True)
class Family:
    title: str
    definition: str
    sizes: tuple[int, int]  # the default, in nodes
    limits: tuple[int, int]
    step: Callable[[int], Step] | None
    induced: bool = False  # every edge between the chosen nodes belongs to the occurrence
    branched: bool = False  # counts only with a node of degree 3 or more
    revisits: bool = False  # nodes may repeat, and direction matters
    core: int = 0  # no node of an occurrence has a lower degree
    selective: bool = False  # most candidates fail, so it can afford a larger budget
    within: tuple[str, ...] = ()  # broader families that also hold its shapes


def _ring_step(position: int, first: int) -> Step:
    """Grow a chordless cycle from position `first`, joined to every position before that."""
    return Step(
        anchor=position - 1,
        above=[first] if position > first else [],
        joined=range(first),
        apart=range(first + 1, position - 1),
        closes=first if position >= first + 2 else None,
        mirror=first + 1,
    )


FAMILIES = {
    "path": Family(
        "Paths",
        "A chain of nodes that visits none twice.",
        sizes=(2, 6),
        limits=(2, 10),
        step=lambda k: Step(anchor=k - 1, mirror=0),
        within=("graphlet", "subtree"),
    ),
    "tree": Family(
        "Trees",
        "A branching piece without a ring.",
        sizes=(4, 6),
        limits=(4, 8),
        step=lambda k: Step(anchor=BREADTH_FIRST, above=[0]),
        branched=True,
        within=("graphlet", "subtree"),
    ),
    "graphlet": Family(
        "Graphlets",
        "Any few connected nodes, with all the edges between them.",
        sizes=(3, 5),
        limits=(2, 7),
        step=lambda k: Step(anchor=BREADTH_FIRST, above=[0]),
        induced=True,
    ),
    "cycle": Family(
        "Cycles",
        "A ring with no shortcut across it.",
        sizes=(3, 8),
        limits=(3, 14),
        step=lambda k: _ring_step(k, first=0),
        core=2,
        selective=True,
        within=("graphlet",),
    ),
    "clique": Family(
        "Cliques",
        "Nodes that are all joined to each other.",
        sizes=(3, 6),
        limits=(3, 10),
        step=lambda k: Step(anchor=k - 1, above=[k - 1], joined=range(k)),
        core=2,
        selective=True,
        within=("graphlet",),
    ),
    "wheel": Family(
        "Wheels",
        "A hub joined to every node of a ring of four or more.",
        sizes=(5, 7),
        limits=(5, 10),
        step=lambda k: _ring_step(k, first=1),
        core=3,
        selective=True,
        within=("graphlet",),
    ),
    "star": Family(
        "Stars",
        "A hub with three or more leaves that are not joined to each other.",
        sizes=(4, 6),
        limits=(4, 10),
        step=lambda k: Step(anchor=0, above=[k - 1] if k > 1 else [], apart=range(1, k)),
        within=("graphlet", "tree", "subtree"),
    ),
    "subtree": Family(
        "Subtrees",
        "All that a node sees within a few steps (Weisfeiler–Lehman). Its size is that depth.",
        sizes=(0, 4),
        limits=(0, 10),
        step=None,
    ),
    "walk": Family(
        "Walks",
        "A chain that may visit nodes again, as in the random-walk kernel.",
        sizes=(2, 5),
        limits=(2, 10),
        step=lambda k: Step(anchor=k - 1),
        revisits=True,
    ),
}

SEVEN = ("path", "tree", "graphlet", "cycle", "clique", "wheel", "star")
