"""Fit PXGL-GNN (Eq 12). Each step encodes each distinct subgraph once."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from pxgl_core.errors import InputError
from pxgl_core.models.inputs import Vocabulary
from pxgl_core.models.losses import gaussian_kernel, kl_loss
from pxgl_core.models.model import Head, Model, Readout, ensemble
from pxgl_core.training.learner import Learner, as_numpy
from pxgl_core.training.metrics import brier
from pxgl_core.training.task import Epoch, Fitted, Task

KL_BATCH = 512
SELECTIVITY = 5  # in the mean over epochs, each counts as its validation error to the power -5
LEAST_GAIN = 1e-4  # in validation Brier score: less than this does not prolong the training

Checked = TypeVar("Checked")


def fit_gnn(task: Task, vocabulary: Vocabulary | None = None) -> Fitted:
    """Fits that share a seed and a `vocabulary` start from the same weights."""
    check_device(task.config.device)
    learner = Learner(task, vocabulary)
    score = None
    if task.config.supervised:
        score = _fit_classes(learner, task)
    else:
        _fit_structure(learner, task)
    z, weights = learner.settle(), learner.weights()
    if task.config.supervised:
        layers = zip(map(as_numpy, learner.matrices), map(as_numpy, learner.biases), strict=True)
        head = Head(tuple(layers))
    else:
        from pxgl_core.training.clustering import cluster_head

        head = cluster_head(ensemble(z, weights), task.outputs, task.seed)
    return Fitted(Model(learner.encoder, Readout(weights, z.mean(axis=1), head)), score)


def check_device(device: str) -> None:
    try:
        torch.zeros(1, device=device).item()
    except (RuntimeError, AssertionError, ImportError) as error:
        raise InputError(f"The device {device!r} cannot be used ({error}). Use cpu.") from None


def _epochs(
    learner: Learner, task: Task, check: Callable[[Tensor], Checked]
) -> Iterator[tuple[float, Checked]]:
    """Yield the loss and a `check` of the subgraphs' vectors before each step, and at the end."""
    optimisers, count = learner.optimisers(), len(task.train)
    if task.config.supervised:
        classes = torch.tensor(task.classes[:count], dtype=torch.long, device=task.config.device)
        weights = torch.tensor(task.graph_weights[:count], dtype=torch.float, device=classes.device)
    for epoch, batch in zip(range(task.config.epochs + 1), cycle(learner.batches)):
        vectors = learner.vectors()
        checked = task.meanwhile(partial(check, vectors.detach()))
        g = learner.training_g(vectors, batch)
        if task.config.supervised:
            losses = cross_entropy(learner.classify(g), classes[batch.rows], reduction="none")
            loss = (weights[batch.rows] * losses).mean()
        else:
            # Standardised z cannot shrink, which is what lets the data set the kernel's width.
            mended = task.config.standardise
            groups = torch.randperm(len(g), generator=learner.random).split(KL_BATCH)[:4]
            kernels = (gaussian_kernel(g[group], None if mended else 1.0) for group in groups)
            loss = torch.stack([kl_loss(kernel, fixed_target=mended) for kernel in kernels]).mean()
        if not math.isfinite(loss.item()):
            raise InputError(
                f"Training diverged at epoch {epoch}: the loss is no longer a number. "
                "Lower the learning rate."
            )
        loss.backward()
        yield loss.item(), checked()
        if epoch < task.config.epochs:
            for optimiser in optimisers:
                optimiser.step()


def _fit_classes(learner: Learner, task: Task) -> float:
    """Train until validation stops improving, and return the accuracy there of the model kept.

    That is the epoch with the best validation Brier score or, with `average`, a mean over epochs
    that favours the good ones: a few validation graphs pick the single best one mostly by luck.
    """
    count = len(task.train)
    classes, weights = task.classes[count:], task.graph_weights[count:]

    def validate(vectors: Tensor) -> tuple[float, float]:
        with torch.no_grad():
            chances = as_numpy(learner.classify(learner.validation_g(vectors)).softmax(dim=1))
        error, right = brier(chances, classes), chances.argmax(axis=1) == classes
        return float(error @ weights / weights.sum()), float(weights[right].sum() / weights.sum())

    current = [parameter.detach() for parameter in learner.parameters()]
    kept = [parameter.clone() for parameter in current]
    least, total, waited, mark = math.inf, -math.inf, 0, math.inf
    for loss, (error, accuracy) in _epochs(learner, task, validate):
        task.on_epoch(Epoch(loss, accuracy, learner.weights().tolist()))
        share, least = float(error < least), min(least, error)
        if task.config.average:
            merit = -SELECTIVITY * math.log(error + 1e-6)
            total = np.logaddexp(total, merit)
            share = math.exp(merit - total)
        for mean, parameter in zip(kept, current, strict=True):
            mean.lerp_(parameter, share)
        mark, waited = (error, 0) if error < mark - LEAST_GAIN else (mark, waited + 1)
        if waited >= task.config.patience:
            break
    for mean, parameter in zip(kept, current, strict=True):
        parameter.copy_(mean)
    return validate(learner.vectors())[1]


def _fit_structure(learner: Learner, task: Task) -> None:
    for loss, _ in _epochs(learner, task, lambda vectors: None):
        task.on_epoch(Epoch(loss, None, learner.weights().tolist()))
