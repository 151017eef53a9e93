"""Kernels between rows of sparse count matrices."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numba import njit
from scipy import sparse

from pxgl_core.cores import usable_cores

DENSE_SHARE = 0.04  # from here on, a column is quicker to scan whole than to index


def minmax_kernel(rows: sparse.csr_array, references: sparse.csr_array) -> np.ndarray:
    """Σ min / Σ max between each row and each reference. Two empty rows are alike: 1."""
    by_column = references.tocsc()
    common = np.flatnonzero(np.diff(by_column.indptr) > DENSE_SHARE * references.shape[0])
    dense = np.ascontiguousarray(by_column[:, common].T.toarray(), np.float32)
    dense_row = np.full(references.shape[1], -1, np.int32)
    dense_row[common] = np.arange(len(common))
    kernel = np.zeros((rows.shape[0], references.shape[0]), np.float32)
    sums = references.sum(axis=1).astype(np.float32)
    left, right = _arrays(rows), _arrays(by_column)

    def fill(start: int) -> None:
        _fill_minmax(left, right, dense, dense_row, sums, start, kernel[start : start + 128])

    with ThreadPoolExecutor(usable_cores()) as pool:
        list(pool.map(fill, range(0, len(kernel), 128)))
    return kernel


def inner_kernel(rows: sparse.csr_array, references: sparse.csr_array) -> np.ndarray:
    """The paper's counting kernel, hᵢᵀhⱼ."""
    return (rows @ references.T).toarray()


def _arrays(matrix: sparse.sparray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    return (
        matrix.indptr.astype(np.int64),
        matrix.indices.astype(np.uint32),
        matrix.data.astype(np.float32),
    )


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _fill_minmax(
    rows: tuple[np.ndarray, np.ndarray, np.ndarray],
    columns: tuple[np.ndarray, np.ndarray, np.ndarray],
    dense: np.ndarray,
    dense_row: np.ndarray,
    sums: np.ndarray,
    start: int,
    kernel: np.ndarray,
) -> None:
    row_offsets, row_columns, row_values = rows
    column_offsets, holders, held = columns
    for i in range(len(kernel)):
        shared, own = kernel[i], 0.0
        for entry in range(row_offsets[start + i], row_offsets[start + i + 1]):
            column, value = row_columns[entry], row_values[entry]
            own += value
            place = dense_row[column]
            if place >= 0:
                for j in range(len(shared)):
                    shared[j] += min(value, dense[place, j])
            else:
                for k in range(column_offsets[column], column_offsets[column + 1]):
                    shared[holders[k]] += min(value, held[k])
        for j in range(len(shared)):
            union = np.float32(own) + sums[j] - shared[j]
            shared[j] = shared[j] / union if union > 0 else 1
