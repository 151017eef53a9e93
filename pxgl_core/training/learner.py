"""PXGL-GNN as it trains: all patterns and all of a task's graphs in a few large products."""

from functools import reduce
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from pxgl_core.models.adam import Adam
from pxgl_core.models.config import Config
from pxgl_core.models.gcn import random_matrix
from pxgl_core.models.inputs import Vocabulary
from pxgl_core.models.joint import Joint
from pxgl_core.models.mixture import Standardised, StandardisedMix, mixed, standardised, summed
from pxgl_core.models.network import GnnEncoder
from pxgl_core.models.sparse import Sparse, diagonal
from pxgl_core.training.task import Task

BETA2 = 0.99
# Numbers in the z of one block. Larger tensors are fetched anew from the system in every epoch.
BLOCK_NUMBERS = 1_500_000


class Block(NamedTuple):
    """Some patterns' weights on all subgraphs: `[patterns × graphs, subgraphs]`."""

    patterns: slice
    train: Sparse
    validation: Sparse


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
        self.labelled = np.flatnonzero(~np.hstack(is_shape))  # among the subgraphs
        self.subgraphs = np.flatnonzero(~np.hstack(is_cell))  # among the vectors
        self.blocks = _blocks(weights, count, config)
        self.logits = nn.Parameter(torch.zeros(len(self.active)))
        hidden = [2 * config.width] * (config.classifier_layers - 1)
        sizes = [config.width, *hidden, task.outputs or 0] if config.supervised else []
        self.matrices = nn.ParameterList(
            random_matrix(a, b, (3 * a) ** -0.5, self.random) for a, b in pairwise(sizes)
        )
        self.biases = nn.ParameterList(torch.zeros(size) for size in sizes[1:])
        self.vectors = Joint(self.active, inputs, config)
        self.to(config.device)

    def training_g(self, vectors: Tensor) -> Tensor:
        """g of the training graphs, with dropout."""
        if rate := self.config.dropout:
            # Shapes are never hidden: that would favour the families that repeat themselves.
            draws = torch.rand(len(self.subgraphs), generator=self.random).numpy()[self.labelled]
            factors = np.ones((len(vectors), 1), np.float32)
            factors[self.subgraphs[self.labelled], 0] = (draws >= rate) / (1 - rate)
            vectors = vectors * torch.from_numpy(factors).to(vectors.device)
        weights, terms = self.logits.softmax(0), []
        for block in self.blocks:
            shares = weights[block.patterns]
            if self.config.standardise:
                terms.append(StandardisedMix.apply(block.train, vectors, shares))
            else:
                terms.append(mixed(summed(block.train, vectors, len(shares)), shares))
        return reduce(torch.add, terms)

    @torch.no_grad()
    def validation_g(self, vectors: Tensor) -> Tensor:
        weights, terms = self.logits.softmax(0), []
        for block in self.blocks:
            _, centre, scale = self._standardised(block, vectors)
            centred = summed(block.validation, vectors, len(scale)) - centre
            terms.append(mixed(centred, weights[block.patterns] / scale))
        return reduce(torch.add, terms)

    @torch.no_grad()
    def settle(self) -> np.ndarray:
        """Hand the branches what they learned, and return the training graphs' z."""
        self.vectors.hand_back()
        vectors, found = self.vectors(), []
        for block in self.blocks:
            branches, measured = self.active[block.patterns], self._standardised(block, vectors)
            for branch, centred, centre, scale in zip(branches, *measured, strict=True):
                branch.centre.copy_(centre[0])
                branch.scale.copy_(scale)
                found.append(as_numpy(centred / scale))
        z = np.zeros((len(self.present), *found[0].shape))
        z[self.present] = found
        return z

    def _standardised(self, block: Block, vectors: Tensor) -> Standardised:
        sums = summed(block.train, vectors, len(self.active[block.patterns]))
        if self.config.standardise:
            return standardised(sums)
        return Standardised(sums, torch.zeros_like(sums[:, :1]), sums.new_ones(len(sums)))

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


def _blocks(weights: list[sparse.csr_array], train: int, config: Config) -> list[Block]:
    """Each pattern's `weights` has the training graphs first, and its own subgraphs as columns."""

    def stacked(patterns: slice, graphs: slice) -> Sparse:
        rows = [own[:0] for own in weights]  # the other patterns only keep their columns
        rows[patterns] = [own[graphs] for own in weights[patterns]]
        return Sparse(diagonal(rows), config.device)

    step = max(BLOCK_NUMBERS // (train * config.width), 1)
    groups = (slice(first, first + step) for first in range(0, len(weights), step))
    return [Block(m, stacked(m, slice(train)), stacked(m, slice(train, None))) for m in groups]


def as_numpy(tensor: Tensor) -> np.ndarray:
    return tensor.detach().cpu().numpy().astype(np.float64)
