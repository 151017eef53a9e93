"""Many small graphs as the fixed matrices that a GCN multiplies by."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from pxgl_core.data.dataset import offsets
from pxgl_core.hashing import mix
from pxgl_core.models.sparse import Sparse, diagonal


class Round(NamedTuple):
    """From the states before one layer to those after it."""

    adjacency: Sparse  # Â
    own: Sparse | None  # picks each state's predecessor, unless that is in the same row
    parts: list[int]  # how many of the states before it come from each of the batches merged


class Batch(NamedTuple):
    """Small graphs with real-valued features."""

    features: Sparse  # X: [nodes, features]
    rounds: tuple[Round, ...]  # one per layer, or one for all
    pooling: Sparse  # [graphs, nodes], rows summing to 1
    parts: list[int]  # how many of the graphs come from each of the batches merged

    @property
    def adjacency(self) -> Sparse:
        return self.rounds[0].adjacency


def make_batch(features: sparse.sparray, edges: np.ndarray, sizes: np.ndarray) -> Batch:
    """`edges` `[edges, 2]` lists each edge once; nodes are numbered graph after graph."""
    nodes = np.arange(features.shape[0])
    sources, ends = np.concatenate([edges, edges[:, ::-1], np.column_stack([nodes, nodes])]).T
    scale = np.bincount(sources, minlength=len(nodes)) ** -0.5
    adjacency = sparse.csr_array((scale[sources] * scale[ends], (sources, ends)), (len(nodes),) * 2)
    means = 1 / np.repeat(sizes, sizes), nodes, offsets(sizes)
    pooling = sparse.csr_array(means, (len(sizes), len(nodes)))
    rounds = (Round(Sparse(adjacency), None, [len(nodes)]),)
    return Batch(Sparse(features), rounds, Sparse(pooling), [len(sizes)])


def merged(batches: Sequence[Batch], depth: int, device: str = "cpu") -> Batch:
    """The same outputs for less work: nodes that a layer cannot tell apart share one state.

    The subgraphs of a census are variations on a few shapes, so early layers shrink the most.
    Each batch keeps feature columns of its own, for a GCN of its own.
    """
    features = diagonal([batch.features.matrix for batch in batches])
    adjacency = diagonal([batch.adjacency.matrix for batch in batches])
    pooling = diagonal([batch.pooling.matrix for batch in batches])
    bounds = offsets(np.array([batch.features.matrix.shape[0] for batch in batches]))
    colours = _row_hashes(features, np.arange(features.shape[1], dtype=np.uint64))
    firsts, members = _classes(colours)
    start, rounds = Sparse(features[firsts], device), []
    for _ in range(depth):
        parts = np.diff(np.searchsorted(firsts, bounds)).tolist()
        colours = mix(colours) + _row_hashes(adjacency, colours)
        before, (firsts, members) = members, _classes(colours)
        matrices = Sparse(adjacency[firsts] @ before, device), Sparse(before[firsts], device)
        rounds.append(Round(*matrices, parts))
    graphs = [batch.pooling.matrix.shape[0] for batch in batches]
    return Batch(start, tuple(rounds), Sparse(pooling @ members, device), graphs)


def _row_hashes(matrix: sparse.csr_array, colours: np.ndarray) -> np.ndarray:
    """Equal for rows that put the same values on columns of the same colours."""
    terms = mix(mix(colours)[matrix.indices] ^ matrix.data.astype(np.float64).view(np.uint64))
    return np.diff(np.cumsum(np.insert(terms, 0, 0))[matrix.indptr])


def _classes(colours: np.ndarray) -> tuple[np.ndarray, sparse.csr_array]:
    """The first node of each colour, ascending, and each node's colour `[nodes, colours]`."""
    numbers, distinct = pd.factorize(colours)
    firsts = np.searchsorted(np.maximum.accumulate(numbers), np.arange(len(distinct)))
    one_hot = (np.ones(len(numbers)), numbers, np.arange(len(numbers) + 1))
    return firsts, sparse.csr_array(one_hot, (len(numbers), len(firsts)))
