"""A run as its user sees it. The dashboard, the command line and Python all go through this."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pxgl_core.data.loading import load
from pxgl_core.errors import InputError
from pxgl_core.explain.attribution import Explanation, explain_graphs
from pxgl_core.explain.bounds import DriftBounds, drift_bounds
from pxgl_core.explain.contrast import distinctive_subgraphs
from pxgl_core.explain.faithfulness import faithfulness
from pxgl_core.explain.finding import finding
from pxgl_core.explain.importance import Evidence, weigh_evidence
from pxgl_core.explain.perturbation import Perturbation
from pxgl_core.explain.prediction import Predictions, predict
from pxgl_core.explain.projections import Spaces, embed_fold, separation, space_names
from pxgl_core.explain.robustness import Probe, Response
from pxgl_core.explain.stability import RETRAININGS, Stability
from pxgl_core.progress import Progress, silent
from pxgl_core.runs import extras, files
from pxgl_core.runs.exchange import SUFFIX, export_run, import_run
from pxgl_core.runs.store import StoredRun, find_run
from pxgl_core.training.trained import NEVER_HELD_OUT, Trained


@dataclass(frozen=True, eq=False, repr=False)
class Run(Trained):
    """The folds that had finished when it was opened."""

    stored: StoredRun
    _spaces: dict[int, Spaces] = field(default_factory=dict, init=False)

    def __repr__(self) -> str:
        return f"Run({self.id!r}): {' '.join(self.finding)}"

    @property
    def id(self) -> str:
        return self.stored.id

    @cached_property
    def evidence(self) -> Evidence:
        """Kept with the run, since it takes seconds on tens of thousands of graphs."""
        path = self.stored.folder / f"cache-evidence-{len(self.folds)}-{version('pxgl')}"
        with suppress(ValueError, TypeError, LookupError):
            return Evidence(*(pd.DataFrame.from_dict(t, "tight") for t in files.read_json(path)))
        evidence = weigh_evidence(self)
        with suppress(OSError):
            files.write_json(path, [table.to_dict("tight") for table in vars(evidence).values()])
        return evidence

    @property
    def importance(self) -> pd.DataFrame:
        """A row per pattern: λ, Shapley value, intervals and verdict. See `Evidence`."""
        return self.evidence.table

    @cached_property
    def finding(self) -> list[str]:
        """What the run found, in plain sentences with the headline first."""
        return finding(self, self.evidence)

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """A row per graph, predicted by the model that held it out; empty if none did."""
        held_out, classes = self.holder != NEVER_HELD_OUT, (*self.dataset.class_names, "")
        best = np.nan_to_num(self.probabilities).argmax(axis=1)
        return pd.DataFrame(
            {
                "name": self.dataset.graph_names,
                "class": np.array(classes, object)[self.dataset.targets],
                "prediction": np.where(held_out, np.array(self.outcomes, object)[best], ""),
                "probability": self.probabilities[np.arange(len(best)), best],
                "fold": self.holder,
            }
        ).rename_axis("graph")

    def explain(self, graph: int, toward: str | None = None) -> Explanation:
        """The subgraphs behind one prediction, or their push `toward` another outcome."""
        models = [self.model(self.fold_of(graph))]
        target = None if toward is None else self._outcome(toward)
        explanation = next(explain_graphs(models, self.counted, [graph], self.outcomes, target))
        return replace(explanation, held_out=bool(self.holder[graph] != NEVER_HELD_OUT))

    def faithfulness(self, graph: int) -> pd.DataFrame:
        """What the prediction does when its top subgraphs are cut out, against random ones."""
        return faithfulness(self.explain(graph))

    def distinctive(self, group: str | Sequence[int] | np.ndarray, **options: Any) -> pd.DataFrame:
        """The subgraphs that set apart a class or cluster (by name), or any list of graphs."""
        options["duplicates"] = self.groups
        if not isinstance(group, str):
            return distinctive_subgraphs(self.counted, group, **options)
        members = np.flatnonzero(self.assigned == self._outcome(group))
        known = np.flatnonzero(self.assigned >= 0)
        return distinctive_subgraphs(self.counted, members, known, **options)

    def perturb(self, *, seed: int = 0, most: int | None = None, **strengths: float) -> Response:
        """Change the held-out graphs, or `most` of them. See `Perturbation` for the strengths."""
        perturbation = Perturbation.of(strengths)
        return Probe(self, most=most).respond(perturbation, seed)

    def bounds(self, graph: int, *, seed: int = 0, **strengths: float) -> DriftBounds:
        """Change one graph, and set the drift of g beside the bounds on it."""
        return drift_bounds(self, graph, Perturbation.of(strengths), seed)

    def stability(self, retrainings: int = RETRAININGS, progress: Progress = silent) -> Stability:
        """Theorem 5.2 and Eq 13, illustrated by leave-one-out retrainings."""
        return extras.compute_stability(self, retrainings, progress)

    def baselines(self, only: extras.Names = None, progress: Progress = silent) -> pd.DataFrame:
        """A row for this run, then one for each baseline on the same splits."""
        return extras.compute_baselines(self, only, progress)

    def predict(self, data: Any, **options: Any) -> Predictions:
        """Score new graphs, given in any form that `load` takes."""
        return predict(self, load(data, unlabelled=True, like=self.dataset, **options))

    def embeddings(self, fold: int = 0) -> Spaces:
        """g and each z under one fold's model."""
        if fold not in self._spaces:
            path = self.stored.folder / f"cache-{fold}-embeddings"
            try:
                arrays = files.read_arrays(path)
                spaces = Spaces(space_names(self, fold), **arrays)
            except InputError:
                spaces = embed_fold(self, fold)
                with suppress(OSError):
                    files.write_arrays(
                        path, {k: v for k, v in vars(spaces).items() if k != "names"}
                    )
            self._spaces[fold] = spaces
        return self._spaces[fold]

    def separation(self, fold: int = 0) -> dict[str, float]:
        """How well g and each z part the held-out graphs by class or, without any, by cluster."""
        spaces = self.embeddings(fold)
        groups = self.dataset.targets if self.dataset.class_names else self.assigned
        classes = groups[spaces.graphs[spaces.held_out]]
        return {name: separation(spaces[name][spaces.held_out], classes) for name in spaces.names}

    def export(self, path: str | Path) -> Path:
        return export_run(self.stored, path)

    def _outcome(self, name: str) -> int:
        if name not in self.outcomes:
            raise InputError(f"The run has no class {name!r}. Choose from {list(self.outcomes)}.")
        return self.outcomes.index(name)


def open_run(run: str | Path | StoredRun) -> Run:
    """Open a run by its id, or from an exported file, which is then imported."""
    if isinstance(run, StoredRun):
        stored = run
    elif isinstance(run, Path) or run.endswith(SUFFIX) or Path(run).is_file():
        stored = import_run(run)
    else:
        stored = find_run(run)
    plan, status = stored.plan(), stored.status()
    done = len(plan.splits) if status.state == "done" else stored.folds_done()
    if not done:
        reason = status.error or f"It is {status.state}."
        raise InputError(f"The run {stored.id} has no finished fold yet. {reason}")
    folds = tuple(stored.fold(number) for number in range(done))
    return Run(plan.dataset, plan.config, folds, plan.groups, stored)
