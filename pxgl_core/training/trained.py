"""A dataset with one model per fold. A graph belongs to the model that held it out."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from pxgl_core.data.dataset import Dataset
from pxgl_core.errors import InputError
from pxgl_core.models.config import Config
from pxgl_core.models.model import Encoder, Model
from pxgl_core.patterns.counted import Counted, count_patterns
from pxgl_core.training.fold import Fold
from pxgl_core.training.metrics import (
    class_weights,
    classification_scores,
    clustering_scores,
    is_imbalanced,
    summarise,
)

NEVER_HELD_OUT = -1


@dataclass(frozen=True, eq=False, repr=False)
class Trained:
    dataset: Dataset
    config: Config
    folds: tuple[Fold, ...]
    groups: np.ndarray  # equal for duplicate graphs
    _encoders: dict[int, Encoder] = field(default_factory=dict, init=False)

    @cached_property
    def counted(self) -> Counted:
        return count_patterns(self.dataset, self.config.patterns, budget=self.config.budget)

    def count(self, dataset: Dataset, seed: int = 0) -> Counted:
        """Count other graphs in the way this run counted its own."""
        config = self.config
        return count_patterns(
            dataset, config.patterns, budget=config.budget, seed=seed, cache=False
        )

    def model(self, fold: int) -> Model:
        if not 0 <= fold < len(self.folds):
            raise InputError(f"The run has folds 0 to {len(self.folds) - 1}, but no fold {fold}.")
        if fold not in self._encoders:
            arrays = self.folds[fold].encoder_arrays
            if self.config.method == "gnn":
                from pxgl_core.models.network import GnnEncoder

                self._encoders[fold] = GnnEncoder.from_arrays(arrays, self.config)
            else:
                from pxgl_core.models.ensemble_kernel import KernelEncoder

                self._encoders[fold] = KernelEncoder.from_arrays(arrays, self.config, self.counted)
        return Model(self._encoders[fold], self.folds[fold].readout)

    def voters(self) -> list[Model]:
        """The models that score a new graph: just one if each numbers its clusters its own way."""
        return [
            self.model(fold) for fold in range(len(self.folds) if self.config.supervised else 1)
        ]

    @property
    def outcomes(self) -> tuple[str, ...]:
        """The names of the classes, or of the clusters."""
        if self.config.supervised:
            return self.dataset.class_names
        return tuple(f"Cluster {n + 1}" for n in range(self.folds[0].probabilities.shape[1]))

    @cached_property
    def holder(self) -> np.ndarray:
        """For each graph, the first fold that held it out, or NEVER_HELD_OUT."""
        holder = np.full(len(self.dataset), NEVER_HELD_OUT)
        for number in reversed(range(len(self.folds))):
            holder[self.folds[number].split.test] = number
        return holder

    def fold_of(self, graph: int) -> int:
        """The fold that speaks for a graph: its holder, or else the first."""
        self.dataset.check_graph(graph)
        return max(int(self.holder[graph]), 0)

    @cached_property
    def probabilities(self) -> np.ndarray:
        """Each graph's held-out probabilities `[graphs, outcomes]`; NaN if it has none."""
        probabilities = np.full((len(self.dataset), len(self.outcomes)), np.nan)
        for fold in reversed(self.folds if self.config.supervised else self.folds[:1]):
            probabilities[fold.split.test] = fold.probabilities
        return probabilities

    @cached_property
    def assigned(self) -> np.ndarray:
        """Each graph's class or, without supervision, its cluster."""
        return self.dataset.targets if self.config.supervised else self.probabilities.argmax(axis=1)

    @cached_property
    def imbalanced(self) -> bool:
        return self.config.supervised and is_imbalanced(self.dataset.targets)

    def truth(self, fold: Fold) -> np.ndarray:
        """What a fold's held-out graphs are judged against: classes, or the fold's own clusters."""
        if self.config.supervised:
            return self.dataset.targets[fold.split.test]
        return fold.probabilities.argmax(axis=1)

    def truth_weights(self, fold: Fold) -> np.ndarray:
        """How much each of those graphs counts: equally, unless the classes are imbalanced."""
        weights = class_weights(self.dataset.targets, len(self.outcomes), self.imbalanced)
        return weights[self.truth(fold)]

    def scores(self, probabilities: list[np.ndarray]) -> dict[str, dict[str, float]]:
        """Mean and spread over folds, given probabilities for each fold's held-out graphs."""
        scores = []
        for fold, given in zip(self.folds, probabilities, strict=True):
            classes = self.dataset.targets[fold.split.test]
            if self.config.supervised:
                scores.append(classification_scores(given, classes))
            else:
                from pxgl_core.training.clustering import silhouette

                clusters = given.argmax(axis=1)
                tightness = silhouette(fold.readout.mixed(fold.parts), clusters)
                scores.append(clustering_scores(clusters, classes) | {"silhouette": tightness})
        return summarise(scores)

    @cached_property
    def metrics(self) -> dict[str, dict[str, float]]:
        return self.scores([fold.probabilities for fold in self.folds])

    @property
    def distinct_held_out(self) -> int:
        return len(np.unique(self.groups[self.holder != NEVER_HELD_OUT]))

    @property
    def leaked_duplicates(self) -> int:
        """How many held-out graphs have a duplicate that their model saw."""
        if not self.config.supervised:
            return 0
        return sum(
            int(np.isin(self.groups[test], self.groups[np.concatenate([train, validation])]).sum())
            for train, validation, test in (fold.split for fold in self.folds)
        )
