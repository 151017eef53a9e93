"""What a method is asked to fit, and what it reports on the way."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from pxgl_core.errors import InputError
from pxgl_core.models.cells import Cells
from pxgl_core.models.config import Config
from pxgl_core.models.model import Model
from pxgl_core.patterns.counted import Counted
from pxgl_core.training.metrics import class_weights, is_imbalanced

Meanwhile = Callable[[Callable[[], Any]], Callable[[], Any]]
"""Takes work that may start on an idle core, and gives back the call that fetches its result."""


def when_asked(work: Callable[[], Any]) -> Callable[[], Any]:
    return work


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
    meanwhile: Meanwhile = when_asked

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

    @cached_property
    def cells(self) -> Cells | None:
        """How the model and its controls count node attributes. The paper's forms do not."""
        config = self.config
        counts = (
            config.encoder == "counting" if config.method == "gnn" else config.kernel == "minmax"
        )
        return Cells.fit(self.counted.dataset, self.train) if counts else None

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
