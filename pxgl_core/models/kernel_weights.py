"""Ways to learn the weights of a sum of kernels (Eq 3)."""

from collections.abc import Callable

import numpy as np
from scipy.linalg import get_lapack_funcs

Step = Callable[[float, np.ndarray], None]
"""Hears the loss and the weights after each step."""

EVIDENCE_STEPS = 12
LEAST_NOISE = 0.02


def centred(kernel: np.ndarray) -> np.ndarray:
    means = kernel.mean(axis=0)
    return kernel - means - means[:, None] + means.mean()


def evidence_weights(
    kernels: np.ndarray, targets: np.ndarray, on_step: Step | None = None
) -> tuple[np.ndarray, float]:
    """The kernel weights and the noise under which the classes are most probable.

    This is the marginal likelihood of a Gaussian process, raised by MacKay's fixed-point rule. It
    rewards a kernel for predicting and charges it for its freedom, so it needs no held-out data.
    `kernels` `[kernels, n, n]` are centred, with unit variance; `targets` is `[n, classes]`.
    """
    count, size, _ = kernels.shape
    flat = kernels.reshape(count, -1)
    targets = targets - targets.mean(axis=0)
    targets = (targets / max(np.sqrt(np.square(targets).sum() / size), 1e-9)).astype(flat.dtype)
    factorise, invert = get_lapack_funcs(("potrf", "potri"), (flat,))
    weights, noise = np.full(count, 0.5 / count, flat.dtype), 0.5
    for _ in range(EVIDENCE_STEPS):
        covariance = (weights @ flat).reshape(size, size)
        covariance.flat[:: size + 1] += noise
        factor = factorise(covariance.T, lower=True, overwrite_a=True)[0]
        complexity = np.log(factor.diagonal()).mean()
        half = invert(factor, lower=True, overwrite_c=True)[0].T
        half.flat[:: size + 1] /= 2  # the inverse is half + halfᵀ
        duals = half @ targets + half.T @ targets
        fits, costs = flat @ (duals @ duals.T).ravel(), 2 * flat @ half.ravel()
        # The floor keeps weights from underflowing, so a pattern's views keep their proportions.
        weights = np.maximum(weights * fits / np.maximum(costs, 1e-9), 1e-6)
        noise = max(noise * float(np.square(duals).sum() / (2 * half.trace())), LEAST_NOISE)
        if on_step:
            on_step(float(complexity + (duals * targets).sum() / (2 * size)), weights)
    return weights.astype(np.float64), noise


def descent_weights(
    kernels: np.ndarray, classes: np.ndarray | None, mu: float, steps: int, on_step: Step
) -> np.ndarray:
    """λ = softmax(w) by Adam on Eq 4, or on Eq 5 where there are no classes."""
    import torch

    from pxgl_core.models.adam import Adam
    from pxgl_core.models.losses import contrastive_loss, kl_loss

    stack = torch.from_numpy(kernels).double()
    logits = torch.zeros(len(kernels), dtype=torch.float64, requires_grad=True)
    optimiser = Adam([logits], 0.1)
    for _ in range(steps):
        kernel = torch.tensordot(logits.softmax(0), stack, dims=1)
        if classes is None:
            loss = kl_loss(kernel)
        else:
            loss = contrastive_loss(kernel, torch.from_numpy(classes), mu) / kernel.numel()
        loss.backward()
        optimiser.step()
        on_step(loss.item(), logits.detach().softmax(0).numpy())
    return logits.detach().softmax(0).numpy()
