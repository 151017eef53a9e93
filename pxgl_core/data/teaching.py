"""Generated datasets whose right answer is known.

Each graph is a random tree with small motifs hung on it. A planted motif decides the class. The
other class gets decoys with as many nodes and edges, and both get distractors and random labels.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations, pairwise

import numpy as np

from pxgl_core.data.build import Labels, build_dataset
from pxgl_core.data.dataset import Dataset, offsets
from pxgl_core.errors import InputError

NODE_LABELS = ("A", "B", "C", "X")
MARK = NODE_LABELS.index("X")


@dataclass(frozen=True)
class Motif:
    """A small graph that hangs on the tree by its last node."""

    edges: tuple[tuple[int, int], ...]
    marked: bool = False  # its nodes are labelled X rather than at random

    @property
    def size(self) -> int:
        return 1 + max((max(edge) for edge in self.edges), default=0)


def _motif(*parts: Iterable[tuple[int, int]], marked: bool = False) -> Motif:
    return Motif(tuple(edge for part in parts for edge in part), marked)


def _chain(size: int, marked: bool = False) -> Motif:
    return _motif(pairwise(range(size)), marked=marked)


def _ring(size: int) -> Motif:
    return _motif(pairwise([*range(size), 0]))


def _spokes(leaves: int) -> list[tuple[int, int]]:
    return [(0, leaf) for leaf in range(1, leaves + 1)]


def _fan(size: int) -> Motif:
    return _motif(_spokes(size - 1), pairwise(range(1, size)))


CLIQUE = _motif(combinations(range(4), 2))
WHEEL = _motif(_fan(6).edges, [(1, 5)])
STAR = _motif(_spokes(5))
HOUSE = _motif(_ring(5).edges, [(0, 2)])
STRIP = _motif(pairwise(range(6)), [(node, node + 2) for node in range(4)])
FORK = _motif([(0, 1), (1, 2), (0, 3), (0, 4)], marked=True)
DOUBLE_FORK = _motif(_spokes(3), [(3, 4), (3, 5)], marked=True)


@dataclass(frozen=True)
class Plant:
    """A motif with the filler that makes it as large as its decoys."""

    pattern: str
    motif: Motif
    filler: tuple[Motif, ...]
    decoys: tuple[Motif, ...]


RING_PLANT = Plant("cycle", _ring(6), (), (_ring(4), _chain(2)))
CLIQUE_PLANT = Plant("clique", CLIQUE, (_chain(1),), (_fan(5),))
WHEEL_PLANT = Plant("wheel", WHEEL, (_chain(5),), (_fan(6), _ring(5)))
STAR_PLANT = Plant("star", STAR, (STRIP,), (_fan(6), _chain(6)))
PATH_PLANT = Plant("path", _chain(6, True), (_chain(4, True),), (_chain(5, True),) * 2)
TREE_PLANT = Plant("tree", DOUBLE_FORK, (_chain(3, True),) * 2, (FORK, FORK, _chain(2, True)))
HOUSE_PLANT = Plant("graphlet", HOUSE, (_chain(2),), (_ring(4), _ring(3)))
DISTRACTORS = (RING_PLANT, CLIQUE_PLANT, WHEEL_PLANT, STAR_PLANT)


@dataclass(frozen=True)
class TeachingSet:
    description: str
    class_names: tuple[str, str]
    plants: tuple[Plant, ...] = ()  # the second class holds all of them
    extra_nodes: int = 0  # in the second class; more than the distractors can make up for

    @property
    def answer(self) -> tuple[str, ...]:
        """The patterns that decide the class."""
        return tuple(plant.pattern for plant in self.plants)


def _planted(plant: Plant, thing: str, detail: str) -> TeachingSet:
    return TeachingSet(f"One class holds {detail}.", (f"no {thing}", thing), (plant,))


TEACHING_SETS = {
    "planted-cycle": _planted(
        RING_PLANT, "ring", "a ring of six nodes, where the other has one of four"
    ),
    "planted-clique": _planted(CLIQUE_PLANT, "clique", "four nodes that are all joined"),
    "planted-wheel": _planted(WHEEL_PLANT, "wheel", "a hub joined to a ring of five nodes"),
    "planted-star": _planted(STAR_PLANT, "star", "a hub with five separate leaves"),
    "planted-path": _planted(PATH_PLANT, "chain", "a chain of six nodes labelled X"),
    "planted-tree": _planted(TREE_PLANT, "fork", "a double fork of six nodes labelled X"),
    "planted-graphlet": _planted(HOUSE_PLANT, "house", "a house: a triangle on top of a square"),
    "cycle-and-clique": TeachingSet(
        "One class holds both a ring and a clique; the other holds just one of them.",
        ("one", "both"),
        (RING_PLANT, CLIQUE_PLANT),
    ),
    "size-only": TeachingSet(
        "The classes differ only in their number of nodes.", ("small", "large"), extra_nodes=45
    ),
    "pure-noise": TeachingSet("The classes are coin flips: nothing matters.", ("heads", "tails")),
}


def generate(name: str, *, graphs: int = 300, noise: float = 0.0, seed: int = 0) -> Dataset:
    """A teaching set. `noise` is the share of graphs whose class is drawn at random."""
    return generate_with_truth(name, graphs=graphs, noise=noise, seed=seed)[0]


def generate_with_truth(
    name: str, *, graphs: int = 300, noise: float = 0.0, seed: int = 0
) -> tuple[Dataset, np.ndarray]:
    """A teaching set, and for each of its nodes whether it belongs to a planted motif."""
    if name not in TEACHING_SETS:
        raise InputError(f"There is no teaching set {name!r}. Choose from {list(TEACHING_SETS)}.")
    if not (0 <= noise <= 1 and 2 <= graphs <= 100_000):
        raise InputError("A teaching set takes a noise from 0 to 1, and 2 to 100,000 graphs.")
    recipe = TEACHING_SETS[name]
    rng = np.random.default_rng(seed)
    classes = rng.permutation(np.arange(graphs) % 2)
    edges, labels, planted = zip(*(_graph(recipe, bool(c), rng) for c in classes), strict=True)
    classes = np.where(rng.random(graphs) < noise, rng.integers(2, size=graphs), classes)
    sizes = [len(graph_labels) for graph_labels in labels]
    dataset = build_dataset(
        name,
        sizes,
        np.concatenate([own + first for own, first in zip(edges, offsets(sizes), strict=False)]),
        node_labels=Labels(np.concatenate(labels), NODE_LABELS),
        classes=Labels(classes, recipe.class_names),
    )
    return dataset, np.concatenate(planted)


def _motifs(recipe: TeachingSet, positive: bool, rng: np.random.Generator) -> list[Motif]:
    missing = -1 if positive or not recipe.plants else rng.integers(len(recipe.plants))
    motifs = [_ring(3)] * rng.integers(4)
    for position, plant in enumerate(recipe.plants):
        motifs += plant.decoys if position == missing else (plant.motif, *plant.filler)
    for plant in DISTRACTORS:
        if plant not in recipe.plants and rng.random() < 0.25:
            motifs.append(plant.motif)
    return motifs


def _graph(
    recipe: TeachingSet, positive: bool, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """One graph's edges, node labels and planted nodes, with its nodes in random order."""
    trunk = int(rng.integers(10, 22)) + positive * recipe.extra_nodes
    edges: list[tuple[int, int]] = []
    free = [0, 0, 0]  # three sockets a node: the tree itself never holds a large star
    for node in range(1, trunk):
        edges.append((free.pop(rng.integers(len(free))), node))
        free += [node, node]
    # Where labels carry the answer, all other nodes share one, so that the eye can find it.
    choices = 1 if any(plant.motif.marked for plant in recipe.plants) else MARK
    labels = list(rng.integers(choices, size=trunk))
    planted = [False] * trunk
    for motif in _motifs(recipe, positive, rng):
        first = len(labels)
        edges += [(first + a, first + b) for a, b in motif.edges]
        edges.append((free.pop(rng.integers(len(free))), first + motif.size - 1))
        labels += [MARK] * motif.size if motif.marked else [*rng.integers(choices, size=motif.size)]
        planted += [any(motif is plant.motif for plant in recipe.plants)] * motif.size
    order = rng.permutation(len(labels))
    return np.argsort(order)[np.array(edges)], np.array(labels)[order], np.array(planted)[order]
