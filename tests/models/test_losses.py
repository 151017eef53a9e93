from math import exp, log

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from pxgl_core.models.kernel_weights import centred, evidence_weights
from pxgl_core.models.losses import contrastive_loss, gaussian_kernel, kl_loss

seeds = st.integers(0, 10_000)


def random_kernel(seed, size=7):
    counts = np.random.default_rng(seed).random((size, 4))
    return counts @ counts.T


def literal_kl(kernel, reverse=False):
    span = range(len(kernel))
    k = [[kernel[i][j] / sum(kernel[i]) for j in span] for i in span]
    r = [sum(k[i][j] for i in span) for j in span]
    total = 0
    for i in span:
        for j in span:
            sharp = k[i][j] ** 2 / r[j] / sum(k[i][n] ** 2 / r[n] for n in span)
            p, q = (sharp, k[i][j]) if reverse else (k[i][j], sharp)
            total += p * log(p / q)
    return total / len(kernel)


@given(seeds, st.floats(0.1, 5))
def test_contrastive_loss_is_equation_4(seed, mu):
    k, y = random_kernel(seed), np.random.default_rng(seed).integers(3, size=7)
    expected = 0
    for i in range(7):
        same = sum(k[i, n] for n in range(7) if n != i and y[n] == y[i])
        other = sum(k[i, n] for n in range(7) if y[n] != y[i])
        for j in range(7):
            if j != i and y[j] == y[i]:
                expected -= log(k[i, j]) - log(same + mu * other)
    found = contrastive_loss(torch.tensor(k), torch.tensor(y), mu)
    assert found.item() == pytest.approx(expected, rel=1e-6)


@given(seeds, st.booleans())
def test_kl_loss_is_equation_5(seed, fixed):
    kernel = random_kernel(seed)
    found = kl_loss(torch.tensor(kernel), fixed_target=fixed)
    assert found.item() == pytest.approx(literal_kl(kernel, reverse=fixed))


@given(seeds)
def test_gaussian_loss_is_equation_11(seed):
    g = np.random.default_rng(seed).normal(size=(6, 3))
    kernel = [[exp(-0.3 * sum((a - b) ** 2)) for b in g] for a in g]
    found = kl_loss(gaussian_kernel(torch.tensor(g), 0.3))
    assert found.item() == pytest.approx(literal_kl(kernel))


def test_losses_are_finite_where_the_kernel_is_zero():
    kernel = torch.diag(torch.tensor([1.0, 0, 2, 0], dtype=torch.float64))
    assert torch.isfinite(contrastive_loss(kernel, torch.tensor([0, 0, 1, 1])))
    assert torch.isfinite(kl_loss(kernel))


def test_evidence_loss_is_the_marginal_likelihood_and_finds_the_useful_kernel():
    features = np.random.default_rng(0).normal(size=(2, 60, 3))
    kernels = np.stack([centred(x @ x.T) / 3 for x in features])
    classes = np.eye(2)[(features[1, :, 0] > 0).astype(int)]
    losses = []
    weights, _ = evidence_weights(kernels, classes, lambda loss, _: losses.append(loss))
    y = (classes[:, 0] - classes[:, 0].mean()) / classes[:, 0].std()
    start = 0.25 * kernels.sum(axis=0) + 0.5 * np.eye(60)
    literal = (np.linalg.slogdet(start)[1] + y @ np.linalg.solve(start, y)) / (2 * 60)
    assert losses[0] == pytest.approx(literal)
    assert losses[-1] < losses[0]
    assert weights[1] > 20 * weights[0]
