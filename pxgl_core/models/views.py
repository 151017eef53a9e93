"""A pattern's kernel is a mix of up to three views: its shapes, its labels and its attributes."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from pxgl_core.models.cells import Cells
from pxgl_core.models.config import Config
from pxgl_core.models.minmax import inner_kernel, minmax_kernel
from pxgl_core.models.sample import visible_counts
from pxgl_core.patterns.census import positions_in
from pxgl_core.patterns.counted import Counted

SHAPES, LABELS, ATTRIBUTES = VIEWS = range(3)


class View(NamedTuple):
    """What one kernel compares: a row per graph, and a name for each column."""

    rows: sparse.csr_array
    keys: np.ndarray  # ascending

    def take(self, graphs: np.ndarray | slice) -> "View":
        return View(self.rows[graphs], self.keys)

    def compact(self) -> "View":
        """Without the columns that are empty."""
        used = np.bincount(self.rows.indices, minlength=len(self.keys)) > 0
        columns = (np.cumsum(used) - 1)[self.rows.indices]
        shape = (self.rows.shape[0], int(used.sum()))
        rows = sparse.csr_array((self.rows.data, columns, self.rows.indptr), shape)
        return View(rows, self.keys[used])


Views = dict[tuple[int, int], View]
"""By pattern and kind of view."""


def views_of(counted: Counted, graphs: np.ndarray, config: Config, cells: Cells | None) -> Views:
    covered = [census.covered for census in counted.censuses]
    cell_counts = cells.counts(counted.dataset, graphs, covered) if cells else []
    views = {}
    for m, census in enumerate(counted.censuses):
        counts = visible_counts(counted, m, graphs, config)
        for kind, wanted in ((SHAPES, census.is_shape), (LABELS, ~census.is_shape)):
            views[m, kind] = View(counts[:, wanted], census.keys[wanted])
        if cell_counts:
            views[m, ATTRIBUTES] = View(cell_counts[m], np.arange(len(cells or ())))
    if config.kernel == "inner":
        return views
    return {key: View(view.rows.log1p(), view.keys) for key, view in views.items()}


def aligned(view: View, references: View) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Both in the references' columns, with one more for all that the references never hold."""
    places = positions_in(references.keys, view.keys)[view.rows.indices]
    width = len(references.keys) + 1

    def widened(rows: sparse.csr_array, columns: np.ndarray) -> sparse.csr_array:
        return sparse.csr_array((rows.data, columns, rows.indptr), (rows.shape[0], width))

    return widened(view.rows, places % width), widened(references.rows, references.rows.indices)


def compare(view: View, references: View, config: Config) -> np.ndarray:
    """One view's kernel: `[graphs, references]`."""
    kernel = minmax_kernel if config.kernel == "minmax" else inner_kernel
    return kernel(*aligned(view, references))


def weighted_kernels(
    views: Views, references: Views, weights: np.ndarray, config: Config
) -> Iterator[tuple[int, np.ndarray]]:
    """Each view's kernel times its entry in `weights` `[patterns, views]`, with its pattern."""
    for (m, kind), view in views.items():
        if weights[m, kind]:
            kernel = compare(view, references[m, kind], config)
            kernel *= kernel.dtype.type(weights[m, kind])
            yield m, kernel


def take(views: Views, graphs: np.ndarray | slice) -> Views:
    return {key: view.take(graphs) for key, view in views.items()}
