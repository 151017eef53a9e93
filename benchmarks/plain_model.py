"""The paper's PXGL-GNN in ordinary PyG: a GCN per pattern, over mini-batches of samples."""

import copy

import networkx as nx
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from torch_geometric.data import Batch, Data
from torch_geometric.nn import GCN, MLP, global_add_pool

from pxgl_core.data.convert import to_pyg
from pxgl_core.data.dataset import Dataset
from pxgl_core.training.splits import Split

WIDTH = 32
LAYERS = 5
BATCH_GRAPHS = 128


def pack(dataset: Dataset, samples: list[list[list[nx.Graph]]]) -> list[list[Data]]:
    """Each graph's sample of each pattern as one `Data`, made once so that batching is cheap."""
    return [
        [_union(graph.x, subgraphs) for subgraphs in by_pattern]
        for graph, by_pattern in zip(to_pyg(dataset), samples, strict=True)
    ]


def _union(x: Tensor, subgraphs: list[nx.Graph]) -> Data:
    """`share` turns a sum over nodes into the mean over subgraphs of their mean pooling."""
    nodes: list[int] = []
    arcs, shares = [], []
    for subgraph in subgraphs:
        place = {node: len(nodes) + n for n, node in enumerate(subgraph)}
        nodes += place
        arcs += [(place[a], place[b]) for a in subgraph for b in subgraph[a]]
        shares += [1 / (len(subgraph) * len(subgraphs))] * len(subgraph)
    edge_index = torch.tensor(arcs, dtype=torch.long).reshape(-1, 2).T
    return Data(x=x[nodes], edge_index=edge_index, share=torch.tensor(shares))


class PlainModel(nn.Module):
    def __init__(self, patterns: int, features: int, classes: int) -> None:
        super().__init__()
        self.gcns = nn.ModuleList(GCN(features, WIDTH, LAYERS) for _ in range(patterns))
        self.logits = nn.Parameter(torch.zeros(patterns))
        self.classifier = MLP([WIDTH, WIDTH, WIDTH, classes], norm=None)

    def forward(self, graphs: list[list[Data]]) -> Tensor:
        g = torch.zeros(len(graphs), WIDTH)
        by_pattern = zip(*graphs, strict=True)
        for gcn, weight, samples in zip(self.gcns, self.logits.softmax(0), by_pattern, strict=True):
            batch = Batch.from_data_list(list(samples))
            if batch.num_nodes:
                states = gcn(batch.x, batch.edge_index) * batch.share[:, None]
                g = g + weight * global_add_pool(states, batch.batch, len(graphs))
        return self.classifier(g)


def fit_plain(packed: list[list[Data]], targets: np.ndarray, split: Split, epochs: int) -> float:
    """Test accuracy at the epoch with the best validation accuracy."""
    torch.manual_seed(0)
    classes, rng = torch.tensor(targets, dtype=torch.long), np.random.default_rng(0)
    model = PlainModel(len(packed[0]), packed[0][0].x.shape[1], int(targets.max()) + 1)
    optimiser = torch.optim.Adam(model.parameters(), 0.01)

    def batches(graphs: np.ndarray) -> list[np.ndarray]:
        return np.split(graphs, range(BATCH_GRAPHS, len(graphs), BATCH_GRAPHS))

    @torch.no_grad()
    def accuracy(graphs: np.ndarray) -> float:
        logits = torch.cat([model([packed[g] for g in batch]) for batch in batches(graphs)])
        return float((logits.argmax(dim=1) == classes[graphs]).float().mean())

    best, kept = -1.0, model.state_dict()
    for _ in range(epochs):
        for batch in batches(rng.permutation(split.train)):
            optimiser.zero_grad()
            cross_entropy(model([packed[g] for g in batch]), classes[batch]).backward()
            optimiser.step()
        if (score := accuracy(split.validation)) > best:
            best, kept = score, copy.deepcopy(model.state_dict())
    model.load_state_dict(kept)
    return accuracy(split.test)
