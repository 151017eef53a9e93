"""Held-out evidence for each pattern, and the verdict that follows from it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pxgl_core.explain.bootstrap import LEVEL, Estimate, bootstrap, holm
from pxgl_core.explain.shapley import shapley_values
from pxgl_core.training.fold import Fold
from pxgl_core.training.metrics import brier
from pxgl_core.training.trained import Trained

MATTERS, REDUNDANT, NO_EVIDENCE, ABSENT = VERDICTS = (
    "matters",
    "redundant",
    "no evidence",
    "absent",
)
CONTROLS = ("chance", "size", "composition")
# A gain must exceed this share of the run's whole gain over chance. With enough graphs, anything
# above zero would pass a test.
NEGLIGIBLE = 0.02
FEWEST_HELD_OUT = 16  # a bootstrap of fewer graphs is far too sure of itself


@dataclass(frozen=True, eq=False)
class Evidence:
    """All scores are on held-out graphs; `_low` and `_high` columns are 95% intervals.

    `table` has a row per pattern: `lambda` and `lambda_std` over folds; `shapley`, in Brier score,
    and its `share` of the positive values; `alone`, the accuracy of a model refitted on the
    pattern, and `alone_gain`, its Brier gain over chance; `loss_without`, how much worse the Brier
    score gets without it; `beyond_control`, the gain from adding it to the composition control;
    `overlap` with the `closest` other pattern; Holm-adjusted `p_value`; and `verdict`.

    `controls` has a row for the model and for each control: `accuracy`, `brier`, and whether the
    model has `beaten` it. Accuracy is balanced if the classes are not, and without supervision it
    is agreement with the clusters found.
    """

    table: pd.DataFrame
    controls: pd.DataFrame
    overlap: pd.DataFrame  # how alike the patterns' own predictions are, from -1 to 1
    fold_weights: pd.DataFrame  # λ: a row per fold


def weigh_evidence(trained: Trained) -> Evidence:
    names = [pattern.name for pattern in trained.config.patterns]
    per_fold = [_per_graph(fold, trained.truth(fold)) for fold in trained.folds]
    found = bootstrap(
        {key: np.concatenate([fold[key] for fold in per_fold], axis=-1) for key in per_fold[0]},
        np.concatenate([trained.truth_weights(fold) for fold in trained.folds]),
        np.concatenate([trained.groups[fold.split.test] for fold in trained.folds]),
    )
    bar = NEGLIGIBLE * max(float(found["gain"].mean[1]), 0)
    beaten = found["gain"].p_above(bar) < LEVEL
    beaten &= trained.distinct_held_out >= FEWEST_HELD_OUT or not trained.config.supervised
    # Being merely surer of the same answers does not beat the size and composition controls.
    beaten[2:] &= found["accuracy"].mean[2:] < found["accuracy"].mean[0]
    controls = pd.DataFrame(
        {**_columns("accuracy", found["accuracy"]), "brier": found["brier"].mean, "beaten": beaten},
        index=pd.Index(["model", *CONTROLS], name="predictor"),
    )
    weights = np.array([fold.readout.weights for fold in trained.folds])
    present = weights.any(axis=0)
    p_values, p_beyond = np.ones((2, len(names)))
    p_values[present] = holm(found["shapley"].p_above(bar)[present])
    p_beyond[present] = holm(found["beyond_control"].p_above(bar)[present])
    tests = [~present, beaten[1] & (p_values < LEVEL), beaten[1] & (p_beyond < LEVEL)]
    overlap = Estimate(*map(_cosines, found["products"]))
    closest = np.where(np.eye(len(names), dtype=bool) | ~present, -2, overlap.mean).argmax(axis=1)
    paired = present & (present.sum() > 1)
    rows, positive = np.arange(len(names)), np.maximum(found["shapley"].mean, 0)
    nearest = Estimate(*(cosines[..., rows, closest] * paired for cosines in overlap))
    table = pd.DataFrame(
        {
            "lambda": weights.mean(axis=0),
            "lambda_std": weights.std(axis=0, ddof=int(len(weights) > 1)),
            **_columns("shapley", found["shapley"]),
            "share": positive / (positive.sum() or 1),
            **_columns("alone", found["alone"]),
            "alone_gain": found["alone_gain"].mean,
            **_columns("loss_without", found["loss_without"]),
            **_columns("beyond_control", found["beyond_control"]),
            **_columns("overlap", nearest),
            "closest": np.where(paired, np.array(names)[closest], ""),
            "p_value": p_values,
            "verdict": np.select(tests, [ABSENT, MATTERS, REDUNDANT], NO_EVIDENCE),
        },
        index=pd.Index(names, name="pattern"),
    )
    overlaps = pd.DataFrame(overlap.mean, names, names).loc[present, present]
    return Evidence(table, controls, overlaps, pd.DataFrame(weights, columns=names))


def _per_graph(fold: Fold, truth: np.ndarray) -> dict[str, np.ndarray]:
    """Every quantity that is averaged, with the fold's held-out graphs along the last axis."""
    readout, controls = fold.readout, fold.controls
    predictors = np.stack([fold.probabilities, *(getattr(controls, name) for name in CONTROLS)])
    errors = brier(predictors, truth)
    ablations = readout.weights * (1 - np.eye(len(readout.weights)))
    without = np.stack([readout.probabilities(fold.parts, weights) for weights in ablations])
    leanings = controls.alone - controls.chance
    return {
        "accuracy": _hits(predictors, truth),
        "brier": errors,
        "gain": errors - errors[0],
        "shapley": shapley_values(readout, fold.parts, truth),
        "alone": _hits(controls.alone, truth),
        "alone_gain": errors[1] - brier(controls.alone, truth),
        "loss_without": brier(without, truth) - errors[0],
        "beyond_control": errors[3] - brier(controls.added, truth),
        "products": np.einsum("anc,bnc->abn", leanings, leanings),
    }


def _hits(probabilities: np.ndarray, truth: np.ndarray) -> np.ndarray:
    return probabilities.argmax(axis=-1) == truth


def _cosines(products: np.ndarray) -> np.ndarray:
    norms = np.sqrt(np.einsum("...aa->...a", products)) + 1e-6
    return products / norms[..., None] / norms[..., None, :]


def _columns(name: str, estimate: Estimate) -> dict[str, np.ndarray]:
    return {name: estimate.mean, f"{name}_low": estimate.low, f"{name}_high": estimate.high}


def remixed_accuracy(trained: Trained, factors: np.ndarray) -> float:
    """The held-out accuracy with each fold's λ multiplied by `factors` and rescaled to sum to 1.

    This is exploration: weights chosen by looking at it are chosen on held-out data.
    """
    hits, weights = [], []
    for fold in trained.folds:
        mix = fold.readout.weights * factors
        probabilities = fold.readout.probabilities(fold.parts, mix / (mix.sum() or 1))
        hits.append(_hits(probabilities, trained.truth(fold)))
        weights.append(trained.truth_weights(fold))
    return float(np.average(np.concatenate(hits), weights=np.concatenate(weights)))
