"""Which graphs train, which steer early stopping, and which are held out."""

from typing import NamedTuple

import numpy as np
from numba import njit

from pxgl_core.data.dataset import NO_CLASS, Dataset
from pxgl_core.errors import InputError
from pxgl_core.models.config import Config

FEWEST_GRAPHS = 10
FEWEST_IN_CLASS = 3


class Split(NamedTuple):
    train: np.ndarray
    validation: np.ndarray
    test: np.ndarray


def check_trainable(dataset: Dataset, config: Config, groups: np.ndarray) -> None:
    """Refuse data on which any score would mean nothing. `groups` joins duplicate graphs."""
    known = dataset.targets != NO_CLASS
    if config.supervised and not known.any():
        raise InputError(
            f"{dataset.name} has no classes. Choose a target column, cut a numeric target at a "
            "threshold, or train unsupervised."
        )
    distinct = len(np.unique(groups[known] if config.supervised else groups))
    needed = max(FEWEST_GRAPHS, config.folds, 2 * (config.clusters or 0))
    if distinct < needed:
        raise InputError(
            f"{dataset.name} has {distinct} different graph{'s' * (distinct != 1)}; training needs "
            f"at least {needed}. You can still count its patterns."
        )
    sizes = dataset.class_sizes
    if config.supervised and sum(size >= FEWEST_IN_CLASS for size in sizes.values()) < 2:
        found = ", ".join(f"{name!r}: {size}" for name, size in list(sizes.items())[:6])
        raise InputError(
            f"{dataset.name} needs two classes of at least {FEWEST_IN_CLASS} graphs, but has "
            f"{found}. Choose another target or threshold, or train unsupervised."
        )


def make_splits(dataset: Dataset, config: Config, groups: np.ndarray) -> list[Split]:
    """Stratified splits that keep each group whole. Without supervision, one per seed."""
    if not config.supervised:
        everything = np.arange(len(dataset))
        return [Split(everything, everything[:0], everything)] * (config.repeats or config.folds)
    rng = np.random.default_rng(config.seed)
    known = np.flatnonzero(dataset.targets != NO_CLASS)
    if config.repeats:
        shares = [0.8, 0.1, 0.1]
        splits = [
            Split(*deal(known, dataset.targets, groups, shares, rng)) for _ in range(config.repeats)
        ]
    else:
        tests = deal(known, dataset.targets, groups, [1 / config.folds] * config.folds, rng)
        splits = [
            Split(*hold_back(np.setdiff1d(known, test), dataset.targets, groups, rng), test)
            for test in tests
        ]
    if not all(len(part) for split in splits for part in split):
        raise InputError(
            f"{dataset.name} falls into too few separate groups (duplicates or scaffolds) for "
            "these splits. Use fewer folds."
        )
    return splits


def hold_back(
    graphs: np.ndarray, classes: np.ndarray, groups: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Training and validation graphs. A tenth validates, or up to a fifth of a small set."""
    share = float(np.clip(30 / max(len(graphs), 1), 0.1, 0.2))
    train, validation = deal(graphs, classes, groups, [1 - share, share], rng)
    return train, validation


def deal(
    graphs: np.ndarray,
    classes: np.ndarray,
    groups: np.ndarray,
    shares: list[float],
    rng: np.random.Generator,
) -> list[np.ndarray]:
    """Hand out whole groups so that each pile gets its share of every class."""
    _, group_of = np.unique(groups[graphs], return_inverse=True)
    members = np.zeros((group_of.max(initial=-1) + 1, classes.max() + 1))
    np.add.at(members, (group_of, classes[graphs]), 1)
    order = rng.permutation(len(members))
    sizes = members.sum(axis=1)[order]
    bulky = np.where(sizes > max(min(shares) * len(graphs) / 3, 1), -sizes, 0)
    piles = _greedy_piles(members, order[np.argsort(bulky, kind="stable")], np.array(shares))
    return [graphs[piles[group_of] == pile] for pile in range(len(shares))]


@njit(cache=True, nogil=True)
def _greedy_piles(members: np.ndarray, order: np.ndarray, shares: np.ndarray) -> np.ndarray:
    piles = np.empty(len(members), np.int64)
    held, sizes = np.zeros((len(shares), members.shape[1])), np.zeros(len(shares))
    for dealt, group in enumerate(order):
        least, best = np.inf, 0
        # The last groups go to piles that are still empty.
        filling = len(order) - dealt <= np.count_nonzero(sizes == 0)
        for pile in range(len(shares)):
            fullness = 1e-6 * sizes[pile]
            for label, count in enumerate(members[group]):
                fullness += count * (held[pile, label] + count / 2)
            if fullness / shares[pile] < least and not (filling and sizes[pile]):
                least, best = fullness / shares[pile], pile
        piles[group] = best
        for label, count in enumerate(members[group]):
            held[best, label] += count
            sizes[best] += count
    return piles
