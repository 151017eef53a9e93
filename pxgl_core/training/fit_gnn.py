"""Fit PXGL-GNN (Eq 12). Each step sees all graphs, and encodes each distinct subgraph once."""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from pxgl_core.errors import InputError
from pxgl_core.models.adam import Adam
from pxgl_core.models.gcn import random_matrix
from pxgl_core.models.inputs import Vocabulary
from pxgl_core.models.losses import gaussian_kernel, kl_loss
from pxgl_core.models.model import Head, Model, Readout, ensemble
from pxgl_core.models.network import GnnEncoder
from pxgl_core.training.metrics import brier
from pxgl_core.training.task import Epoch, Fitted, Task

KL_BATCH = 512
BETA2 = 0.99
SELECTIVITY = 5  # in the mean over epochs, each counts as its validation error to the power -5
LEAST_GAIN = 1e-4  # in validation Brier score: less than this does not prolong the training


class Learner(nn.Module):
    """The branches of the patterns that occur, λ and the classifier, tied to one task's graphs."""

    def __init__(self, task: Task, vocabulary: Vocabulary | None = None) -> None:
        super().__init__()
        config = self.config = task.config
        self.random = torch.Generator().manual_seed(task.seed)
        self.present, self.train_count = task.present(), len(task.train)
        vocabulary = vocabulary or Vocabulary.fit(task.counted, task.train, config)
        self.encoder = GnnEncoder(vocabulary, self.random)
        self.network = self.encoder.network
        inputs = vocabulary.inputs(task.counted, task.graphs, device=config.device)
        self.active = [(self.encoder.branches[m], inputs[m]) for m in np.flatnonzero(self.present)]
        self.droppable = [
            torch.from_numpy(~task.counted.censuses[m].is_shape[inputs[m].columns, None])
            for m in np.flatnonzero(self.present)
        ]
        for branch, given in self.active:
            branch.remember_usual(given, self.train_count)
        self.logits = nn.Parameter(torch.zeros(len(self.active)))
        hidden = [2 * config.width] * (config.classifier_layers - 1)
        sizes = [config.width, *hidden, task.outputs or 0] if config.supervised else []
        self.matrices = nn.ParameterList(
            random_matrix(a, b, (3 * a) ** -0.5, self.random) for a, b in pairwise(sizes)
        )
        self.biases = nn.ParameterList(torch.zeros(size) for size in sizes[1:])
        self.to(config.device)

    def embed(self) -> tuple[Tensor, Tensor]:
        """Every z of the training graphs with dropout, and of all the task's graphs without."""
        noisy, clean = [], []
        for (branch, given), droppable in zip(self.active, self.droppable, strict=True):
            vectors, rate = branch.vectors(given), self.config.dropout
            with torch.set_grad_enabled(not rate):
                sums = branch.sums(given, vectors)
            if self.config.standardise:
                branch.centre, branch.scale = _moments(sums.detach()[: self.train_count])
            clean.append((sums.detach() - branch.centre) / branch.scale)
            if rate:
                # Shapes are never hidden: that would favour the families that repeat themselves.
                kept = (torch.rand(droppable.shape, generator=self.random) >= rate) / (1 - rate)
                sums = branch.sums(given, vectors * kept.where(droppable, 1).to(vectors.device))
            noisy.append(sums[: self.train_count])
        z = torch.stack(noisy)
        if self.config.standardise:
            centre, scale = _moments(z)
            z = (z - centre[:, None]) / scale[:, None, None]
        return z, torch.stack(clean)

    def mix(self, z: Tensor) -> Tensor:
        return torch.tensordot(self.logits.softmax(0), z, dims=1)

    def classify(self, g: Tensor) -> Tensor:
        for depth, (matrix, bias) in enumerate(zip(self.matrices, self.biases, strict=True)):
            g = torch.addmm(bias, g.relu() if depth else g, matrix)
        return g

    def weights(self) -> np.ndarray:
        weights = np.zeros(len(self.present))
        weights[self.present] = _numpy(self.logits.cpu().double().softmax(0))
        return weights

    def optimisers(self) -> list[Adam]:
        config, others = self.config, (p for p in self.parameters() if p is not self.logits)
        rate = config.learning_rate * config.weight_rate * (config.objective != "uniform")
        return [Adam(others, config.learning_rate, BETA2), Adam([self.logits], rate, BETA2)]


def _moments(sums: Tensor) -> tuple[Tensor, Tensor]:
    """The mean over graphs, and the root of the mean variance, kept away from zero."""
    centre = sums.mean(dim=-2)
    return centre, ((sums - centre.unsqueeze(-2)).square().mean(dim=(-2, -1)) + 1e-4).sqrt()


def _numpy(tensor: Tensor) -> np.ndarray:
    return tensor.detach().cpu().numpy().astype(np.float64)


def fit_gnn(task: Task, vocabulary: Vocabulary | None = None) -> Fitted:
    """Fits that share a seed and a `vocabulary` start from the same weights."""
    check_device(task.config.device)
    learner = Learner(task, vocabulary)
    score = None
    if task.config.supervised:
        score = _fit_classes(learner, task)
    else:
        _fit_structure(learner, task)
    z = np.zeros((len(learner.present), len(task.train), task.config.width))
    z[learner.present] = _numpy(learner.embed()[1][:, : len(task.train)])
    weights = learner.weights()
    if task.config.supervised:
        layers = zip(map(_numpy, learner.matrices), map(_numpy, learner.biases), strict=True)
        head = Head(tuple(layers))
    else:
        from pxgl_core.training.clustering import cluster_head

        head = cluster_head(ensemble(z, weights), task.outputs, task.seed)
    learner.cpu()
    return Fitted(Model(learner.encoder, Readout(weights, z.mean(axis=1), head)), score)


def check_device(device: str) -> None:
    try:
        torch.zeros(1, device=device).item()
    except (RuntimeError, AssertionError, ImportError) as error:
        raise InputError(f"The device {device!r} cannot be used ({error}). Use cpu.") from None


def _epochs(learner: Learner, task: Task) -> Iterator[tuple[float, Tensor]]:
    """Yield the loss and the clean z before each step, and after the last."""
    optimisers, count = learner.optimisers(), len(task.train)
    if task.config.supervised:
        classes = torch.tensor(task.classes[:count], dtype=torch.long, device=task.config.device)
        weights = torch.tensor(task.graph_weights[:count], dtype=torch.float, device=classes.device)
    for epoch in range(task.config.epochs + 1):
        z, clean = learner.embed()
        g = learner.mix(z)
        if task.config.supervised:
            loss = (weights * cross_entropy(learner.classify(g), classes, reduction="none")).mean()
        else:
            # Standardised z cannot shrink, which is what lets the data set the kernel's width.
            mended = task.config.standardise
            batches = torch.randperm(count, generator=learner.random).split(KL_BATCH)[:4]
            kernels = (gaussian_kernel(g[batch], None if mended else 1.0) for batch in batches)
            loss = torch.stack([kl_loss(kernel, fixed_target=mended) for kernel in kernels]).mean()
        if not math.isfinite(loss.item()):
            raise InputError(
                f"Training diverged at epoch {epoch}: the loss is no longer a number. "
                "Lower the learning rate."
            )
        yield loss.item(), clean
        if epoch < task.config.epochs:
            loss.backward()
            for optimiser in optimisers:
                optimiser.step()


def _fit_classes(learner: Learner, task: Task) -> float:
    """Train until validation stops improving, and return the accuracy there of the model kept.

    That is the epoch with the best validation Brier score or, with `average`, a mean over epochs
    that favours the good ones: a few validation graphs pick the single best one mostly by luck.
    """
    count = len(task.train)
    classes, weights = task.classes[count:], task.graph_weights[count:]

    def validate(z: Tensor) -> tuple[float, float]:
        with torch.no_grad():
            chances = _numpy(learner.classify(learner.mix(z[:, count:])).softmax(dim=1))
        scores = (brier(chances, classes), chances.argmax(axis=1) == classes)
        error, accuracy = np.average(scores, axis=1, weights=weights)
        return float(error), float(accuracy)

    current = [parameter.detach() for parameter in learner.parameters()]
    kept = [parameter.clone() for parameter in current]
    least, total, waited, mark = math.inf, -math.inf, 0, math.inf
    for loss, z in _epochs(learner, task):
        error, accuracy = validate(z)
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
    return validate(learner.embed()[1])[1]


def _fit_structure(learner: Learner, task: Task) -> None:
    for loss, _ in _epochs(learner, task):
        task.on_epoch(Epoch(loss, None, learner.weights().tolist()))
