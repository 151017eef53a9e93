"""A 64-bit key that isomorphic occurrences share. Stored runs hold keys, so they never change."""

from typing import NamedTuple

import numpy as np
from numba import njit

from pxgl_core.hashing import mix
from pxgl_core.patterns.graphs import Graphs, first_above
from pxgl_core.patterns.pattern import MOST_NODES

MEMO_SLOTS = 1 << 15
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


@njit(cache=True, nogil=True, _nrt=False)
def fill_keys(
    graphs: Graphs,
    graph: int,
    nodes: np.ndarray,
    links: np.ndarray,
    labelled: bool,
    directed: bool,
    space: Workspace,
    keys: np.ndarray,
) -> None:
    """Write each occurrence's key into `keys`: with its labels, or of its bare shape."""
    first = graphs.node_offsets[graph]
    reads_edges = labelled and graphs.edge_hashes[0] != 0
    for row in range(len(nodes)):
        written = np.uint64(labelled)
        size = edges = 0
        while size < nodes.shape[1] and nodes[row, size] >= 0:
            node = first + nodes[row, size]
            label = graphs.node_hashes[node] ^ LABELLED if labelled else np.uint64(0)
            space.labels[size] = label
            written = mix(written + np.uint64(links[row, size])) ^ label
            for other in range(size if reads_edges else 0):
                if links[row, size] >> other & 1:
                    start, stop = graphs.edge_offsets[node], graphs.edge_offsets[node + 1]
                    arc = first_above(graphs.neighbours, start, stop, nodes[row, other] - 1)
                    space.edges[edges, 2] = graphs.edge_hashes[graphs.edge_labels[arc]]
                    written = mix(written) ^ space.edges[edges, 2]
                    edges += 1
            size += 1
        written = mix(written)
        slot = written & np.uint64(MEMO_SLOTS - 1)
        if space.memo[slot, 0] != written:
            edges = 0
            for position in range(size):
                for other in range(position):
                    if links[row, position] >> other & 1:
                        space.edges[edges, 0], space.edges[edges, 1] = position, other
                        if not reads_edges:
                            space.edges[edges, 2] = 0
                        edges += 1
            space.memo[slot, 0] = written
            space.memo[slot, 1] = _key(space, size, edges, directed)
        keys[row] = space.memo[slot, 1]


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
