"""The paper's losses on a kernel matrix."""

import torch
from torch import Tensor

EPSILON = 1e-12  # the losses are infinite where the kernel is zero


def contrastive_loss(kernel: Tensor, classes: Tensor, mu: float = 1.0) -> Tensor:
    """Eq 4: pairs of one class should be alike, next to all other pairs of the same graph."""
    same = classes[:, None] == classes
    partners = same & ~torch.eye(len(kernel), dtype=torch.bool, device=kernel.device)
    kernel = kernel + EPSILON
    totals = (kernel * (partners + mu * ~same)).sum(dim=1, keepdim=True)
    return -((kernel.log() - totals.log()) * partners).sum()


def kl_loss(kernel: Tensor, *, fixed_target: bool = False) -> Tensor:
    """Eq 5, per graph: the divergence between the kernel's rows and a sharpened copy of them.

    With `fixed_target` the copy is held still and the divergence is taken from it, as in deep
    embedded clustering. Without that, making all graphs alike is a minimum.
    """
    rows = (kernel + EPSILON) / (kernel + EPSILON).sum(dim=1, keepdim=True)
    sharp = rows.square() / rows.sum(dim=0)
    sharp = sharp / sharp.sum(dim=1, keepdim=True)
    first, second = (sharp.detach(), rows) if fixed_target else (rows, sharp)
    return (first * (first.log() - second.log())).sum() / len(kernel)


def gaussian_kernel(g: Tensor, gamma: float | None) -> Tensor:
    """Eq 11's kernel. Without `gamma`, the median squared distance sets the width."""
    norms = g.square().sum(dim=1)
    distances = (norms[:, None] + norms - 2 * g @ g.T).clamp(min=0)
    if gamma is None:
        # The floor keeps the width finite when most graphs are identical.
        gamma = 1 / max(distances.median().item(), 0.1 * distances.mean().item(), EPSILON)
    return torch.exp(-gamma * distances)
