"""PXGL-GNN as it trains: all patterns and thousands of graphs in a few large products."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from pxgl_core.hashing import mix
from pxgl_core.models.adam import Adam
from pxgl_core.models.gcn import random_matrix
from pxgl_core.models.inputs import Vocabulary
from pxgl_core.models.joint import Joint
from pxgl_core.models.mixture import StandardisedMix, mixed, pooled_scale, summed
from pxgl_core.models.network import GnnEncoder
from pxgl_core.models.sparse import Sparse, diagonal
from pxgl_core.training.task import Task

BETA2 = 0.99
STEP_GRAPHS = 8192  # more would cost time, and add little to a gradient that dropout blurs


class TrainingBatch(NamedTuple):
    rows: np.ndarray  # places among the training graphs
    weights: Sparse  # [patterns × rows, subgraphs]


class Learner(nn.Module):
    """The branches of the patterns that occur, λ and the classifier, tied to one task's graphs."""

    def __init__(self, task: Task, vocabulary: Vocabulary | None = None) -> None:
        super().__init__()
        config = self.config = task.config
        self.random, self.present = torch.Generator().manual_seed(task.seed), task.present()
        vocabulary = vocabulary or Vocabulary.fit(task.counted, task.train, config, task.cells)
        self.encoder = GnnEncoder(vocabulary, self.random)
        inputs, count = vocabulary.inputs(task.counted, task.graphs), len(task.train)
        present = np.flatnonzero(self.present)
        self.active = [self.encoder.branches[m] for m in present]
        inputs = [inputs[m] for m in present]
        weights, is_shape, is_cell = [], [], []
        for m, branch, given in zip(present, self.active, inputs, strict=True):
            branch.remember_usual(given, count)
            weights.append(given.all_weights)
            is_shape.append(task.counted.censuses[m].is_shape[given.columns])
            is_cell.append(np.arange(weights[-1].shape[1]) >= len(given.columns))
        self.is_labelled = ~np.hstack(is_shape)  # per subgraph
        self.hideable = np.flatnonzero(~np.hstack(is_cell))[self.is_labelled]  # among the vectors

        def stacked(rows: np.ndarray | slice) -> Sparse:
            return Sparse(diagonal([own[rows] for own in weights]), config.device)

        self.batches = [TrainingBatch(rows, stacked(rows)) for rows in _dealt(task.train)]
        self.validation, self.train_count = stacked(slice(count, None)), count
        self.logits = nn.Parameter(torch.zeros(len(self.active)))
        hidden = [2 * config.width] * (config.classifier_layers - 1)
        sizes = [config.width, *hidden, task.outputs or 0] if config.supervised else []
        self.matrices = nn.ParameterList(
            random_matrix(a, b, (3 * a) ** -0.5, self.random) for a, b in pairwise(sizes)
        )
        self.biases = nn.ParameterList(torch.zeros(size) for size in sizes[1:])
        self.vectors = Joint(self.active, inputs, config)
        self.to(config.device)

    def training_g(self, vectors: Tensor, batch: TrainingBatch) -> Tensor:
        """g of some training graphs, with dropout."""
        if rate := self.config.dropout:
            # Shapes are never hidden: that would favour the families that repeat themselves.
            draws = torch.rand(len(self.is_labelled), generator=self.random).numpy()
            factors = np.ones(len(vectors), np.float32)
            factors[self.hideable] = (draws[self.is_labelled] >= rate) * np.float32(1 / (1 - rate))
            vectors = vectors * torch.from_numpy(factors[:, None]).to(vectors.device)
        if self.config.standardise:
            return StandardisedMix.apply(batch.weights, vectors, self.logits.softmax(0))
        return mixed(summed(batch.weights, vectors, len(self.active)), self.logits.softmax(0))

    @torch.no_grad()
    def validation_g(self, vectors: Tensor) -> Tensor:
        centre, scale = self._scale(vectors)
        centred = summed(self.validation, vectors, len(scale)) - centre
        return mixed(centred, self.logits.softmax(0) / scale)

    @torch.no_grad()
    def settle(self) -> np.ndarray:
        """Hand the branches what they learned, and return the training graphs' z."""
        self.vectors.hand_back()
        vectors = self.vectors()
        centre, scale = self._scale(vectors)
        for m, branch in enumerate(self.active):
            branch.centre.copy_(centre[m, 0])
            branch.scale.copy_(scale[m])
        z = np.zeros((len(self.present), self.train_count, self.config.width))
        for rows, weights in self.batches:
            centred = summed(weights, vectors, len(scale)) - centre
            z[np.ix_(self.present, rows)] = as_numpy(centred / scale[:, None, None])
        return z

    def _scale(self, vectors: Tensor) -> tuple[Tensor, Tensor]:
        """Each pattern's centre and scale over all training graphs."""
        patterns = len(self.active)
        if not self.config.standardise:
            return vectors.new_zeros(patterns, 1, 1), vectors.new_ones(patterns)
        sums = (summed(batch.weights, vectors, patterns) for batch in self.batches)
        return pooled_scale(sums, self.train_count)

    def classify(self, g: Tensor) -> Tensor:
        for depth, (matrix, bias) in enumerate(zip(self.matrices, self.biases, strict=True)):
            g = torch.addmm(bias, g.relu() if depth else g, matrix)
        return g

    def weights(self) -> np.ndarray:
        weights = np.zeros(len(self.present))
        weights[self.present] = as_numpy(self.logits.cpu().double().softmax(0))
        return weights

    def optimisers(self) -> list[Adam]:
        config, others = self.config, (p for p in self.parameters() if p is not self.logits)
        rate = config.learning_rate * config.weight_rate * (config.objective != "uniform")
        return [Adam(others, config.learning_rate, BETA2), Adam([self.logits], rate, BETA2)]


def _dealt(train: np.ndarray) -> list[np.ndarray]:
    """Batches by a hash of each graph's number, so that leaving one graph out moves no other."""
    count = math.ceil(len(train) / STEP_GRAPHS)
    lots = mix(train.astype(np.uint64)) % count
    return [np.flatnonzero(lots == lot) for lot in np.unique(lots)]


def as_numpy(tensor: Tensor) -> np.ndarray:
    return tensor.detach().cpu().numpy().astype(np.float64)
