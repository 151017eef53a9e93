"""Embeddings as points on a page, and how well they part the classes."""

import warnings
from dataclasses import dataclass

import numpy as np

from pxgl_core.errors import InputError
from pxgl_core.training.trained import Trained

METHODS = ("pca", "umap", "tsne")
MOST_POINTS = 5000
FEWEST_POINTS = 31  # with fewer distinct points, UMAP and t-SNE draw structure that is not there
NEIGHBOURS = 5
SEPARATED_GRAPHS = 1500


@dataclass(frozen=True, eq=False)
class Spaces:
    """g and each z under one fold's model. Other folds share no coordinates with it."""

    names: tuple[str, ...]  # "g", then the patterns that occur
    graphs: np.ndarray  # all, or a sample of MOST_POINTS
    held_out: np.ndarray  # per point
    points: np.ndarray  # [names, graphs, dim]

    def __getitem__(self, name: str) -> np.ndarray:
        if name not in self.names:
            raise InputError(
                f"There is no embedding {name!r}. Choose from {', '.join(self.names)}."
            )
        return self.points[self.names.index(name)]


@dataclass(frozen=True, eq=False)
class Projection:
    method: str  # the one used: "pca" where there were too few distinct points for another
    coordinates: np.ndarray  # [graphs, 2]


def space_names(trained: Trained, fold: int) -> tuple[str, ...]:
    present = np.flatnonzero(trained.folds[fold].readout.weights)
    return ("g", *(trained.config.patterns[m].space for m in present))


def embed_fold(trained: Trained, fold: int = 0) -> Spaces:
    encoder, readout = trained.model(fold)
    graphs = np.sort(np.random.default_rng(0).permutation(len(trained.dataset))[:MOST_POINTS])
    g, z = encoder.embed(trained.counted, graphs, readout.weights)
    present = np.flatnonzero(readout.weights)
    return Spaces(
        space_names(trained, fold),
        graphs,
        np.isin(graphs, trained.folds[fold].split.test),
        np.concatenate([g[None], z[present]]).astype(np.float32),
    )


def project(points: np.ndarray, method: str = "pca") -> Projection:
    """Identical rows are projected once, so they stay one point rather than a false cloud."""
    if method not in METHODS:
        raise InputError(f"There is no projection {method!r}. Choose from {', '.join(METHODS)}.")
    centred = points - points.mean(axis=0)
    scaled = centred / max(float(np.abs(centred).max()), 1e-6)
    # Rounding errors must not part graphs that the model sees as one.
    signature = (scaled @ np.random.default_rng(0).normal(size=(scaled.shape[1], 3))).round(4)
    _, firsts, inverse = np.unique(signature, axis=0, return_index=True, return_inverse=True)
    distinct = scaled[firsts]
    method = method if len(distinct) >= FEWEST_POINTS else "pca"
    with warnings.catch_warnings(action="ignore"):
        if method == "umap":
            from sklearn.metrics import pairwise_distances
            from umap import UMAP

            # Ready distances spare UMAP from compiling its neighbour search.
            reducer = UMAP(metric="precomputed", n_epochs=200, init="spectral", random_state=0)
            plane = reducer.fit_transform(pairwise_distances(distinct))
        elif method == "tsne":
            from sklearn.manifold import TSNE

            perplexity = min(30, (len(distinct) - 1) / 3)
            reducer = TSNE(perplexity=perplexity, max_iter=500, random_state=0)
            plane = reducer.fit_transform(distinct)
        else:
            plane = centred[firsts] @ np.linalg.eigh(scaled.T @ scaled)[1][:, :-3:-1]
    return Projection(method, plane[inverse].astype(np.float32))


def separation(points: np.ndarray, classes: np.ndarray) -> float:
    """How often a graph's nearest neighbours share its class, averaged over classes.

    Chance is one over the number of classes. Graphs that tie in distance share a vote.
    """
    known = np.flatnonzero(classes >= 0)[:SEPARATED_GRAPHS]
    points, classes = points[known].astype(np.float64), classes[known]
    if len(np.unique(classes)) < 2:
        return float("nan")
    norms = np.square(points).sum(axis=1)
    distances = norms[:, None] + norms - 2 * points @ points.T
    np.fill_diagonal(distances, np.inf)
    last = min(NEIGHBOURS, len(points) - 1) - 1
    reach = np.partition(distances, last, axis=1)[:, last, None] + 1e-8 * (norms.mean() + 1e-12)
    near = distances <= reach
    agreement = (near & (classes[:, None] == classes)).sum(axis=1) / near.sum(axis=1)
    return float(np.mean([agreement[classes == c].mean() for c in np.unique(classes)]))


def nearest(spaces: Spaces, name: str, graph: int, most: int = 5) -> np.ndarray:
    """The graphs closest to one of `spaces.graphs`, in the original space."""
    points, place = spaces[name], np.searchsorted(spaces.graphs, graph)
    order = np.argsort(np.linalg.norm(points - points[place], axis=1), kind="stable")
    return spaces.graphs[order[order != place][:most]]
