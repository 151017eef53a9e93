"""Eq 9 on standardised embeddings, with its gradient written out.

Autograd would make a dozen passes over all patterns' embeddings for this, and as many copies.
"""

from collections.abc import Iterable
from functools import reduce
from typing import Any

import torch
from torch import Tensor

from pxgl_core.models.sparse import Sparse

LEAST_VARIANCE = 1e-4


def summed(weights: Sparse, vectors: Tensor, patterns: int) -> Tensor:
    """`[patterns, graphs, width]`, from `weights` `[patterns × graphs, subgraphs]`."""
    return (weights @ vectors).view(patterns, -1, vectors.shape[1])


def moments(sums: Tensor) -> tuple[Tensor, Tensor]:
    """Each pattern's centre `[patterns, 1, width]` and variance. It centres `sums` in place."""
    centre = sums.mean(dim=1, keepdim=True)
    flat = sums.sub_(centre).flatten(1)
    return centre, torch.linalg.vector_norm(flat, dim=1).square() / flat.shape[1]


def pooled_scale(batches: Iterable[Tensor], graphs: int) -> tuple[Tensor, Tensor]:
    """Each pattern's centre and scale, from the sums of that many graphs in batches."""
    found = [(sums.shape[1] / graphs, *moments(sums)) for sums in batches]
    centre = reduce(torch.add, (share * own for share, own, _ in found))
    spreads = (share * (v + (own - centre).square().mean(dim=(1, 2))) for share, own, v in found)
    return centre, (reduce(torch.add, spreads) + LEAST_VARIANCE).sqrt()


def mixed(z: Tensor, shares: Tensor) -> Tensor:
    return (shares @ z.flatten(1)).view(z.shape[1:])


class StandardisedMix(torch.autograd.Function):
    """From `weights` as in `summed`, the subgraphs' vectors and λ to g `[graphs, width]`."""

    @staticmethod
    def forward(context: Any, weights: Sparse, vectors: Tensor, shares: Tensor) -> Tensor:
        centred = summed(weights, vectors, len(shares))
        scale = (moments(centred)[1] + LEAST_VARIANCE).sqrt()
        context.kept = weights, centred, scale, shares / scale
        return mixed(centred, shares / scale)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[None, Tensor, Tensor]:
        weights, centred, scale, factors = context.kept
        del context.kept  # it is overwritten below
        flat, pull = centred.flatten(1), (gradients[0] - gradients[0].mean(dim=0)).flatten()
        along = flat @ pull / scale
        # Growing a pattern's sums grows its scale too, which cancels the pull along them.
        flat.mul_((factors * along / (scale * -flat.shape[1]))[:, None])
        flat.addcmul_(factors[:, None], pull)
        return None, weights.transposed @ centred.flatten(0, 1), along
