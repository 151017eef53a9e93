"""What a method is asked to fit, and what it reports on the way."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pxgl_core.errors import InputError
from pxgl_core.models.config import Config
from pxgl_core.models.model import Model
from pxgl_core.patterns.counted import Counted
from pxgl_core.training.metrics import class_weights, is_imbalanced


class Epoch(NamedTuple):
    loss: float
    validation: float | None  # accuracy; balanced if the classes are not
    weights: list[float]


class Fitted(NamedTuple):
    model: Model
    validation: float | None  # of the model that was kept


@dataclass(frozen=True, eq=False)
class Task:
    """One fit. It reads the class of no graph outside `train` and `validation`."""

    counted: Counted
    config: Config
    train: np.ndarray
    validation: np.ndarray
    classes: np.ndarray  # of the training graphs, then the validation graphs; empty if unsupervised
    outputs: int | None  # classes or clusters; None lets the data suggest a number of clusters
    seed: int
    on_epoch: Callable[[Epoch], None]

    @property
    def graphs(self) -> np.ndarray:
        return np.concatenate([self.train, self.validation])

    @property
    def imbalanced(self) -> bool:
        """Decided on the dataset's class sizes, so that all folds and the scores agree."""
        return self.config.supervised and is_imbalanced(self.counted.dataset.targets)

    @property
    def graph_weights(self) -> np.ndarray:
        return class_weights(self.classes, self.outputs or 0, self.imbalanced)[self.classes]

    def present(self) -> np.ndarray:
        """Which patterns occur in a training graph. Only those get a weight."""
        present = np.array([census.totals[self.train].any() for census in self.counted.censuses])
        if not present.any():
            names = ", ".join(pattern.name for pattern in self.counted.patterns)
            raise InputError(
                f"None of the chosen patterns ({names}) occurs in the training graphs of "
                f"{self.counted.dataset.name}. Choose other patterns."
            )
        return present
