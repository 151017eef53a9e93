"""F_m: a GCN over a batch of small graphs, written as products with fixed sparse matrices."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn
from torch.nn.functional import embedding_bag


class Sparse:
    """A constant sparse matrix. It keeps its transpose, which makes the backward pass as quick."""

    def __init__(self, matrix: sparse.sparray, device: str = "cpu") -> None:
        self.matrix, self.device = sparse.csr_array(matrix), device

    @cached_property
    def _tensors(self) -> list[Tensor]:
        matrix = self.matrix
        arrays = (
            (matrix.indices, np.int32),
            (matrix.indptr[:-1], np.int32),
            (matrix.data, np.float32),
        )
        return [torch.from_numpy(array.astype(kind)).to(self.device) for array, kind in arrays]

    @cached_property
    def transposed(self) -> "Sparse":
        return Sparse(self.matrix.T, self.device)

    def __matmul__(self, dense: Tensor) -> Tensor:
        tracked = dense.requires_grad and torch.is_grad_enabled()
        return _SparseProduct.apply(self, dense) if tracked else self.times(dense)

    def times(self, dense: Tensor) -> Tensor:
        """A row of the product is a weighted bag of rows: twice as quick as a sparse tensor."""
        columns, starts, values = self._tensors
        return embedding_bag(columns, dense.detach(), starts, mode="sum", per_sample_weights=values)


class _SparseProduct(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, matrix: Sparse, dense: Tensor) -> Tensor:
        context.matrix = matrix
        return matrix.times(dense)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[None, Tensor]:
        return None, context.matrix.transposed.times(gradients[0].contiguous())


class Batch(NamedTuple):
    """Small graphs with real-valued features."""

    features: Sparse  # X: [nodes, features]
    adjacency: Sparse  # Â: [nodes, nodes]
    pooling: Sparse  # [graphs, nodes], rows summing to 1


def make_batch(
    features: sparse.sparray, edges: np.ndarray, sizes: np.ndarray, device: str = "cpu"
) -> Batch:
    """`edges` `[edges, 2]` lists each edge once; nodes are numbered graph after graph."""
    nodes = np.arange(features.shape[0])
    sources, ends = np.concatenate([edges, edges[:, ::-1], np.column_stack([nodes, nodes])]).T
    scale = np.bincount(sources, minlength=len(nodes)) ** -0.5
    adjacency = sparse.csr_array((scale[sources] * scale[ends], (sources, ends)), (len(nodes),) * 2)
    owners = np.repeat(np.arange(len(sizes)), sizes)
    pooling = sparse.csr_array((1 / sizes[owners], (owners, nodes)), (len(sizes), len(nodes)))
    return Batch(*(Sparse(matrix, device) for matrix in (features, adjacency, pooling)))


def random_matrix(rows: int, columns: int, scale: float, random: torch.Generator) -> nn.Parameter:
    return nn.Parameter(torch.randn(rows, columns, generator=random) * scale)


class Gcn(nn.Module):
    """Bias-free GCN layers with mean pooling.

    Plain:     H ← ReLU(Â H W), starting from X; the output is the mean of H.
    Residual:  H ← H + ReLU(Â H W), starting from X E; the output is ReLU(mean(H) U) V.
    """

    def __init__(
        self, features: int, width: int, depth: int, residual: bool, random: torch.Generator
    ) -> None:
        super().__init__()
        self.residual = residual
        self.embedding = random_matrix(features, width, 0.5, random)  # the first W, if plain
        gain = (0.5 if residual else 2.0) / width
        self.layers = nn.ParameterList(
            random_matrix(width, width, gain**0.5, random) for _ in range(depth - (not residual))
        )
        self.readout = nn.ParameterList(
            random_matrix(width, width, width**-0.5, random) for _ in range(2 * residual)
        )

    def states(self, batch: Batch) -> list[Tensor]:
        """The nodes' states `[nodes, width]` before each of `layers`, and after the last."""
        state = batch.features @ self.embedding
        states = [state if self.residual else torch.relu(batch.adjacency @ state)]
        for matrix in self.layers:
            update = torch.relu_(batch.adjacency @ (states[-1] @ matrix))
            states.append(states[-1] + update if self.residual else update)
        return states

    def forward(self, batch: Batch) -> Tensor:
        pooled = batch.pooling @ self.states(batch)[-1]
        return torch.relu(pooled @ self.readout[0]) @ self.readout[1] if self.residual else pooled
