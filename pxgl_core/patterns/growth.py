"""The occurrences in one graph, stored as they grew: those that begin alike share that start."""

from typing import NamedTuple

import numpy as np
from numba import njit

ROOT = 0  # the entry that stands for no node, and is the parent of every first node


class Growth(NamedTuple):
    """Each entry adds one node to an earlier entry. An occurrence is an entry with its ancestors.

    The indices are unsigned, which spares compiled code the check for negative ones.
    """

    parents: np.ndarray  # uint32, per entry
    nodes: np.ndarray  # uint32, per entry
    links: np.ndarray  # uint16, per entry: bit j joins its node to the occurrence's j-th
    ends: np.ndarray  # uint32: the last entry of each occurrence, smaller ones first
    weights: np.ndarray  # how many occurrences each of those stands for
    exact: bool


class Occurrences(NamedTuple):
    """The same, written out."""

    nodes: np.ndarray  # int32 [occurrences, width], padded with -1
    links: np.ndarray  # uint16 [occurrences, width]: bit j of column i joins positions j < i
    weights: np.ndarray


@njit(cache=True, nogil=True)
def blank_growth(room: int) -> Growth:
    parents, nodes = np.empty(room, np.uint32), np.empty(room, np.uint32)
    links, ends = np.empty(room, np.uint16), np.empty(room, np.uint32)
    return Growth(parents, nodes, links, ends, np.empty(room), True)


@njit(cache=True, nogil=True)
def enlarged(growth: Growth, used: int, room: int) -> Growth:
    """A copy of the first `used` rows of each array, with room for more."""
    new = blank_growth(room)
    for i in range(used):
        new.parents[i], new.nodes[i] = growth.parents[i], growth.nodes[i]
        new.links[i], new.ends[i] = growth.links[i], growth.ends[i]
        new.weights[i] = growth.weights[i]
    return new


@njit(cache=True, nogil=True, inline="always")
def size_at(growth: Growth, entry: int) -> int:
    """The number of nodes in an entry and its ancestors."""
    size = 0
    while entry != ROOT:
        size, entry = size + 1, growth.parents[entry]
    return size


@njit(cache=True, nogil=True)
def unfold(growth: Growth, ends: np.ndarray, width: int) -> tuple[np.ndarray, np.ndarray]:
    """The nodes and links of the occurrences that end in these entries, as in `Occurrences`."""
    nodes = np.full((len(ends), width), -1, np.int32)
    links = np.zeros((len(ends), width), np.uint16)
    for row in range(len(ends)):
        entry = ends[row]
        for position in range(size_at(growth, entry) - 1, -1, -1):
            nodes[row, position], links[row, position] = growth.nodes[entry], growth.links[entry]
            entry = growth.parents[entry]
    return nodes, links


def listed(nodes: np.ndarray, links: np.ndarray, exact: bool) -> Growth:
    """From occurrences `[occurrences, size]` that all have the same `links`."""
    entries = np.arange(1, nodes.size + 1, dtype=np.uint32).reshape(nodes.shape)
    parents = entries - 1
    parents[:, 0] = ROOT
    return Growth(
        np.insert(parents, ROOT, 0),
        np.insert(nodes, ROOT, 0).astype(np.uint32),
        np.insert(np.tile(links, len(nodes)), ROOT, 0),
        entries[:, -1].copy(),
        np.ones(len(nodes)),
        exact,
    )


def joined(first: Growth, second: Growth) -> Growth:
    """The occurrences of both."""
    shift = np.uint32(len(first.parents) - 1)
    parents = np.where(second.parents == ROOT, second.parents, second.parents + shift)
    return Growth(
        np.concatenate([first.parents, parents[1:]]),
        np.concatenate([first.nodes, second.nodes[1:]]),
        np.concatenate([first.links, second.links[1:]]),
        np.concatenate([first.ends, second.ends + shift]),
        np.concatenate([first.weights, second.weights]),
        first.exact and second.exact,
    )
