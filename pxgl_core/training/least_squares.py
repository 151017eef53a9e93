"""Weighted least squares on sparse features, with every step on the way to the fit."""

import numpy as np
from numba import njit
from scipy import sparse
from scipy.linalg import helmert

Rows = tuple[np.ndarray, np.ndarray, np.ndarray]  # of a CSR matrix: bounds, columns, values


class LeastSquares:
    """Linear models of features `[graphs, features]` less their weighted `mean`."""

    def __init__(self, features: sparse.csr_array, weights: np.ndarray) -> None:
        transposed = sparse.csr_array(features.T)
        self.weights, self.mean = weights, transposed @ weights / weights.sum()
        self._rows, self._columns = _rows_of(features), _rows_of(transposed)

    def path(self, errors: np.ndarray, steps: int) -> np.ndarray:
        """The slopes `[features, steps, outcomes]` from zero on, by conjugate gradients.

        Each graph's `errors` sum to zero, so they are fitted in a basis with one outcome less.
        """
        basis = helmert(errors.shape[1])
        given = self._rows, self._columns, self.weights, self.mean
        slopes = _descend(*given, basis @ errors.T, steps)
        return np.tensordot(slopes.transpose(2, 0, 1), basis, axes=1)


def _rows_of(matrix: sparse.csr_array) -> Rows:
    """Unsigned, which spares compiled code the check for negative indices."""
    return matrix.indptr.astype(np.uint64), matrix.indices.astype(np.uint32), matrix.data


@njit(cache=True, nogil=True, fastmath={"reassoc", "contract"})
def _times(rows: Rows, vector: np.ndarray, product: np.ndarray) -> None:
    bounds, columns, values = rows
    for row in range(len(product)):
        total = 0.0
        for entry in range(bounds[row], bounds[row + 1]):
            total += values[entry] * vector[columns[entry]]
        product[row] = total


@njit(cache=True, nogil=True)
def _descend(
    rows: Rows,
    columns: Rows,
    weights: np.ndarray,
    mean: np.ndarray,
    residual: np.ndarray,
    steps: int,
) -> np.ndarray:
    """`residual` is `[outcomes, graphs]`, and the slopes are `[steps, outcomes, features]`."""
    (outcomes, graphs), features = residual.shape, len(mean)
    slopes, previous = np.zeros((steps + 1, outcomes, features)), 1.0
    gradient, direction = np.empty((outcomes, features)), np.zeros((outcomes, features))
    pulls, change = np.empty(graphs), np.empty((outcomes, graphs))
    for step in range(steps):
        norm = curvature = 0.0
        for k in range(outcomes):
            pull = 0.0
            for graph in range(graphs):
                pulls[graph] = weights[graph] * residual[k, graph]
                pull += pulls[graph]
            _times(columns, pulls, gradient[k])
            for feature in range(features):
                gradient[k, feature] -= mean[feature] * pull
                norm += gradient[k, feature] ** 2
        if norm < 1e-10:
            return slopes[: step + 1]
        for k in range(outcomes):
            shift = 0.0
            for feature in range(features):
                direction[k, feature] = (
                    gradient[k, feature] + norm / previous * direction[k, feature]
                )
                shift += mean[feature] * direction[k, feature]
            _times(rows, direction[k], change[k])
            for graph in range(graphs):
                change[k, graph] -= shift
                curvature += weights[graph] * change[k, graph] ** 2
        length, previous = norm / curvature, norm
        for k in range(outcomes):
            for feature in range(features):
                slopes[step + 1, k, feature] = (
                    slopes[step, k, feature] + length * direction[k, feature]
                )
            for graph in range(graphs):
                residual[k, graph] -= length * change[k, graph]
    return slopes
