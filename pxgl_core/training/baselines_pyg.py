"""PyTorch Geometric's GIN and GraphSAGE as graph classifiers."""

import copy
import math
import threading
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from torch_geometric.nn import GIN, GraphSAGE, global_add_pool

from pxgl_core.data.convert import to_pyg
from pxgl_core.data.dataset import Dataset, offsets, ranges
from pxgl_core.training.controls import Problem

NETWORKS = {"gin": (GIN, 5), "sage": (GraphSAGE, 3)}  # with their numbers of layers
WIDTH = 32
BATCH_GRAPHS = 128
EPOCHS = 100
LEARNING_RATE = 0.01

_seeding = threading.Lock()  # PyG draws first weights from the generator that all threads share


class Classifier(nn.Module):
    def __init__(self, kind: str, features: int, classes: int) -> None:
        super().__init__()
        network, layers = NETWORKS[kind]
        self.network = network(features, WIDTH, layers, norm="batch_norm", jk="cat")
        self.head = nn.Sequential(nn.Linear(WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, classes))

    def forward(
        self, x: Tensor, edge_index: Tensor, batch: Tensor | None = None, size: int | None = None
    ) -> Tensor:
        return self.head(global_add_pool(self.network(x, edge_index), batch, size))


class Batches:
    """Mini-batches cut from the flat arrays, which is quicker than collating `Data` objects."""

    def __init__(self, dataset: Dataset, train: np.ndarray) -> None:
        self.dataset = dataset
        x = torch.cat([graph.x for graph in to_pyg(dataset)])
        if width := dataset.attributes.shape[1]:
            seen = x[ranges(dataset.node_offsets[train], dataset.node_counts[train]), -width:]
            x[:, -width:] = (x[:, -width:] - seen.mean(dim=0)) / seen.std(dim=0).clamp(min=1e-6)
        self.x = x if x.shape[1] else torch.ones(len(x), 1)

    def __call__(self, graphs: np.ndarray) -> tuple[Tensor, Tensor, Tensor, int]:
        dataset = self.dataset
        sizes, arc_counts = dataset.node_counts[graphs], 2 * dataset.edge_counts[graphs]
        nodes = ranges(dataset.node_offsets[graphs], sizes)
        arcs = ranges(dataset.edge_offsets[dataset.node_offsets[graphs]], arc_counts)
        degrees = dataset.edge_offsets[nodes + 1] - dataset.edge_offsets[nodes]
        sources = dataset.neighbours[arcs] + np.repeat(offsets(sizes)[:-1], arc_counts)
        edge_index = np.stack([sources, np.repeat(np.arange(len(nodes)), degrees)])
        owners = np.repeat(np.arange(len(graphs)), sizes)
        return self.x[nodes], torch.from_numpy(edge_index), torch.from_numpy(owners), len(graphs)


def fit_network(
    kind: str,
    batches: Batches,
    problem: Problem,
    seed: int,
    epochs: int = EPOCHS,
    on_epoch: Callable[[float], None] = lambda fraction: None,
) -> Classifier:
    """Train for all the epochs, and keep the one with the best validation Brier score."""
    with _seeding, torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        model = Classifier(kind, batches.x.shape[1], problem.outcomes)
    optimiser = torch.optim.Adam(model.parameters(), LEARNING_RATE, fused=True)
    schedule = torch.optim.lr_scheduler.StepLR(optimiser, step_size=50, gamma=0.5)
    (train, validation, _), rng = problem.split, np.random.default_rng(seed)
    weights = torch.tensor(problem.weights, dtype=torch.float)
    least, kept = math.inf, copy.deepcopy(model.state_dict())
    for epoch in range(epochs):
        on_epoch(epoch / epochs)
        model.train()
        for graphs in _chunks(rng.permutation(train)):
            classes = torch.tensor(problem.classes[graphs], dtype=torch.long)
            optimiser.zero_grad()
            cross_entropy(model(*batches(graphs)), classes, weights).backward()
            optimiser.step()
        schedule.step()
        error = problem.validation_error(probabilities(model, batches, validation))
        if error < least:
            least, kept = error, copy.deepcopy(model.state_dict())
    model.load_state_dict(kept)
    return model.eval()


@torch.no_grad()
def probabilities(model: Classifier, batches: Batches, graphs: np.ndarray) -> np.ndarray:
    model.eval()
    return torch.cat([model(*batches(chunk)) for chunk in _chunks(graphs)]).softmax(dim=1).numpy()


def _chunks(graphs: np.ndarray) -> list[np.ndarray]:
    """Even batches, since batch normalisation fails on a tiny last one."""
    return np.array_split(graphs, math.ceil(len(graphs) / BATCH_GRAPHS))
