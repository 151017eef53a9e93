"""Exact Shapley values of the patterns, on the Brier score."""

from functools import cache
from math import comb

import numpy as np
from scipy.special import softmax

from pxgl_core.models.model import Readout
from pxgl_core.training.metrics import brier

CELLS_AT_ONCE = 16_384  # coalitions times graphs


@cache
def _coalitions(players: int) -> tuple[np.ndarray, np.ndarray]:
    """Who is in each coalition, and the factor of its worth in each player's value."""
    members = np.arange(1 << players)[:, None] >> np.arange(players) & 1
    others = members.sum(axis=1, keepdims=True) - members
    chances = np.array([1 / (players * comb(players - 1, size)) for size in range(players)])
    return members, (2 * members - 1) * chances[others]


def shapley_values(readout: Readout, parts: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """How much each pattern lowers each graph's error: `[patterns, graphs]`.

    A pattern that is left out takes its mean. A graph's values add up to the error with no
    pattern less the error with all.
    """
    playing = np.flatnonzero(readout.weights)
    members, factors = _coalitions(len(playing))
    mixes = members * readout.weights[playing]
    base = readout.weights @ readout.resting
    values = np.zeros(parts.shape[:2])
    step = max(CELLS_AT_ONCE // len(members), 1)
    for start in range(0, len(truth), step):
        chunk = slice(start, start + step)
        moved = parts[playing, chunk] - readout.resting[playing, None]
        g = base + np.tensordot(mixes, moved, axes=1)
        scores = readout.head(g.reshape(-1, g.shape[2])).reshape(*g.shape[:2], -1)
        values[playing, chunk] = -factors.T @ brier(softmax(scores, axis=-1), truth[chunk])
    return values
