"""A cell is one configuration on one dataset with one seed: the unit that is sent and kept."""

import hashlib
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from pxgl_core.data.dataset import Dataset
from pxgl_core.data.loading import load
from pxgl_core.errors import InputError
from pxgl_core.explain.importance import weigh_evidence
from pxgl_core.explain.projections import SEPARATED_GRAPHS, separation
from pxgl_core.models.config import Config
from pxgl_core.patterns.counted import count_patterns
from pxgl_core.runs.studies.definition import Data, Study
from pxgl_core.training import baselines
from pxgl_core.training.plan import Plan, make_plan
from pxgl_core.training.trained import Trained

PLAN_FIELDS = {"supervised", "folds", "repeats", "scaffolds", "clusters", "shuffle_labels", "seed"}


class PatternResult(BaseModel):
    weight: float
    shapley: float
    verdict: str


class CellResult(BaseModel):
    scores: baselines.Scores = []
    seconds: float = 0.0  # to fit and predict all folds on one core, without the census
    patterns: dict[str, PatternResult] = {}
    separation: dict[str, float] = {}  # of g and of each pattern's z
    note: str = ""  # why a baseline does not suit the data


@dataclass(frozen=True, eq=False)
class Cell:
    dataset: str
    configuration: str
    plan: Plan
    baseline: str

    @property
    def key(self) -> str:
        """A hash of all that decides the result. Names are not part of it."""
        dataset, config = self.plan.dataset, self.plan.config
        ours = not self.baseline or baselines.refits_our_method(self.baseline)
        settings = config.model_dump_json() if ours else config.seed
        facts = (version("pxgl"), dataset.fingerprint, dataset.smiles, self.baseline, settings)
        digest = hashlib.sha256(repr(facts).encode())
        for array in (dataset.targets, *(part for split in self.plan.splits for part in split)):
            digest.update(np.append(array, len(array)).astype("<i8").data)
        return digest.hexdigest()[:32]


def make_cells(study: Study, data: Data, splits: Path | None = None) -> Iterator[Cell]:
    """One dataset's cells. Configurations with one protocol and seed share their splits."""
    plans: dict[str, Plan] = {}
    try:
        dataset = _load(study, data)
        for seed in study.contents.seeds:
            for name, config, baseline in study.contenders(data, seed):
                protocol = config.model_dump_json(include=PLAN_FIELDS)
                if protocol not in plans:
                    file = _splits_file(study, data, config, splits)
                    plans[protocol] = make_plan(dataset, config, file)
                yield Cell(data.title, name, replace(plans[protocol], config=config), baseline)
    except InputError as error:
        raise InputError(f"{study.path.name}, dataset {data.title}: {error}") from None


def compute_cell(plan: Plan, baseline: str) -> CellResult:
    """Reads nothing from the client's disk, so it can run anywhere."""
    if not baseline or baselines.refits_our_method(baseline):
        # Counted off the clock, or the first cell to ask would pay for all the others.
        count_patterns(plan.dataset, plan.config.patterns, budget=plan.config.budget)
    if baseline:
        found = baselines.score_baseline(baseline, plan)
        return CellResult(scores=found.scores, seconds=found.seconds, note=found.note)
    started = time.perf_counter()
    trained = baselines.fit_plan(plan)
    seconds = time.perf_counter() - started
    patterns = {
        str(name): PatternResult(weight=row["lambda"], shapley=row.shapley, verdict=row.verdict)
        for name, row in weigh_evidence(trained).table.iterrows()
    }
    scores, apart = baselines.fold_scores(trained), mean_separation(trained)
    return CellResult(scores=scores, seconds=seconds, patterns=patterns, separation=apart)


def mean_separation(trained: Trained) -> dict[str, float]:
    """How well g and each z part the held-out graphs by class, averaged over the folds."""
    found: dict[str, list[float]] = {}
    for number, fold in enumerate(trained.folds):
        encoder, readout = trained.model(number)
        graphs = np.random.default_rng(0).permutation(fold.split.test)[:SEPARATED_GRAPHS]
        g, z = encoder.embed(trained.counted, graphs, readout.weights)
        names = ("g", *(pattern.space for pattern in trained.config.patterns))
        for name, points, weight in zip(names, (g, *z), (1, *readout.weights), strict=True):
            score = separation(points, trained.dataset.targets[graphs])
            if weight and np.isfinite(score):
                found.setdefault(name, []).append(score)
    return {name: float(np.mean(scores)) for name, scores in found.items()}


def _load(study: Study, data: Data) -> Dataset:
    beside = study.path.parent / data.data
    return load(
        beside if beside.exists() else data.data, target=data.target, threshold=data.threshold
    )


def _splits_file(study: Study, data: Data, config: Config, folder: Path | None) -> Path | None:
    named = study.contents.splits
    if not config.supervised or data.protocol or not (data.splits or folder or named):
        return None
    if data.splits:
        return study.path.parent / data.splits
    if folder is None:
        if not isinstance(named, str):
            raise InputError("This study runs on given splits. Name their folder with --splits.")
        folder = study.path.parent / named
    path = folder / f"{data.title}.json"
    if not path.is_file():
        raise InputError(
            f"The folder {folder} has no {path.name}. Add it, leave the dataset out with "
            "--datasets, or give the dataset its own `folds`."
        )
    return path
