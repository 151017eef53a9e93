"""Many small graphs as the fixed matrices that a GCN multiplies by."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from pxgl_core.hashing import mix
from pxgl_core.models.sparse import Sparse


class Round(NamedTuple):
    """From the states before one layer to those after it."""

    adjacency: Sparse  # Â
    own: Sparse | None = None  # picks each state's predecessor, unless that is in the same row


class Batch(NamedTuple):
    """Small graphs with real-valued features."""

    features: Sparse  # X: [nodes, features]
    rounds: tuple[Round, ...]  # one per layer, or one for all
    pooling: Sparse  # [graphs, nodes], rows summing to 1

    @property
    def adjacency(self) -> Sparse:
        return self.rounds[0].adjacency


def make_batch(features: sparse.sparray, edges: np.ndarray, sizes: np.ndarray) -> Batch:
    """`edges` `[edges, 2]` lists each edge once; nodes are numbered graph after graph."""
    nodes = np.arange(features.shape[0])
    sources, ends = np.concatenate([edges, edges[:, ::-1], np.column_stack([nodes, nodes])]).T
    scale = np.bincount(sources, minlength=len(nodes)) ** -0.5
    adjacency = sparse.csr_array((scale[sources] * scale[ends], (sources, ends)), (len(nodes),) * 2)
    owners = np.repeat(np.arange(len(sizes)), sizes)
    pooling = sparse.csr_array((1 / sizes[owners], (owners, nodes)), (len(sizes), len(nodes)))
    return Batch(Sparse(features), (Round(Sparse(adjacency)),), Sparse(pooling))


def merged(batch: Batch, depth: int, device: str = "cpu") -> Batch:
    """The same outputs for less work: nodes that a layer cannot tell apart share one state.

    The subgraphs of a census are variations on a few shapes, so early layers shrink the most.
    """
    features, adjacency = batch.features.matrix, batch.adjacency.matrix
    colours = _row_hashes(features, np.arange(features.shape[1], dtype=np.uint64))
    firsts, members = _classes(colours)
    start, rounds = Sparse(features[firsts], device), []
    for _ in range(depth):
        colours = mix(colours) + _row_hashes(adjacency, colours)
        before, (firsts, members) = members, _classes(colours)
        matrices = adjacency[firsts] @ before, before[firsts]
        rounds.append(Round(*(Sparse(matrix, device) for matrix in matrices)))
    return Batch(start, tuple(rounds), Sparse(batch.pooling.matrix @ members, device))


def _row_hashes(matrix: sparse.csr_array, colours: np.ndarray) -> np.ndarray:
    """Equal for rows that put the same values on columns of the same colours."""
    terms = mix(mix(colours)[matrix.indices] ^ matrix.data.astype(np.float64).view(np.uint64))
    return np.diff(np.cumsum(np.insert(terms, 0, 0))[matrix.indptr])


def _classes(colours: np.ndarray) -> tuple[np.ndarray, sparse.csr_array]:
    """The first node of each colour, and which colour each node has `[nodes, colours]`."""
    _, firsts, numbers = np.unique(colours, return_index=True, return_inverse=True)
    one_hot = (np.ones(len(numbers)), numbers, np.arange(len(numbers) + 1))
    return firsts, sparse.csr_array(one_hot, (len(numbers), len(firsts)))
