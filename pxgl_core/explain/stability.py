"""Theorem 5.2 and Eq 13, illustrated by a few leave-one-out retrainings."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, cast

import numpy as np
from scipy.special import log_softmax

from pxgl_core.errors import InputError
from pxgl_core.explain import theorems
from pxgl_core.explain.theorems import rounded
from pxgl_core.models.config import Config
from pxgl_core.models.model import Model
from pxgl_core.patterns.counted import Counted
from pxgl_core.progress import Progress, silent
from pxgl_core.training.task import Task
from pxgl_core.training.trained import Trained

if TYPE_CHECKING:
    from torch import Tensor

    from pxgl_core.models.inputs import Vocabulary
    from pxgl_core.models.network import GnnEncoder

RETRAININGS = 3
DELTA = 0.05
MEASURED_GRAPHS = 200  # η is the worst case over this many training graphs


@dataclass(frozen=True)
class Stability:
    """Losses are cross-entropies in nats, on the run's first split."""

    graphs: int  # N
    left_out: tuple[int, ...]
    beta_w: float
    beta_delta_w: float
    gamma_c: float
    gamma_delta_c: float
    eta: float
    loss_change: float  # what η bounds: the most that a held-out graph's loss moved
    gap_bound: float  # Eq 13
    gap: float  # what Eq 13 bounds: mean held-out loss less mean training loss
    guessing_loss: float

    @property
    def vacuous(self) -> bool:
        return self.gap_bound > self.guessing_loss

    @property
    def verdict(self) -> str:
        if self.gap > self.gap_bound:
            return "The paper's bound on overfitting does not hold here."
        if self.vacuous:
            return "The paper's bound on overfitting is vacuous here: it rules nothing out."
        return "The paper's bound on overfitting holds here."

    @property
    def sentences(self) -> tuple[str, ...]:
        gap = (
            f"Eq 13 gives {rounded(self.gap_bound)} for the gap between held-out and training "
            f"loss, with c = 1 and δ = {DELTA}. The measured gap is {rounded(self.gap)}."
        )
        if self.vacuous:
            gap += f" The bound is vacuous: blind guessing loses only {self.guessing_loss:.2f}."
        return (
            f"This is an illustration, not a guarantee. A model like the run's, but with a linear "
            f"classifier, was trained on {self.graphs:,} graphs, then again without each of "
            f"{len(self.left_out)} of them.",
            f"Theorem 5.2 gives η = {rounded(self.eta)}. Leaving one graph out moved a held-out "
            f"graph's loss by at most {rounded(self.loss_change)}.",
            gap,
            "The theorem needs the worst case over all graphs, which a few retrainings can only "
            "underestimate. The paper gives no value for c, and describes a plain GCN.",
        )


def why_no_stability(config: Config) -> str:
    """Empty if Theorem 5.2 can be illustrated for a run with these settings."""
    if config.method != "gnn" or not config.supervised:
        return "Theorem 5.2 is about a GCN that learns classes. Choose a supervised GNN run."
    if all(pattern.family == "subtree" for pattern in config.patterns):
        return "Theorem 5.2 is about a GCN, which subtrees do not use. Add another pattern."
    return ""


def estimate_stability(
    trained: Trained, retrainings: int = RETRAININGS, progress: Progress = silent
) -> Stability:
    """All fits share a seed and a vocabulary, so their weights can be compared entry by entry."""
    from pxgl_core.training.fit_gnn import fit_gnn

    if reason := why_no_stability(trained.config):
        raise InputError(reason)
    config = trained.config.model_copy(update={"classifier_layers": 1, "device": "cpu"})
    counted, (train, validation, test) = trained.counted, trained.folds[0].split
    if not 1 <= retrainings < len(train):
        raise InputError(f"Ask for 1 to {len(train) - 1} retrainings, not {retrainings}.")
    order = np.random.default_rng(config.seed).permutation(train)

    def fit(done: int, graphs: np.ndarray, vocabulary: "Vocabulary | None" = None) -> Model:
        def report(_: object) -> None:
            progress(f"Training model {done + 1} of {retrainings + 1}", done / (retrainings + 1))

        classes = trained.dataset.targets[np.concatenate([graphs, validation])]
        outputs = len(trained.outcomes)
        task = Task(counted, config, graphs, validation, classes, outputs, config.seed, report)
        return fit_gnn(task, vocabulary).model

    full = fit(0, train)
    vocabulary, left_out = cast("GnnEncoder", full.encoder).vocabulary, order[:retrainings]
    others = [fit(n, train[train != graph], vocabulary) for n, graph in enumerate(left_out, 1)]
    layers = [_layers(model, full.readout.weights) for model in (full, *others)]
    classifiers = np.stack([model.readout.head.layers[0][0] for model in (full, *others)])
    changes = [a - b for other in layers[1:] for a, b in zip(other, layers[0], strict=True)]
    norms = {
        "beta_w": max((theorems.spectral_norm(w) for own in layers for w in own), default=0),
        "beta_delta_w": max(map(theorems.spectral_norm, changes), default=0),
        "gamma_c": float(np.linalg.norm(classifiers, 2, axis=(1, 2)).max()),
        "gamma_delta_c": float(np.linalg.norm(classifiers - classifiers[0], 2, (1, 2)).max()),
    }
    eta = max(
        theorems.theorem_5_2(
            theorems.Matrices.of(vocabulary, counted, graph), depth=config.depth, **norms
        )
        for graph in order[trained.dataset.node_counts[order] > 0][:MEASURED_GRAPHS]
    )
    held_out = np.stack([_losses(model, counted, test) for model in (full, *others)])
    return Stability(
        graphs=len(train),
        left_out=tuple(left_out.tolist()),
        eta=eta,
        loss_change=float(np.abs(held_out - held_out[0]).max()),
        gap_bound=theorems.equation_13(eta, len(train), DELTA),
        gap=float(held_out[0].mean() - _losses(full, counted, train).mean()),
        guessing_loss=math.log(len(trained.outcomes)),
        **norms,
    )


def _layers(model: Model, weights: np.ndarray) -> list["Tensor"]:
    return theorems.gcn_matrices(cast("GnnEncoder", model.encoder), weights)


def _losses(model: Model, counted: Counted, graphs: np.ndarray) -> np.ndarray:
    logits = model.readout.head(model.readout.mixed(model.encoder.parts(counted, graphs)))
    return -log_softmax(logits, axis=1)[np.arange(len(graphs)), counted.dataset.targets[graphs]]
