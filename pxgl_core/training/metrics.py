"""Scores of predicted probabilities and of clusters."""

import numpy as np
from scipy.optimize import linear_sum_assignment

IMBALANCE = 4  # from this ratio of class sizes on, every class counts the same
FULL_CLASS = 10  # a class with fewer graphs counts for less, so that a stray label decides nothing


def is_imbalanced(classes: np.ndarray) -> bool:
    """Whether one class holds so many graphs that always naming it would score well."""
    sizes = np.sort(np.bincount(classes[classes >= 0], minlength=2))
    return bool(sizes[-1] >= IMBALANCE * sizes[-2])


def class_weights(classes: np.ndarray, count: int, balance: bool) -> np.ndarray:
    """The weight of a graph of each class, averaging 1: all equal unless asked to `balance`."""
    if not balance:
        return np.ones(count)
    sizes = np.bincount(classes[classes >= 0], minlength=count)
    weights = 1 / np.maximum(sizes, np.clip(np.sort(sizes)[-2], 1, FULL_CLASS))
    return weights * sizes.sum() / (weights @ sizes)


def brier(probabilities: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Each graph's squared error, from 0 to 2. `probabilities` is `[..., graphs, classes]`."""
    right = probabilities[..., np.arange(len(classes)), classes]
    return np.einsum("...c,...c->...", probabilities, probabilities) - 2 * right + 1


def classification_scores(probabilities: np.ndarray, classes: np.ndarray) -> dict[str, float]:
    """AUROC is the mean over classes of one against the rest; it needs two classes present."""
    right, present = probabilities.argmax(axis=1) == classes, np.unique(classes)
    scores = {
        "accuracy": right.mean(),
        "balanced_accuracy": np.mean([right[classes == c].mean() for c in present]),
        "brier": brier(probabilities, classes).mean(),
    }
    if len(present) > 1:
        scores["auroc"] = np.mean([auroc(probabilities[:, c], classes == c) for c in present])
    return {name: float(score) for name, score in scores.items()}


def auroc(scores: np.ndarray, positive: np.ndarray) -> float:
    """The chance that a positive outscores a negative, with ties counted half."""
    others = np.sort(scores[~positive])
    beaten = sum(np.searchsorted(others, scores[positive], side) for side in ("left", "right"))
    return float(np.mean(beaten) / (2 * len(others)))


def match_clusters(clusters: np.ndarray, others: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The one-to-one pairing of two labellings under which they agree most."""
    table = np.zeros((max(clusters.max(), others.max()) + 1,) * 2)
    np.add.at(table, (clusters, others), 1)
    return linear_sum_assignment(table, maximize=True)


def clustering_scores(clusters: np.ndarray, classes: np.ndarray) -> dict[str, float]:
    """ACC and NMI over the graphs that have a class; nothing if none has."""
    from sklearn.metrics import normalized_mutual_info_score

    known = classes >= 0
    if not known.any():
        return {}
    clusters, classes = clusters[known], classes[known]
    return {
        "accuracy": float(np.mean(match_clusters(clusters, classes)[1][clusters] == classes)),
        "nmi": float(normalized_mutual_info_score(classes, clusters)),
    }


def summarise(scores: list[dict[str, float]]) -> dict[str, dict[str, float]]:
    """The mean and standard deviation of each score over the folds that have it."""
    summary = {}
    for name in dict.fromkeys(name for fold in scores for name in fold):
        values = [fold[name] for fold in scores if name in fold]
        spread = np.std(values, ddof=1) if len(values) > 1 else 0
        summary[name] = {"mean": float(np.mean(values)), "std": float(spread)}
    return summary
