"""Other models on a run's own splits."""

import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from pydantic import BaseModel

from pxgl_core.data.dataset import Dataset
from pxgl_core.errors import InputError
from pxgl_core.models.config import Config, configure
from pxgl_core.patterns.counted import count_patterns
from pxgl_core.progress import Progress, silent
from pxgl_core.training import baselines_classic as classic
from pxgl_core.training.controls import Problem
from pxgl_core.training.fold import Fold, fold_seed
from pxgl_core.training.metrics import classification_scores, summarise
from pxgl_core.training.parallel import fit_folds
from pxgl_core.training.plan import Plan
from pxgl_core.training.trained import Trained

SINGLE = "single"  # stands for `single:NAME` with each of the run's patterns
TITLES = {
    "majority": "Majority class",
    "size": "Size only",
    "histogram": "Node-label histogram",
    "wl": "WL kernel",
    "forest": "Random forest on Morgan fingerprints",
    "uniform": "Uniform λ",
    SINGLE: "Each single pattern",
    "gin": "GIN",
    "sage": "GraphSAGE",
}
CLASSIC = {
    "majority": classic.majority,
    "size": classic.size,
    "histogram": classic.histogram,
    "wl": classic.wl_kernel,
    "forest": classic.morgan_forest,
}

Scores = list[dict[str, float]]
"""The metrics of each fold."""


class Baseline(BaseModel):
    name: str
    title: str
    scores: Scores = []
    seconds: float = 0.0
    note: str = ""  # why it has no scores

    @property
    def metrics(self) -> dict[str, dict[str, float]]:
        return summarise(self.scores)


def baseline_names(config: Config, only: str | Iterable[str] | None = None) -> list[str]:
    """The baselines for these settings, quickest first, or those of them named in `only`."""
    singles = [f"{SINGLE}:{pattern.name}" for pattern in config.patterns]
    groups = list(TITLES) if config.supervised else ["uniform", SINGLE]
    asked = only.split(",") if isinstance(only, str) else only or ()
    names = []
    for name in [name.strip() for name in asked if name.strip()] or groups:
        if name not in groups + singles:
            raise InputError(
                f"There is no baseline {name!r} for this kind of run. Choose from "
                f"{', '.join(groups)}, or one pattern as in {singles[0]}."
            )
        names += singles if name == SINGLE else [name]
    return list(dict.fromkeys(names))


def refits_our_method(name: str) -> bool:
    """Whether the baseline depends on the run's settings beyond its splits and seed."""
    return name.partition(":")[0] in ("uniform", SINGLE)


def score_baseline(
    name: str, plan: Plan, progress: Progress = silent, *, clusters: int | None = None
) -> Baseline:
    """Fit one of `baseline_names` on each split. One that does not suit the data has a note."""
    started, title = time.perf_counter(), TITLES.get(name, "")
    config = plan.config.model_copy(update={"objective": "uniform"})
    if not title:
        config = _single_pattern(plan.config, name.partition(":")[2])
        title = f"{config.patterns[0].title} {'alone' if config.supervised else 'kernel'}"
    progress(title, 0)
    if note := _why_not(name, plan, config):
        return Baseline(name=name, title=title, note=note)

    def report(stage: str, fraction: float) -> None:
        progress(title, fraction)

    if refits_our_method(name):
        scores = fold_scores(fit_plan(replace(plan, config=config), report, clusters=clusters))
    else:
        scores = _peer_scores(name, plan, report)
    return Baseline(name=name, title=title, scores=scores, seconds=time.perf_counter() - started)


def fit_plan(plan: Plan, progress: Progress = silent, *, clusters: int | None = None) -> Trained:
    """Train all folds in memory, without storing a run."""
    config, numbers = plan.config, range(len(plan.splits))
    counted = count_patterns(plan.dataset, config.patterns, budget=config.budget)
    folds: dict[int, Fold] = {}

    def keep(number: int, fold: Fold) -> None:
        folds[number] = fold
        progress("Training", len(folds) / len(numbers))

    fit_folds(plan, counted, numbers, keep, clusters=clusters)
    return Trained(plan.dataset, config, tuple(folds[n] for n in numbers), plan.groups)


def fold_scores(trained: Trained) -> Scores:
    alone = (Trained(trained.dataset, trained.config, (f,), trained.groups) for f in trained.folds)
    return [{name: score["mean"] for name, score in one.metrics.items()} for one in alone]


def baseline_table(trained: Trained, baselines: Iterable[Baseline]) -> pd.DataFrame:
    """The run, then each baseline: every metric's mean over folds and, as `_std`, its spread."""
    title = f"PXGL-{trained.config.method.upper()}"
    own = Baseline(name="run", title=title, scores=fold_scores(trained), seconds=np.nan)
    rows = []
    for result in (own, *baselines):
        row: dict[str, Any] = {"name": result.name, "title": result.title}
        for metric, score in result.metrics.items():
            row |= {metric: score["mean"], f"{metric}_std": score["std"]}
        rows.append(row | {"seconds": result.seconds, "note": result.note})
    return pd.DataFrame(rows).set_index("name")


def _single_pattern(config: Config, name: str) -> Config:
    """The run's method on one pattern. For clusters it is always that pattern's kernel."""
    patterns = tuple(pattern for pattern in config.patterns if pattern.name == name)
    if config.supervised or config.method == "egk":
        return config.model_copy(update={"patterns": patterns})
    kept = config.model_dump(include={"preset", "budget", "folds", "repeats", "clusters", "seed"})
    return configure(method="egk", supervised=False, patterns=patterns, **kept)


def _why_not(name: str, plan: Plan, config: Config) -> str:
    dataset = plan.dataset
    if name == "forest":
        from pxgl_core.data.molecules import is_molecular

        return "" if is_molecular(dataset) else "The graphs are not molecules."
    if name == "histogram" and not (dataset.node_label_names or dataset.attribute_names):
        return "The nodes have no labels."
    if name.startswith(SINGLE):
        (census,) = count_patterns(dataset, config.patterns, budget=config.budget).censuses
        if not all(census.totals[split.train].any() for split in plan.splits):
            return "The pattern is absent from the training graphs of at least one fold."
    return ""


def _peer_scores(name: str, plan: Plan, progress: Progress) -> Scores:
    dataset, scores = plan.dataset, Scores()

    def report(fraction: float) -> None:
        progress("Training", (len(scores) + fraction) / len(plan.splits))

    predict = CLASSIC[name](dataset) if name in CLASSIC else _network(name, dataset, report)
    for number, split in enumerate(plan.splits):
        report(0)
        problem = Problem(split, dataset.targets, len(dataset.class_names))
        probabilities = predict(problem, fold_seed(plan.config, number))
        scores.append(classification_scores(probabilities, dataset.targets[split.test]))
        if name == "wl":
            del scores[-1]["brier"]  # an SVM's margins are not probabilities
    return scores


def _network(kind: str, dataset: Dataset, on_epoch: Callable[[float], None]) -> classic.Predictor:
    from pxgl_core.training import baselines_pyg as pyg

    def predict(problem: Problem, seed: int) -> np.ndarray:
        batches = pyg.Batches(dataset, problem.split.train)
        model = pyg.fit_network(kind, batches, problem, seed, pyg.EPOCHS, on_epoch)
        return pyg.probabilities(model, batches, problem.split.test)

    return predict
