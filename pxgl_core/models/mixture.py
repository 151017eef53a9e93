"""Eq 9 on standardised embeddings, with its gradient written out.

Autograd would make a dozen passes over all patterns' embeddings for this, and as many copies.
"""

from typing import Any, NamedTuple

import torch
from torch import Tensor

from pxgl_core.models.sparse import Sparse

LEAST_VARIANCE = 1e-4


class Standardised(NamedTuple):
    """z is `centred / scale`."""

    centred: Tensor  # [patterns, graphs, width]
    centre: Tensor  # [patterns, 1, width]
    scale: Tensor  # [patterns]


def summed(weights: Sparse, vectors: Tensor, patterns: int) -> Tensor:
    """`[patterns, graphs, width]`, from `weights` `[patterns × graphs, subgraphs]`."""
    return (weights @ vectors).view(patterns, -1, vectors.shape[1])


def standardised(sums: Tensor) -> Standardised:
    """Centre `sums` in place."""
    centre = sums.mean(dim=1, keepdim=True)
    flat = sums.sub_(centre).flatten(1)
    variance = torch.linalg.vector_norm(flat, dim=1).square() / flat.shape[1]
    return Standardised(sums, centre, (variance + LEAST_VARIANCE).sqrt())


def mixed(z: Tensor, shares: Tensor) -> Tensor:
    return (shares @ z.flatten(1)).view(z.shape[1:])


class StandardisedMix(torch.autograd.Function):
    """From `weights` as in `summed`, the subgraphs' vectors and λ to g `[graphs, width]`."""

    @staticmethod
    def forward(context: Any, weights: Sparse, vectors: Tensor, shares: Tensor) -> Tensor:
        centred, _, scale = standardised(summed(weights, vectors, len(shares)))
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
