"""The part of a census that a configuration lets a model see."""

import numpy as np
from scipy import sparse

from pxgl_core.hashing import mix
from pxgl_core.models.config import Config
from pxgl_core.patterns.census import Census
from pxgl_core.patterns.counted import Counted

FEWEST_GRAPHS = 2  # a labelled subgraph in fewer training graphs counts only toward its shape
HALF_TRUST_GRAPHS = 100
SHAPE_TRUST = 3.0


def visible_counts(
    counted: Counted, m: int, graphs: np.ndarray, config: Config
) -> sparse.csr_array:
    """These graphs' rows for pattern `m`: without shapes if so configured, and cut to Q."""
    census = counted.censuses[m]
    counts = census.counts[graphs]
    if config.shapes and config.q is None:
        return counts
    is_shape = census.is_shape[counts.indices]
    unlabelled = census.is_shape.all()
    keep = ~is_shape | config.shapes | unlabelled
    if config.q is not None:
        keep &= _draw_order(counts, census.keys, is_shape, config.seed + counted.seed) < config.q
    counts.data *= keep
    counts.eliminate_zeros()
    return counts


def trusted_columns(
    census: Census, counts: sparse.csr_array, most: int
) -> tuple[np.ndarray, np.ndarray]:
    """The columns worth learning from these training rows, and a factor for each.

    The factor keeps a model from memorising rare subgraphs before it has tried the common ones.
    """
    holders = np.bincount(counts.indices, minlength=len(census.keys))
    priority = np.where(census.is_shape, holders * counts.shape[0], holders - FEWEST_GRAPHS + 1)
    columns = largest(priority, most)
    trust = np.sqrt(holders[columns] / (holders[columns] + HALF_TRUST_GRAPHS))
    return columns, np.where(census.is_shape[columns], SHAPE_TRUST, trust)


def largest(priority: np.ndarray, most: int) -> np.ndarray:
    """The ascending positions of the largest positive values."""
    positive = np.flatnonzero(priority > 0)
    return np.sort(positive[np.argsort(-priority[positive], kind="stable")[:most]])


def _draw_order(
    counts: sparse.csr_array, keys: np.ndarray, is_shape: np.ndarray, seed: int
) -> np.ndarray:
    """When each entry first turns up if its graph's occurrences are drawn at random.

    Shapes and labelled subgraphs are drawn apart. The draw is seeded by the row's own keys, so it
    ignores the graph's place in the file and the order of its nodes.
    """
    rows = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
    content = np.full(counts.shape[0], seed, np.uint64)
    np.add.at(content, rows, keys[counts.indices])
    uniform = ((mix(mix(content)[rows] ^ keys[counts.indices]) >> np.uint64(11)) + 0.5) / 2.0**53
    urns = 2 * rows + is_shape
    order = np.lexsort((-np.log(uniform) / counts.data, urns))
    places = np.empty(len(order), np.int64)
    places[order] = np.arange(len(order)) - np.searchsorted(urns[order], urns[order])
    return places
