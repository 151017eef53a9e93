"""A dataset as compiled code sees it."""

from typing import NamedTuple

import numpy as np
from numba import njit

from pxgl_core.data.dataset import Dataset
from pxgl_core.hashing import name_hashes


class Graphs(NamedTuple):
    """The arrays of a `Dataset`, with a hash in place of each label's name."""

    node_offsets: np.ndarray
    edge_offsets: np.ndarray
    neighbours: np.ndarray
    node_hashes: np.ndarray  # per node
    edge_labels: np.ndarray
    edge_hashes: np.ndarray  # per edge label
    labelled: bool

    @classmethod
    def of(cls, dataset: Dataset) -> "Graphs":
        return cls(
            dataset.node_offsets,
            dataset.edge_offsets,
            dataset.neighbours,
            name_hashes(dataset.node_label_names)[dataset.node_labels],
            dataset.edge_labels,
            name_hashes(dataset.edge_label_names),
            bool(dataset.node_label_names or dataset.edge_label_names),
        )


@njit(cache=True, nogil=True, inline="always")
def first_above(neighbours: np.ndarray, start: int, stop: int, floor: int) -> int:
    """The first place in a sorted neighbour list that holds a node above `floor`."""
    while start < stop:
        middle = (start + stop) >> 1
        if neighbours[middle] <= floor:
            start = middle + 1
        else:
            stop = middle
    return start


@njit(cache=True, nogil=True)
def arcs_between(
    edge_offsets: np.ndarray, neighbours: np.ndarray, sources: np.ndarray, ends: np.ndarray
) -> np.ndarray:
    """Where existing edges lie in `neighbours`; `sources` are dataset-wide, `ends` per graph."""
    arcs = np.empty(len(sources), np.int64)
    for i, source in enumerate(sources):
        start, stop = edge_offsets[source], edge_offsets[source + 1]
        arcs[i] = first_above(neighbours, start, stop, ends[i] - 1)
    return arcs


@njit(cache=True, nogil=True)
def is_simple(node_offsets: np.ndarray, edge_offsets: np.ndarray, neighbours: np.ndarray) -> bool:
    """Whether all neighbour lists are ascending, free of loops, inside their graph and mutual."""
    answered = edge_offsets.copy()
    for graph in range(len(node_offsets) - 1):
        first, size = node_offsets[graph], node_offsets[graph + 1] - node_offsets[graph]
        for node in range(size):
            previous = -1
            for other in neighbours[edge_offsets[first + node] : edge_offsets[first + node + 1]]:
                if not previous < other < size or other == node:
                    return False
                reply = answered[first + other]
                if reply >= edge_offsets[first + other + 1] or neighbours[reply] != node:
                    return False
                answered[first + other] += 1
                previous = other
    return True
