"""Intervals and tests from resampling held-out graphs, with duplicates drawn together."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import ndtr

DRAWS = 1000
LEVEL = 0.05


class Estimate(NamedTuple):
    """Means `[...]`, and the same over each resample `[DRAWS, ...]`."""

    mean: np.ndarray
    draws: np.ndarray

    @property
    def low(self) -> np.ndarray:
        return np.quantile(self.draws, LEVEL / 2, axis=0)

    @property
    def high(self) -> np.ndarray:
        return np.quantile(self.draws, 1 - LEVEL / 2, axis=0)

    def p_above(self, bar: float = 0.0) -> np.ndarray:
        """The one-sided p-value against a true mean of `bar` or less."""
        return ndtr((bar - self.mean) / np.maximum(self.draws.std(axis=0), 1e-12))


def bootstrap(
    values: dict[str, np.ndarray], weights: np.ndarray, groups: np.ndarray
) -> dict[str, Estimate]:
    """The weighted mean of each array over its last axis, which runs over graphs."""
    _, group_of = np.unique(groups, return_inverse=True)
    table = np.vstack(
        [np.ones(len(groups)), *(v.reshape(-1, len(groups)) for v in values.values())]
    )
    sums = sparse.csr_array((weights, (group_of, np.arange(len(groups))))) @ table.T
    rng, count = np.random.default_rng(0), len(sums)
    totals = [sums.sum(axis=0, keepdims=True)]
    for _ in range(DRAWS // 50):
        picks = rng.integers(count, size=(50, count)) + count * np.arange(50)[:, None]
        totals.append(np.bincount(picks.ravel(), minlength=50 * count).reshape(50, count) @ sums)
    means = np.vstack(totals)
    means = means[:, 1:] / means[:, :1]
    bounds = np.cumsum([value[..., 0].size for value in values.values()])[:-1]
    estimates = {}
    for (name, value), block in zip(values.items(), np.split(means, bounds, axis=1), strict=True):
        block = block.reshape(len(block), *value.shape[:-1])
        estimates[name] = Estimate(block[0], block[1:])
    return estimates


def holm(p_values: np.ndarray) -> np.ndarray:
    """Holm's adjustment: the chance of any false finding stays below the level."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)
