"""Simple models that a run must beat before its patterns mean anything."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from pxgl_core.data.dataset import Dataset
from pxgl_core.models.cells import Cells
from pxgl_core.models.sample import largest, trusted_columns
from pxgl_core.patterns.counted import Counted
from pxgl_core.training.least_squares import LeastSquares
from pxgl_core.training.metrics import brier, class_weights, is_imbalanced
from pxgl_core.training.splits import Split, deal, hold_back

MOST_LABELS = 200
MOST_SUBGRAPHS = 4096
PENALTIES = (0.01, 0.1, 1.0, 10.0, 1000.0)  # as C; the last can follow a sharp threshold
MOST_FOR_NEWTON = 200  # unknowns: up to here its few costly steps take less time than many cheap
CORRECTION_STEPS = 30


class Controls(NamedTuple):
    """Probabilities `[graphs, classes]` for the held-out graphs of one fold."""

    chance: np.ndarray
    size: np.ndarray  # from the numbers of nodes and edges
    composition: np.ndarray  # from those and the histogram of node features
    alone: np.ndarray  # [patterns, ...]: a linear model of one pattern's counts
    added: np.ndarray  # [patterns, ...]: the composition model, corrected by those counts


@dataclass(frozen=True, eq=False)
class Problem:
    split: Split
    classes: np.ndarray  # per graph; only those of training and validation graphs are read
    outcomes: int
    supervised: bool = True  # clusters are never reweighted

    @cached_property
    def weights(self) -> np.ndarray:
        seen = np.concatenate([self.split.train, self.split.validation])
        balance = self.supervised and is_imbalanced(self.classes)
        return class_weights(self.classes[seen], self.outcomes, balance)

    def validation_error(self, probabilities: np.ndarray) -> Any:
        """One error for each `[validation graphs, outcomes]` in `probabilities`."""
        classes = self.classes[self.split.validation]
        return brier(probabilities, classes) @ self.weights[classes]

    def chance(self) -> np.ndarray:
        """The same guess for every graph: the (weighted) share of each class."""
        shares = np.bincount(self.classes[self.split.train], minlength=self.outcomes) * self.weights
        return np.tile(shares / shares.sum(), (len(self.classes), 1))


def fit_controls(counted: Counted, problem: Problem, cells: Cells | None) -> Controls:
    dataset, (train, _, test) = counted.dataset, problem.split
    chance, sizes = problem.chance(), size_features(dataset, train)
    histogram = histogram_features(dataset, train, cells)
    size = composition = logistic(sizes, problem)
    if histogram.shape[1]:
        composition = logistic(np.hstack([sizes, histogram]), problem)
    alone, added = [], []
    for census in counted.censuses:
        columns, trust = trusted_columns(census, census.counts[train], MOST_SUBGRAPHS)
        features = census.counts[:, columns].log1p()
        features.data *= trust[features.indices]
        corrected = _correct([chance, composition], features, problem)
        alone.append(corrected[0])
        added.append(corrected[1])
    return Controls(chance[test], size[test], composition[test], np.stack(alone), np.stack(added))


def retrace_clusters(
    counted: Counted, chances: np.ndarray, cells: Cells | None, seed: int
) -> Controls:
    """The controls for a clustering of all graphs: each half is predicted from the other."""
    clusters, graphs = chances.argmax(axis=1), np.arange(len(chances))
    rng = np.random.default_rng(seed)
    halves = deal(graphs, clusters, graphs, [0.5, 0.5], rng)
    fits = []
    for test, rest in (halves, halves[::-1]):
        split = Split(*hold_back(rest, clusters, graphs, rng), test)
        fits.append(fit_controls(counted, Problem(split, clusters, chances.shape[1], False), cells))
    order = np.argsort(np.concatenate(halves))
    return Controls(
        *(np.concatenate(pair, axis=-2)[..., order, :] for pair in zip(*fits, strict=True))
    )


def size_features(dataset: Dataset, train: np.ndarray) -> np.ndarray:
    """Nodes and edges: plain, as logarithms, and with bends at the training quartiles."""
    counts = np.column_stack([dataset.node_counts, dataset.edge_counts])
    logs = np.log1p(counts)
    bends = [np.maximum(logs - knot, 0) for knot in np.quantile(logs[train], [0.25, 0.5, 0.75], 0)]
    return _standardised(np.hstack([counts, logs, *bends]), train)


def histogram_features(dataset: Dataset, train: np.ndarray, cells: Cells | None) -> np.ndarray:
    """How many nodes have each common label or attribute cell, and what share of the graph."""
    blocks = [sparse.csr_array((len(dataset), 0))]
    if dataset.node_label_names and not dataset.degree_labels:
        ones = np.ones(len(dataset.node_labels))
        labels = sparse.csr_array((ones, (dataset.graph_of_node, dataset.node_labels)))
        labels.resize(len(dataset), labels.shape[1])
        blocks.append(labels[:, largest((labels[train] > 0).sum(axis=0) - 1, MOST_LABELS)])
    if cells:
        every_node = np.ones(len(dataset.node_labels), bool)
        blocks += cells.counts(dataset, np.arange(len(dataset)), [every_node])
    counts = sparse.hstack(blocks).toarray()
    shares = counts / np.maximum(dataset.node_counts, 1)[:, None]
    return _standardised(np.hstack([np.log1p(counts), shares]), train)


def _standardised(features: np.ndarray, train: np.ndarray) -> np.ndarray:
    spread = features[train].std(axis=0)
    scaled = (features - features[train].mean(axis=0)) / np.where(spread > 1e-9, spread, np.inf)
    return scaled.clip(-6, 6).astype(np.float32)


def logistic(features: np.ndarray, problem: Problem) -> np.ndarray:
    """Probabilities for every graph, with the penalty that does best on validation data."""
    from sklearn.linear_model import LogisticRegression

    train, validation, _ = problem.split
    classes, candidates = problem.classes[train], [problem.chance()]
    unknowns = features.shape[1] * (problem.outcomes if problem.outcomes > 2 else 1)
    solver = "newton-cholesky" if unknowns <= MOST_FOR_NEWTON else "lbfgs"
    model = LogisticRegression(solver=solver, warm_start=True)
    for penalty in PENALTIES if features.shape[1] and len(np.unique(classes)) > 1 else ():
        with warnings.catch_warnings(action="ignore"):  # an unfinished fit is judged like any other
            model.set_params(C=penalty).fit(features[train], classes, problem.weights[classes])
        candidates.append(np.zeros((len(features), problem.outcomes)))
        candidates[-1][:, model.classes_] = model.predict_proba(features)
    return min(candidates, key=lambda found: problem.validation_error(found[validation]))


def _correct(
    starts: list[np.ndarray], features: sparse.csr_array, problem: Problem
) -> list[np.ndarray]:
    """Fit a linear model to what each start gets wrong; return the held-out probabilities.

    Conjugate gradients pass from no correction to a full fit, and validation data picks the step.
    """
    train, validation, test = problem.split
    model = LeastSquares(features[train], problem.weights[problem.classes[train]])
    truth = np.eye(problem.outcomes)[problem.classes[train]]
    checked, held_out = features[validation], features[test]

    def corrected(start: np.ndarray, rows: sparse.csr_array, slopes: np.ndarray) -> np.ndarray:
        """`[steps, graphs, outcomes]`, from slopes `[features, steps, outcomes]`."""
        flat = slopes.reshape(len(slopes), slopes.shape[1] * problem.outcomes)
        shifts = (rows @ flat - model.mean @ flat).reshape(len(start), *slopes.shape[1:])
        raw = np.maximum(start + shifts.swapaxes(0, 1), 1e-9)
        return raw / (raw @ np.ones((problem.outcomes, 1)))

    found = []
    for start in starts:
        path = model.path(truth - start[train], CORRECTION_STEPS)
        best = np.argmin(problem.validation_error(corrected(start[validation], checked, path)))
        found.append(corrected(start[test], held_out, path[:, [best]])[0])
    return found
