"""PXGL-EGK: each pattern's part is its kernel against reference graphs, times coefficients."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import cached_property

import numpy as np
from scipy import linalg, sparse

from pxgl_core.models.cells import Cells
from pxgl_core.models.config import Config
from pxgl_core.models.kernel_weights import centred
from pxgl_core.models.model import Arrays, Embeddings, Pieces, ensemble, nested, under
from pxgl_core.models.views import (
    ATTRIBUTES,
    VIEWS,
    View,
    Views,
    aligned,
    take,
    views_of,
    weighted_kernels,
)
from pxgl_core.patterns.counted import Counted

ANCHORS = 400  # the references on which kernel PCA is taken for plots
CHUNK_GRAPHS = 2048


@dataclass(frozen=True, eq=False)
class KernelEncoder:
    config: Config
    home: Counted  # the dataset that the references belong to
    references: np.ndarray  # in random order
    view_weights: np.ndarray  # [patterns, views]: K_m is this mix of its views
    coefficients: np.ndarray  # [references, dim]
    cells: Cells | None

    @cached_property
    def reference_views(self) -> Views:
        views = views_of(self.home, self.references, self.config, self.cells)
        return {key: view.compact() for key, view in views.items()}

    def parts(self, counted: Counted, graphs: np.ndarray) -> np.ndarray:
        coefficients = [self.coefficients] * len(self.view_weights)
        return self._project(counted, graphs, self.reference_views, coefficients)

    def embed(self, counted: Counted, graphs: np.ndarray, weights: np.ndarray) -> Embeddings:
        """Kernel PCA of K(λ) and of each K_m."""
        anchors, axes, means = self._anchors
        own = [principal_axes(kernel, self.config.width) for kernel in axes]
        shared = principal_axes(ensemble(axes, weights), self.config.width)
        both = [np.hstack([axes_m, shared]) for axes_m in own]
        points = self._project(counted, graphs, anchors, both)
        centres = np.stack([mean @ matrix for mean, matrix in zip(means, both, strict=True)])
        points -= centres[:, None]
        z, toward_g = np.split(points, 2, axis=2)
        clustered = not self.config.supervised  # then the parts are the kernel PCA that was used
        return Embeddings(
            ensemble(self.parts(counted, graphs) if clustered else toward_g, weights), z
        )

    @cached_property
    def _anchors(self) -> tuple[Views, np.ndarray, np.ndarray]:
        """The anchors' views, each pattern's kernel among them, and its column means."""
        anchors = take(self.reference_views, slice(ANCHORS))
        kernels = np.zeros((len(self.view_weights), *(min(ANCHORS, len(self.references)),) * 2))
        for m, kernel in weighted_kernels(anchors, anchors, self.view_weights, self.config):
            kernels[m] += kernel
        return anchors, kernels, kernels.mean(axis=1)

    def _project(
        self, counted: Counted, graphs: np.ndarray, references: Views, matrices: list[np.ndarray]
    ) -> np.ndarray:
        points = np.zeros((len(matrices), len(graphs), matrices[0].shape[1]))
        for start in range(0, len(graphs), CHUNK_GRAPHS):
            chunk = slice(start, start + CHUNK_GRAPHS)
            views = views_of(counted, graphs[chunk], self.config, self.cells)
            for m, kernel in weighted_kernels(views, references, self.view_weights, self.config):
                points[m, chunk] += kernel @ matrices[m]
        return points

    def pieces(self, counted: Counted, graphs: np.ndarray) -> Iterator[list[Pieces]]:
        views = views_of(counted, graphs, self.config, self.cells)
        splitters = {
            key: _Splitter(self, view, self.reference_views[key], self.view_weights[key])
            for key, view in views.items()
            if self.view_weights[key]
        }
        nothing = (np.zeros(0, np.uint64), np.zeros((0, self.coefficients.shape[1])))
        for row in range(len(graphs)):
            pieces = []
            for m, census in enumerate(counted.censuses):
                found = [splitters[m, k](row) if (m, k) in splitters else nothing for k in VIEWS]
                keys, values = map(np.concatenate, zip(*found[:ATTRIBUTES], strict=True))
                cells, cell_values = found[ATTRIBUTES]
                pieces.append(
                    Pieces(census.columns_of(keys), values, cells.astype(int), cell_values)
                )
            yield pieces

    def arrays(self) -> Arrays:
        return {
            **nested("cells", asdict(self.cells) if self.cells else {}),
            "references": self.references,
            "view_weights": self.view_weights,
            "coefficients": self.coefficients,
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays, config: Config, home: Counted) -> "KernelEncoder":
        learned = (arrays["references"], arrays["view_weights"], arrays["coefficients"])
        return cls(config, home, *learned, Cells.from_arrays(under("cells", arrays)))


class _Splitter:
    """Splits one view's kernel by column: both kernels are sums over what two graphs share."""

    def __init__(self, encoder: KernelEncoder, view: View, references: View, weight: float) -> None:
        self.view, self.minmax = view, encoder.config.kernel == "minmax"
        self.rows, held = aligned(view, references)
        self.holders, self.sums = sparse.csr_array(held.T), held.sum(axis=1)
        self.coefficients = weight * encoder.coefficients

    def __call__(self, row: int) -> tuple[np.ndarray, np.ndarray]:
        entries = slice(*self.rows.indptr[row : row + 2])
        values, shared = self.rows.data[entries], self.holders[self.rows.indices[entries]]
        own = np.repeat(values, np.diff(shared.indptr))
        shared.data = np.minimum(shared.data, own) if self.minmax else shared.data * own
        if self.minmax:
            union = values.sum() + self.sums - shared.sum(axis=0)
            shared.data /= union[shared.indices]
        return self.view.keys[self.view.rows.indices[entries]], shared @ self.coefficients


def principal_axes(kernel: np.ndarray, dim: int) -> np.ndarray:
    """Kernel PCA: `kernel row @ axes` gives a graph's coordinates. Unused axes are zero."""
    size = len(kernel)
    top = (max(size - dim, 0), size - 1)
    values, vectors = linalg.eigh(centred(kernel.astype(np.float64)), subset_by_index=top)
    real = values > 1e-6 * max(np.abs(kernel).max() * size**0.5, 1e-12)
    axes = (vectors[:, real] / np.sqrt(values[real]))[:, ::-1]
    axes = axes * np.sign((axes**3).sum(axis=0) + 1e-30)  # eigenvectors come with either sign
    return np.pad(axes, ((0, 0), (0, dim - axes.shape[1])))
