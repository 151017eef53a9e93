"""What a run does with changed graphs. They are counted afresh, and nothing is refitted."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from pxgl_core.errors import InputError
from pxgl_core.explain.perturbation import Perturbation, Perturbed, perturb
from pxgl_core.explain.shapley import shapley_values
from pxgl_core.patterns.counted import Counted
from pxgl_core.progress import Progress, silent
from pxgl_core.training.metrics import class_weights
from pxgl_core.training.trained import NEVER_HELD_OUT, Trained

SCALE_GRAPHS = 64  # training graphs whose spread is the unit of drift
STRENGTHS = (0.0, 0.05, 0.1, 0.2, 0.35, 0.5)


@dataclass(frozen=True, eq=False)
class Response:
    """Drift is the distance that an embedding moved, over the typical distance from the mean.

    Accuracy is balanced if the classes are not; without supervision it is the share of graphs
    that keep their cluster.
    """

    graphs: np.ndarray
    changed: Perturbed  # a row for each of `graphs`
    before: np.ndarray  # probabilities [graphs, outcomes]
    after: np.ndarray
    drifts: np.ndarray  # of g, per graph
    pattern_drifts: np.ndarray  # of each z: [patterns, graphs]
    accuracy_before: float
    accuracy: float
    shapley_before: np.ndarray  # per pattern
    shapley: np.ndarray

    @property
    def drift(self) -> float:
        return float(self.drifts.mean())

    @property
    def flipped(self) -> float:
        """The share of graphs whose prediction changed."""
        return float(np.mean(self.before.argmax(axis=1) != self.after.argmax(axis=1)))

    @property
    def rank_agreement(self) -> float:
        """Of the pairs of patterns with different Shapley values, the share that stay in order."""
        before, after = (np.sign(v[:, None] - v) for v in (self.shapley_before, self.shapley))
        return float(np.mean((before == after)[before != 0])) if before.any() else 1.0


class Reading(NamedTuple):
    probabilities: np.ndarray  # [graphs, outcomes]
    shapley: np.ndarray  # [patterns, graphs]
    points: np.ndarray  # g, then each z: [1 + patterns, graphs, dim]


class Probe:
    """Some of a run's graphs, read once as they are, to be compared with any changed copy."""

    def __init__(
        self,
        trained: Trained,
        graphs: Sequence[int] | np.ndarray | None = None,
        *,
        most: int | None = None,
    ) -> None:
        """By default the held-out graphs, or a fixed random sample of `most` of them."""
        if most is not None and most < 1:
            raise InputError(f"Use at least one graph, not {most}.")
        if graphs is None:
            held_out = np.flatnonzero(trained.holder != NEVER_HELD_OUT)
            graphs = np.sort(np.random.default_rng(0).permutation(held_out)[:most])
        self.trained, self.graphs = trained, np.asarray(graphs)
        self.folds = np.array([trained.fold_of(graph) for graph in self.graphs])
        self.truth = trained.assigned[self.graphs]
        self.original = self._read(trained.count(trained.dataset.subset(self.graphs)))
        self.scales = np.ones(self.original.points.shape[:2])
        for number in np.unique(self.folds):
            train = np.random.default_rng(0).permutation(trained.folds[number].split.train)
            points = self._points(number, trained.counted, train[:SCALE_GRAPHS])
            spread = np.sqrt(points.var(axis=1).sum(axis=1))
            self.scales[:, self.folds == number] = np.where(spread > 1e-6, spread, 1)[:, None]

    def respond(self, perturbation: Perturbation, seed: int = 0) -> Response:
        return self.compare(perturb(self.trained.dataset, self.graphs, perturbation, seed))

    def floor(self, seed: int = 1) -> Response:
        """The same graphs with other samples of their subgraphs: drift that means nothing."""
        return self.compare(Perturbed(self.trained.dataset.subset(self.graphs)), sample_seed=seed)

    def compare(self, changed: Perturbed, sample_seed: int = 0) -> Response:
        counted = self.trained.count(changed.dataset, sample_seed)
        before, after = self.original, self._read(replace(counted, label_noise=changed.label_noise))
        drifts = np.linalg.norm(after.points - before.points, axis=2) / self.scales
        classes = len(self.trained.outcomes)
        weights = class_weights(self.truth, classes, self.trained.imbalanced)[self.truth]
        hits = [reading.probabilities.argmax(axis=1) == self.truth for reading in (before, after)]
        return Response(
            self.graphs,
            changed,
            before.probabilities,
            after.probabilities,
            drifts[0],
            drifts[1:],
            accuracy_before=float(np.average(hits[0], weights=weights)),
            accuracy=float(np.average(hits[1], weights=weights)),
            shapley_before=np.average(before.shapley, axis=1, weights=weights),
            shapley=np.average(after.shapley, axis=1, weights=weights),
        )

    def curve(
        self,
        kind: str,
        strengths: Sequence[float] = STRENGTHS,
        *,
        draws: int = 3,
        progress: Progress = silent,
    ) -> pd.DataFrame:
        """A row per strength and draw, for one field of `Perturbation`."""
        rows = []
        for done, strength in enumerate(strengths):
            progress("Perturbing graphs", done / len(strengths))
            for draw in range(draws if strength else 1):
                response = self.respond(Perturbation(**{kind: strength}), draw)
                names = ("accuracy", "flipped", "drift", "rank_agreement")
                scores = {name: getattr(response, name) for name in names}
                rows.append({"strength": strength, "draw": draw} | scores)
        return pd.DataFrame(rows)

    def _points(self, fold: int, counted: Counted, graphs: np.ndarray) -> np.ndarray:
        encoder, readout = self.trained.model(fold)
        g, z = encoder.embed(counted, graphs, readout.weights)
        return np.concatenate([g[None], z])

    def _read(self, counted: Counted) -> Reading:
        config, count = self.trained.config, len(self.graphs)
        reading = Reading(
            np.zeros((count, len(self.trained.outcomes))),
            np.zeros((len(config.patterns), count)),
            np.zeros((1 + len(config.patterns), count, config.width)),
        )
        for number in np.unique(self.folds):
            rows = np.flatnonzero(self.folds == number)
            encoder, readout = self.trained.model(number)
            reading.points[:, rows] = points = self._points(number, counted, rows)
            # A GNN's parts are its z.
            parts = points[1:] if config.method == "gnn" else encoder.parts(counted, rows)
            reading.probabilities[rows] = readout.probabilities(parts)
            reading.shapley[:, rows] = shapley_values(readout, parts, self.truth[rows])
        return reading
