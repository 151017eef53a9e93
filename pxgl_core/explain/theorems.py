"""The paper's Theorems 5.1 and 5.2 and its Eq 13, as formulas. ρ is 1, as for ReLU."""

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import eigsh

from pxgl_core.patterns.counted import Counted
from pxgl_core.patterns.subgraphs import Subgraphs

if TYPE_CHECKING:
    from torch import Tensor

    from pxgl_core.models.inputs import Vocabulary
    from pxgl_core.models.network import GnnEncoder

DELTA_D = "Δ_D = I − D̃^(1/2) D^(−1/2), with self-loops counted in both D and D̃"
MOST_DENSE = 300
CROSS_ENTROPY_LIPSCHITZ = math.sqrt(2)  # τ: its gradient is the difference of two distributions


class Matrices(NamedTuple):
    """One whole graph as the theorems see it."""

    adjacency: sparse.csr_array  # A
    features: sparse.csr_array  # X: node labels and attributes

    @classmethod
    def of(cls, vocabulary: "Vocabulary", counted: Counted, graph: int) -> "Matrices":
        one, place = counted.dataset.subset([graph]), counted.dataset.nodes_of(graph)
        size, none = len(one.node_labels), np.zeros((0, 2), int)
        arcs = (np.ones(len(one.neighbours)), one.neighbours, one.edge_offsets)
        nodes = np.arange(place.start, place.stop)
        singly = Subgraphs(np.ones(size, int), np.zeros(size, bool), nodes, none, none[:, 0])
        features = vocabulary.batch(counted, singly).features.matrix
        columns = len(vocabulary.node_labels) + vocabulary.attributes
        return cls(sparse.csr_array(arcs, (size, size)), features[:, :columns])

    @property
    def degrees(self) -> np.ndarray:
        return self.adjacency.sum(axis=1)


def symmetric_norm(matrix: sparse.csr_array) -> float:
    """‖·‖₂ of a symmetric matrix."""
    if not matrix.count_nonzero():
        return 0.0
    if matrix.shape[0] <= MOST_DENSE:
        return float(np.abs(np.linalg.eigvalsh(matrix.toarray())).max())
    start = np.random.default_rng(0).random(matrix.shape[0])
    return float(abs(eigsh(matrix, k=1, v0=start, return_eigenvectors=False)[0]))


def spectral_norm(matrix: "Tensor") -> float:
    return float(np.linalg.norm(matrix.detach().double().numpy(), 2))


def gcn_matrices(encoder: "GnnEncoder", weights: np.ndarray) -> list["Tensor"]:
    """Every W^(m,l) that takes part in g."""
    patterns = encoder.vocabulary.config.patterns
    return [
        matrix
        for branch, pattern, weight in zip(encoder.branches, patterns, weights, strict=True)
        if weight and pattern.family != "subtree"
        for matrix in (branch.gcn.embedding, *branch.gcn.layers)
    ]


def theorem_5_1(before: Matrices, after: Matrices, beta_w: float, depth: int) -> float:
    """The claimed bound on ‖g̃ − g‖, with Δ_D read as in `DELTA_D`."""
    size, alpha = len(before.degrees), before.degrees.min()
    b, beta_x = 1 + symmetric_norm(before.adjacency), np.linalg.norm(before.features.data)
    delta_a = symmetric_norm(after.adjacency - before.adjacency)
    delta_x = np.linalg.norm((after.features - before.features).data)
    delta_d = np.abs(1 - np.sqrt((1 + after.degrees) / (1 + before.degrees))).max()
    growth = size**-0.5 * beta_w**depth * (b + delta_a) ** (depth - 1) / (1 + alpha) ** depth
    return float(growth * ((b + 2 * delta_a) * delta_x + 2 * depth * beta_x * b * delta_d))


def theorem_5_2(
    graph: Matrices,
    *,
    depth: int,
    beta_w: float,
    beta_delta_w: float,
    gamma_c: float,
    gamma_delta_c: float,
) -> float:
    """η: the claimed bound on how far one training graph can move the loss on `graph`."""
    size, alpha = len(graph.degrees), graph.degrees.min()
    b, beta_x = 1 + symmetric_norm(graph.adjacency), np.linalg.norm(graph.features.data)
    growth = size**-0.5 * beta_w ** (depth - 1) * beta_x * (b / (1 + alpha)) ** depth
    change = beta_w * gamma_delta_c + gamma_c * (2 * beta_w + depth * beta_delta_w)
    return float(CROSS_ENTROPY_LIPSCHITZ * growth * change)


def equation_13(eta: float, graphs: int, delta: float) -> float:
    """The generalisation gap with probability 1 − δ, with the unknown constant c taken as 1."""
    sampling = math.sqrt(math.log(1 / delta) / graphs)
    return eta * math.log(graphs) * math.log(graphs / delta) + sampling


def rounded(value: float) -> str:
    """Such as 0.0312, 1,160 or 2.5e+07."""
    return f"{value:,.0f}" if 100 <= abs(value) < 1e6 else f"{value:.3g}"
