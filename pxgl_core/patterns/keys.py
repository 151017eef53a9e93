"""A 64-bit key that isomorphic occurrences share. Stored runs hold keys, so they never change."""

from typing import NamedTuple

import numpy as np
from numba import njit

from pxgl_core.hashing import mix
from pxgl_core.patterns.graphs import Graphs, first_above
from pxgl_core.patterns.growth import ROOT, Growth, size_at
from pxgl_core.patterns.pattern import MOST_NODES

MEMO_SLOTS = 1 << 16
LABELLED = np.uint64(0x4C4142454C4C4544)  # keeps a labelled subgraph's key apart from its shape's


class Workspace(NamedTuple):
    """Scratch space for one thread, with a memo of the occurrences it has met."""

    memo: np.ndarray  # [slots, 2]: the hash of an occurrence as written, and its key
    labels: np.ndarray
    edges: np.ndarray  # [edges, 3]: two positions and a label hash
    colours: np.ndarray


@njit(cache=True, nogil=True)
def new_workspace() -> Workspace:
    return Workspace(
        np.zeros((MEMO_SLOTS, 2), np.uint64),
        np.zeros(MOST_NODES, np.uint64),
        np.zeros((MOST_NODES * MOST_NODES // 2, 3), np.uint64),
        np.zeros((2, MOST_NODES), np.uint64),
    )


@njit(cache=True, nogil=True, _nrt=False)
def _refine(space: Workspace, size: int, edges: int, marked: int) -> np.uint64:
    """The Weisfeiler–Lehman hash of the workspace's graph, with one node marked or none (-1)."""
    colours, sums = space.colours[0], space.colours[1]
    for node in range(size):
        colours[node] = mix(space.labels[node] + np.uint64(node == marked))
    for _ in range(size // 2 + 1):
        for node in range(size):
            sums[node] = colours[node]
        for edge in range(edges):
            a, b, label = space.edges[edge, 0], space.edges[edge, 1], space.edges[edge, 2]
            sums[a] += mix(colours[b] ^ label)
            sums[b] += mix(colours[a] ^ label)
        for node in range(size):
            colours[node] = mix(sums[node])
    key = np.uint64(0)
    for node in range(size):
        key += colours[node]
    return mix(key)


@njit(cache=True, nogil=True, _nrt=False)
def _key(space: Workspace, size: int, edges: int, directed: bool) -> np.uint64:
    key = _refine(space, size, edges, 0 if directed else -1)
    if size < 6 or edges <= size:
        return key
    # From six nodes on, refinement alone confuses some graphs with several rings. Marking each
    # node in turn parts them, unless the refinement has already told all nodes apart.
    tied = False
    for node in range(size):
        for other in range(node):
            tied |= space.colours[0, node] == space.colours[0, other]
    if tied:
        for node in range(size):
            key += _refine(space, size, edges, node)
    return key


@njit(cache=True, nogil=True, inline="always")
def _note_edges(
    graphs: Graphs,
    first: int,
    growth: Growth,
    entry: int,
    labelled: bool,
    edges: np.ndarray,
    noted: int,
) -> int:
    """Write the edges that an entry adds into `edges`, after the `noted` ones. Return the total."""
    node, other = first + growth.nodes[entry], growth.parents[entry]
    position = size_at(growth, other)
    for earlier in range(position - 1, -1, -1):
        if growth.links[entry] >> earlier & 1:
            edges[noted, 0], edges[noted, 1], edges[noted, 2] = position, earlier, 0
            if labelled:
                start, stop = graphs.edge_offsets[node], graphs.edge_offsets[node + 1]
                arc = first_above(graphs.neighbours, start, stop, growth.nodes[other] - 1)
                edges[noted, 2] = graphs.edge_hashes[graphs.edge_labels[arc]]
            noted += 1
        other = growth.parents[other]
    return noted


@njit(cache=True, nogil=True, _nrt=False)
def _look_up(
    graphs: Graphs,
    first: int,
    growth: Growth,
    ends: np.ndarray,
    labelled: bool,
    directed: bool,
    space: Workspace,
    keys: np.ndarray,
) -> None:
    """Replace the hash of each occurrence as it is written, in `keys`, by its key."""
    hashes, reads_edges = graphs.node_hashes[first:], labelled and graphs.edge_hashes[0] != 0
    for row, written in enumerate(keys):
        slot = written & np.uint64(MEMO_SLOTS - 1)
        if space.memo[slot, 0] != written:
            size, edges, last = size_at(growth, ends[row]), 0, ends[row]
            for position in range(size - 1, -1, -1):
                label = hashes[growth.nodes[last]] ^ LABELLED
                space.labels[position] = label if labelled else np.uint64(0)
                edges = _note_edges(graphs, first, growth, last, reads_edges, space.edges, edges)
                last = growth.parents[last]
            space.memo[slot, 0], space.memo[slot, 1] = written, _key(space, size, edges, directed)
        keys[row] = space.memo[slot, 1]


@njit(cache=True, nogil=True, _nrt=False)
def _write_out(
    graphs: Graphs, first: int, growth: Growth, edges: np.ndarray, written: np.ndarray
) -> None:
    """Hash each entry as it is written, with its labels, from its parent's hash."""
    hashes, reads_edges = graphs.node_hashes[first:], graphs.edge_hashes[0] != 0
    for entry in range(ROOT + 1, len(written)):
        value = written[growth.parents[entry]] + np.uint64(growth.links[entry])
        if reads_edges:
            for edge in range(_note_edges(graphs, first, growth, entry, True, edges, 0)):
                value = mix(value) ^ edges[edge, 2]
        written[entry] = mix(value ^ hashes[growth.nodes[entry]])


@njit(cache=True, nogil=True)
def labelled_keys(
    graphs: Graphs, graph: int, growth: Growth, labelled: bool, directed: bool, space: Workspace
) -> np.ndarray:
    """The key of every occurrence. `labelled` may be false if the dataset has no labels."""
    written, keys = np.empty(len(growth.nodes), np.uint64), np.empty(len(growth.ends), np.uint64)
    if len(keys):
        first, written[ROOT] = graphs.node_offsets[graph], 2 * labelled + directed
        _write_out(graphs, first, growth, space.edges, written)
        for row, end in enumerate(growth.ends):
            keys[row] = written[end]
        _look_up(graphs, first, growth, growth.ends, labelled, directed, space, keys)
    return keys


@njit(cache=True, nogil=True)
def shape_keys(
    graphs: Graphs, graph: int, growth: Growth, ends: np.ndarray, directed: bool, space: Workspace
) -> np.ndarray:
    """The key of the bare shape of each occurrence in `ends`."""
    keys = np.empty(len(ends), np.uint64)
    for row, entry in enumerate(ends):
        written = mix(LABELLED + np.uint64(directed))
        while entry != ROOT:
            written, entry = mix(written + np.uint64(growth.links[entry])), growth.parents[entry]
        keys[row] = written
    first = graphs.node_offsets[graph]
    _look_up(graphs, first, growth, ends, np.bool_(False), directed, space, keys)
    return keys


@njit(cache=True, nogil=True)
def subtree_keys(graphs: Graphs, depth: int) -> np.ndarray:
    """The key of the rooted subtree at every node, for each depth: `[depth + 1, nodes]`."""
    keys = np.empty((depth + 1, len(graphs.node_hashes)), np.uint64)
    for node, label in enumerate(graphs.node_hashes):
        keys[0, node] = mix(label)
    for level in range(depth):
        for graph in range(len(graphs.node_offsets) - 1):
            first = graphs.node_offsets[graph]
            for node in range(first, graphs.node_offsets[graph + 1]):
                key = keys[level, node]
                for arc in range(graphs.edge_offsets[node], graphs.edge_offsets[node + 1]):
                    seen = keys[level, first + graphs.neighbours[arc]]
                    key += mix(seen ^ graphs.edge_hashes[graphs.edge_labels[arc]] ^ LABELLED)
                keys[level + 1, node] = mix(key)
    return keys
