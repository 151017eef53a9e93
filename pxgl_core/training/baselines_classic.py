"""Baselines without a neural network. Each gives probabilities for a split's test graphs."""

import warnings
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.special import softmax

from pxgl_core.cores import usable_cores
from pxgl_core.data.dataset import Dataset
from pxgl_core.models.cells import Cells
from pxgl_core.patterns.counted import count_patterns
from pxgl_core.patterns.pattern import parse_pattern
from pxgl_core.training.controls import Problem, histogram_features, logistic, size_features

Predictor = Callable[[Problem, int], np.ndarray]
"""Takes one split's problem and a seed. What all splits share was prepared before."""

WL_DEPTH = 4
SVM_PENALTIES = (0.1, 1.0, 10.0, 100.0, 1000.0)
MOST_IN_KERNEL = 6000  # past this many graphs the SVM is solved on the kernel's own features
TREES = 500


def majority(dataset: Dataset) -> Predictor:
    def predict(problem: Problem, seed: int) -> np.ndarray:
        sizes = np.bincount(problem.classes[_seen(problem)], minlength=problem.outcomes)
        return np.tile(sizes / sizes.sum(), (len(problem.split.test), 1))

    return predict


def size(dataset: Dataset) -> Predictor:
    def predict(problem: Problem, seed: int) -> np.ndarray:
        return logistic(size_features(dataset, problem.split.train), problem)[problem.split.test]

    return predict


def histogram(dataset: Dataset) -> Predictor:
    """Where degree ranges stand in for labels, they are the histogram."""
    labelled = replace(dataset, degree_labels=False)

    def predict(problem: Problem, seed: int) -> np.ndarray:
        train, _, test = problem.split
        features = histogram_features(labelled, train, Cells.fit(dataset, train))
        return logistic(features, problem)[test]

    return predict


def wl_features(dataset: Dataset, depth: int = WL_DEPTH) -> sparse.csr_array:
    """Rows of length 1, whose inner products are the normalised WL subtree kernel."""
    from sklearn.preprocessing import normalize

    (census,) = count_patterns(dataset, [parse_pattern(f"subtree:0-{depth}")]).censuses
    return sparse.csr_array(normalize(census.counts.astype(np.float64)))


def wl_kernel(dataset: Dataset) -> Predictor:
    """The scores rank graphs and classes, but are not calibrated."""
    from sklearn.svm import SVC, LinearSVC

    features, exact = wl_features(dataset), len(dataset) <= MOST_IN_KERNEL
    kernel = (features @ features.T).toarray() if exact else None

    def predict(problem: Problem, seed: int) -> np.ndarray:
        train, validation, test = problem.split
        rows = features if kernel is None else kernel[:, train]
        known, checked = problem.classes[train], problem.classes[validation]
        candidates = []
        for penalty in SVM_PENALTIES:
            svm = SVC(kernel="precomputed") if exact else LinearSVC(random_state=seed)
            with warnings.catch_warnings(action="ignore"):  # an unfinished fit competes as it is
                svm.set_params(C=penalty).fit(rows[train], known, problem.weights[known])
            margins = svm.decision_function(rows)
            scores = np.full((len(dataset), problem.outcomes), -np.inf)
            scores[:, svm.classes_] = margins if margins.ndim == 2 else np.outer(margins, [-1, 1])
            candidates.append(softmax(scores, axis=1))
        hits = [found[validation].argmax(axis=1) == checked for found in candidates]
        return candidates[np.argmax(hits @ problem.weights[checked])][test]

    return predict


def morgan_forest(dataset: Dataset) -> Predictor:
    """It has nothing to select, so it learns from the validation graphs too."""
    from sklearn.ensemble import RandomForestClassifier

    from pxgl_core.data.molecules import morgan_fingerprints

    fingerprints = morgan_fingerprints(dataset)

    def predict(problem: Problem, seed: int) -> np.ndarray:
        seen, test = _seen(problem), problem.split.test
        classes = problem.classes[seen]
        forest = RandomForestClassifier(TREES, random_state=seed, n_jobs=usable_cores())
        forest.fit(fingerprints[seen], classes, problem.weights[classes])
        probabilities = np.zeros((len(test), problem.outcomes))
        probabilities[:, forest.classes_] = forest.predict_proba(fingerprints[test])
        return probabilities

    return predict


def _seen(problem: Problem) -> np.ndarray:
    return np.concatenate([problem.split.train, problem.split.validation])
