"""Products of a constant sparse matrix with a tensor that is being learned."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch.nn.functional import embedding_bag

from pxgl_core.data.dataset import offsets


class Sparse:
    """A constant sparse matrix. It keeps its transpose, which makes the backward pass as quick."""

    def __init__(self, matrix: sparse.sparray, device: str = "cpu") -> None:
        self.matrix, self.device = matrix.tocsr(), device

    @cached_property
    def _tensors(self) -> list[Tensor]:
        matrix = self.matrix
        arrays = (
            (matrix.indices, np.int32),
            (matrix.indptr[:-1], np.int32),
            (matrix.data, np.float32),
        )
        return [torch.from_numpy(np.asarray(array, kind)).to(self.device) for array, kind in arrays]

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


def diagonal(blocks: Sequence[sparse.csr_array]) -> sparse.csr_array:
    """Like `sparse.block_diag`, in single precision and without its detour through coordinates."""
    starts = offsets(np.array([block.shape[1] for block in blocks])).tolist()
    values = np.concatenate([block.data for block in blocks], dtype=np.float32)
    columns = np.concatenate([b.indices + starts[n] for n, b in enumerate(blocks)], dtype=np.int32)
    lengths = np.concatenate([np.diff(block.indptr) for block in blocks])
    bounds = offsets(lengths).astype(np.int32)
    return sparse.csr_array((values, columns, bounds), (len(lengths), starts[-1]))
