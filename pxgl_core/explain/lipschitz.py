"""How far one pattern's z can move when its subgraphs' features and edges change.

The derivation is in docs/theory.md. It uses ‖Â‖₂ = 1 and that ReLU is 1-Lipschitz.
"""

import numpy as np
import torch
from scipy import sparse

from pxgl_core.data.dataset import offsets
from pxgl_core.explain.theorems import spectral_norm
from pxgl_core.models import network
from pxgl_core.models.batch import Batch
from pxgl_core.models.gcn import Gcn
from pxgl_core.models.inputs import PatternInput


def branch_bound(branch: network.Branch, given: PatternInput, changed: Batch) -> float:
    """A bound on ‖z̃ − z‖ for one graph, whose subgraphs keep their weights."""
    assert given.batch is not None and given.subgraphs is not None
    each = gcn_bounds(branch.gcn, given.batch, changed, given.subgraphs.sizes)
    gain = network.GCN_GAIN if branch.looks_up else 1
    return gain * float((abs(given.weights) @ each).sum()) / float(branch.scale)


@torch.no_grad()
def gcn_bounds(gcn: Gcn, batch: Batch, changed: Batch, sizes: np.ndarray) -> np.ndarray:
    """For each subgraph, a bound on how far the GCN's output moves.

    Of the change it reads only ‖Δ_X‖_F and ‖Δ_Â‖₂, so it holds for all changes of that size.
    """
    owners = np.repeat(np.arange(len(sizes)), sizes)

    def frobenius(rows: np.ndarray | sparse.csr_array) -> np.ndarray:
        return np.sqrt(np.bincount(owners, (rows * rows).sum(axis=1), len(sizes)))

    delta_x = frobenius(changed.features.matrix - batch.features.matrix)
    delta_a = _block_norms(changed.adjacency.matrix - batch.adjacency.matrix, owners, sizes)
    error = spectral_norm(gcn.embedding) * delta_x
    if not gcn.residual:
        error += delta_a * frobenius((batch.features @ gcn.embedding).numpy())
    for state, matrix in zip(gcn.states(batch), gcn.layers, strict=False):
        growth = spectral_norm(matrix) + gcn.residual
        error = growth * error + delta_a * frobenius((state @ matrix).numpy())
    return np.prod([spectral_norm(matrix) for matrix in gcn.readout]) * error / np.sqrt(sizes)


def _block_norms(matrix: sparse.csr_array, owners: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """‖·‖₂ of each block of a symmetric, block-diagonal matrix."""
    entries, firsts = matrix.tocoo(), offsets(sizes)[owners]
    blocks = np.zeros((len(sizes), sizes.max(), sizes.max()))
    first = firsts[entries.row]
    blocks[owners[entries.row], entries.row - first, entries.col - first] = entries.data
    return np.abs(np.linalg.eigvalsh(blocks)).max(axis=1)
