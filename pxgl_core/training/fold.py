"""One fold: a fitted model and what it says about the graphs it never saw."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from pxgl_core.models.config import Config
from pxgl_core.models.model import Arrays, Head, Readout, nested, under
from pxgl_core.patterns.counted import Counted
from pxgl_core.training.controls import Controls, Problem, fit_controls, retrace_clusters
from pxgl_core.training.splits import Split
from pxgl_core.training.task import Epoch, Fitted, Meanwhile, Task, when_asked


@dataclass(frozen=True, eq=False)
class Fold:
    split: Split
    readout: Readout
    encoder_arrays: Arrays
    parts: np.ndarray  # [patterns, held-out graphs, dim]
    controls: Controls
    history: np.ndarray  # [epochs, 2 + patterns]: loss, validation score, λ
    validation_score: float  # NaN if unsupervised

    @cached_property
    def probabilities(self) -> np.ndarray:
        return self.readout.probabilities(self.parts)

    def arrays(self) -> Arrays:
        layers = self.readout.head.layers
        return {
            **nested("split", self.split._asdict()),
            **nested("controls", self.controls._asdict()),
            **nested("encoder", self.encoder_arrays),
            **{f"matrix.{depth}": matrix for depth, (matrix, _) in enumerate(layers)},
            **{f"bias.{depth}": bias for depth, (_, bias) in enumerate(layers)},
            "weights": self.readout.weights,
            "resting": self.readout.resting,
            "parts": self.parts,
            "history": self.history,
            "validation_score": np.array([self.validation_score]),
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Fold":
        depths = range(len(under("bias", arrays)))
        head = Head(tuple((arrays[f"matrix.{depth}"], arrays[f"bias.{depth}"]) for depth in depths))
        return cls(
            Split(**under("split", arrays)),
            Readout(arrays["weights"], arrays["resting"], head),
            under("encoder", arrays),
            arrays["parts"],
            Controls(**under("controls", arrays)),
            arrays["history"],
            float(arrays["validation_score"][0]),
        )


def fold_seed(config: Config, number: int) -> int:
    return (config.seed * 1000 + number) % 2**32


def fit_fold(
    counted: Counted,
    config: Config,
    split: Split,
    number: int = 0,
    *,
    clusters: int | None = None,
    on_epoch: Callable[[Epoch], None] = lambda epoch: None,
    meanwhile: Meanwhile = when_asked,
) -> Fold:
    """Fit one model and its controls. `clusters` is read only without supervision."""
    fit: Callable[[Task], Fitted]
    if config.method == "gnn":
        from pxgl_core.training.fit_gnn import fit_gnn as fit
    else:
        from pxgl_core.training.fit_kernel import fit_kernel as fit

    history = []

    def record(epoch: Epoch) -> None:
        history.append([epoch.loss, epoch.validation, *epoch.weights])
        on_epoch(epoch)

    dataset, seed = counted.dataset, fold_seed(config, number)
    seen = np.concatenate([split.train, split.validation])
    classes = dataset.targets[seen if config.supervised else seen[:0]]
    outputs = len(dataset.class_names) if config.supervised else clusters
    task = Task(
        counted, config, split.train, split.validation, classes, outputs, seed, record, meanwhile
    )
    if config.supervised:
        problem = Problem(split, dataset.targets, len(dataset.class_names))
        fitted_controls = meanwhile(partial(fit_controls, counted, problem, task.cells))
    (encoder, readout), score = fit(task)
    parts = encoder.parts(counted, split.test)
    if config.supervised:
        controls = fitted_controls()
    else:
        controls = retrace_clusters(counted, readout.probabilities(parts), task.cells, seed)
    return Fold(
        split,
        readout,
        encoder.arrays(),
        parts,
        controls,
        np.array(history, float).reshape(-1, 2 + len(config.patterns)),
        np.nan if score is None else score,
    )
