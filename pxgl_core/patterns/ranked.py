"""A graph prepared for the enumerator."""

from typing import NamedTuple

import numpy as np
from numba import njit

from pxgl_core.hashing import mix
from pxgl_core.patterns.graphs import Graphs, first_above

BIT_MATRIX_NODES = 8192  # larger graphs look edges up by bisection


class Ranked(NamedTuple):
    """A graph's core, renumbered by falling degree so that hubs are met first and only once."""

    original: np.ndarray
    offsets: np.ndarray
    neighbours: np.ndarray
    bits: np.ndarray  # uint64 [nodes, words]: the adjacency matrix; empty for a large graph
    firsts: np.ndarray  # [nodes, words]: where each word's nodes begin in `neighbours`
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
def _by_falling_degree(degrees: np.ndarray, least: int) -> np.ndarray:
    """The nodes of at least this degree, by a stable counting sort."""
    places, size = np.zeros(len(degrees), np.int64), 0
    for degree in degrees:
        places[degree] += 1
    for degree in range(len(degrees) - 1, least - 1, -1):
        places[degree], size = size, size + places[degree]
    nodes = np.empty(size, np.int64)
    for node, degree in enumerate(degrees):
        if degree >= least:
            nodes[places[degree]] = node
            places[degree] += 1
    return nodes


@njit(cache=True, nogil=True)
def rank_graph(graphs: Graphs, graph: int, core: int) -> tuple[Ranked, np.uint64]:
    """The ranked graph, and a hash of its edges."""
    first, last = graphs.node_offsets[graph], graphs.node_offsets[graph + 1]
    old_offsets, old_neighbours = graphs.edge_offsets[first : last + 1], graphs.neighbours
    degrees = _core_degrees(old_offsets, old_neighbours, core)
    original = _by_falling_degree(degrees, core)
    size = len(original)
    rank = np.full(last - first, -1, np.int64)
    offsets = np.zeros(size + 1, np.int64)
    labels = np.empty(size, np.uint64)
    for node in range(size):
        rank[original[node]] = node
        offsets[node + 1] = offsets[node] + degrees[original[node]]
        labels[node] = graphs.node_hashes[first + original[node]]
    neighbours = np.empty(offsets[size], np.uint32)
    shape = (size if size <= BIT_MATRIX_NODES else 0, size // 64 + 1)
    bits, firsts = np.zeros(shape, np.uint64), np.empty(shape, np.int64)
    filled = offsets.copy()
    content = np.uint64(size)
    for node in range(size):
        for arc in range(old_offsets[original[node]], old_offsets[original[node] + 1]):
            other = rank[old_neighbours[arc]]
            if other >= 0:
                neighbours[filled[other]] = node
                filled[other] += 1
                content += mix(np.uint64(node * size + other))
                if len(bits):
                    bits[node, other >> 6] |= np.uint64(1 << (other & 63))
    for node in range(len(bits)):
        place = offsets[node]
        for word in range(bits.shape[1]):
            firsts[node, word] = place
            place += ones(bits[node, word])
    return Ranked(original, offsets, neighbours, bits, firsts, labels), content


@njit(cache=True, nogil=True, inline="always")
def ones(word: np.uint64) -> int:
    """How many bits are set. The compiler knows this loop, and makes it one instruction."""
    count = 0
    while word:
        count, word = count + 1, word & (word - np.uint64(1))
    return count


@njit(cache=True, nogil=True, inline="always")
def first_from(graph: Ranked, node: np.uint32, lowest: np.uint32) -> int:
    """The first place in the node's neighbour list that holds `lowest` or a later node."""
    if not len(graph.bits):
        start, stop = graph.offsets[node], graph.offsets[node + 1]
        return first_above(graph.neighbours, start, stop, np.int64(lowest) - 1)
    word, lower = np.uint32(lowest >> 6), np.uint64((1 << (lowest & 63)) - 1)
    return graph.firsts[node, word] + ones(graph.bits[node, word] & lower)


@njit(cache=True, nogil=True, _nrt=False)
def mark_adjacent(
    graph: Ranked, nodes: np.ndarray, others: np.ndarray, bit: int, marks: np.ndarray
) -> None:
    """Set this bit of `marks` wherever a node is joined to the other."""
    bits = graph.bits
    if len(bits):
        for i in range(len(nodes)):
            word = np.int64(bits[nodes[i], np.uint32(others[i] >> 6)])
            marks[i] |= (word >> (others[i] & 63) & 1) << bit
        return
    for i, node in enumerate(nodes):
        place = first_from(graph, node, others[i])
        marks[i] |= (
            place < graph.offsets[node + 1] and graph.neighbours[place] == others[i]
        ) << bit
