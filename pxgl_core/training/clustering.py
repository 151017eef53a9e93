"""k-means on g, written as a head so that clusters are explained just as classes are."""

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score

from pxgl_core.errors import InputError
from pxgl_core.models.model import Head

MOST_SUGGESTED = 8
SILHOUETTE_GRAPHS = 1500


def cluster_head(g: np.ndarray, clusters: int | None, seed: int) -> Head:
    """Scores that pick the nearest centre, largest cluster first.

    Without `clusters`, their number is the one with the best silhouette.
    """
    g = g.astype(np.float64)
    distinct = len(np.unique((g / max(np.abs(g).max(), 1e-3)).round(4), axis=0))
    if distinct < 2:
        raise InputError(
            "All graphs look the same in the chosen patterns, so there are no clusters to find. "
            "Choose other patterns."
        )
    counts = [clusters] if clusters else range(2, min(MOST_SUGGESTED, len(g) // 4) + 1)
    fits = [KMeans(min(k, distinct), n_init=6, random_state=seed).fit(g) for k in counts]
    best = fits[0] if clusters else max(fits, key=lambda fit: silhouette(g, fit.labels_))
    centres = best.cluster_centers_[np.argsort(-np.bincount(best.labels_), kind="stable")]
    # Gaussians with the clusters' own variance, seen along the lines between their centres.
    sharpness = len(g) / max(best.inertia_, 1e-4 * np.square(g - g.mean(axis=0)).sum(), 1e-30)
    return Head(((2 * sharpness * centres.T, -sharpness * np.square(centres).sum(axis=1)),))


def silhouette(points: np.ndarray, groups: np.ndarray) -> float:
    """From -1 to 1: how much nearer graphs lie to their own group than to the next."""
    sample = np.random.default_rng(0).permutation(len(points))[:SILHOUETTE_GRAPHS]
    if not 1 < len(np.unique(groups[sample])) < len(sample):
        return 0.0
    return float(silhouette_score(points[sample], groups[sample]))
