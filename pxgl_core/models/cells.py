"""Continuous node attributes as counts: how many of a pattern's nodes fall in each cell."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from pxgl_core.data.dataset import Dataset, offsets, ranges

MOST_AXES = 32  # wider attributes are reduced to their principal components
RANGES_PER_AXIS = 6
CODEBOOK_SIZES = (12, 48)
SAMPLED_NODES = 8000
BLOCK_NODES = 2048


@dataclass(frozen=True, eq=False)
class Cells:
    """Quantile ranges along each attribute, and k-means cells over all of them together."""

    centre: np.ndarray
    axes: np.ndarray  # [attributes, axes]
    cuts: np.ndarray  # [axes, ranges - 1]
    centroids: np.ndarray  # [cells, axes], one codebook after the other
    codebook_sizes: np.ndarray

    @classmethod
    def fit(cls, dataset: Dataset, graphs: np.ndarray) -> "Cells | None":
        from sklearn.cluster import KMeans

        nodes = ranges(dataset.node_offsets[graphs], dataset.node_counts[graphs])
        if not dataset.attributes.shape[1] or not len(nodes):
            return None
        nodes = np.random.default_rng(0).permutation(nodes)[:SAMPLED_NODES]
        values = dataset.attributes[nodes].astype(np.float64)
        centre, spread = values.mean(axis=0), values.std(axis=0)
        axes = np.diag(1 / np.where(spread > 0, spread, 1))
        if len(axes) > MOST_AXES:
            components = np.linalg.svd((values - centre) @ axes, full_matrices=False)[2]
            axes = axes @ components[:MOST_AXES].T
        points = (values - centre) @ axes
        # The nudge keeps a repeated value off its own cut, where rounding would pick the side.
        cuts = np.quantile(points, np.arange(1, RANGES_PER_AXIS) / RANGES_PER_AXIS, axis=0).T + 1e-6
        distinct, repeats = np.unique(points, axis=0, return_counts=True)
        sizes = np.minimum(CODEBOOK_SIZES, len(distinct))
        books = [KMeans(k, n_init=1, max_iter=20, random_state=0) for k in sizes]
        for book in books:
            book.fit(distinct, sample_weight=repeats)
        return cls(centre, axes, cuts, np.vstack([b.cluster_centers_ for b in books]), sizes)

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray]) -> "Cells | None":
        return cls(**arrays) if arrays else None

    def __len__(self) -> int:
        return len(self.cuts) * RANGES_PER_AXIS + len(self.centroids)

    def of_nodes(self, attributes: np.ndarray) -> sparse.csr_array:
        """The cells that each node is in: `[nodes, cells]`."""
        points = (attributes - self.centre) @ self.axes
        cells = [
            axis * RANGES_PER_AXIS + np.searchsorted(cuts, points[:, axis])
            for axis, cuts in enumerate(self.cuts)
        ]
        first = len(self.cuts) * RANGES_PER_AXIS
        for book in np.split(self.centroids, np.cumsum(self.codebook_sizes)[:-1]):
            cells.append(first + _nearest(points, book))
            first += len(book)
        columns = np.stack(cells, axis=1, dtype=np.int32).ravel()
        bounds = np.arange(len(points) + 1, dtype=np.int32) * len(cells)
        return sparse.csr_array((np.ones(len(columns)), columns, bounds), (len(points), len(self)))

    def counts(
        self, dataset: Dataset, graphs: np.ndarray, masks: Iterable[np.ndarray]
    ) -> list[sparse.csr_array]:
        """For each mask over the dataset's nodes, how many are in each cell: `[graphs, cells]`."""
        sizes = dataset.node_counts[graphs]
        nodes = ranges(dataset.node_offsets[graphs], sizes)
        cells = self.of_nodes(dataset.attributes[nodes])
        layout = np.arange(len(nodes), dtype=np.int32), offsets(sizes).astype(np.int32)
        shape = (len(graphs), len(nodes))
        return [sparse.csr_array((mask[nodes] * 1.0, *layout), shape) @ cells for mask in masks]


def _nearest(points: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """In blocks whose distances stay in the cache."""
    nearest, norms = np.empty(len(points), int), (centroids**2).sum(axis=1)
    for start in range(0, len(points), BLOCK_NODES):
        closeness = np.dot(2 * points[start : start + BLOCK_NODES], centroids.T)
        closeness -= norms
        nearest[start : start + BLOCK_NODES] = closeness.argmax(axis=1)
    return nearest
