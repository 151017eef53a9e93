"""PXGL-GNN: one branch per pattern, each ending in z^(m) (Eq 8)."""

from collections.abc import Iterator
from dataclasses import asdict

import numpy as np
import torch
from torch import Tensor, nn

from pxgl_core.models.batch import Batch
from pxgl_core.models.cells import Cells
from pxgl_core.models.config import Config
from pxgl_core.models.gcn import Gcn, random_matrix
from pxgl_core.models.inputs import PatternInput, Vocabulary
from pxgl_core.models.model import Arrays, Embeddings, Pieces, ensemble, nested, under
from pxgl_core.models.sparse import Sparse
from pxgl_core.patterns.counted import Counted

# The GCN gives all subgraphs similar vectors at first, so their sum mostly measures graph size.
# Damping it lets the differences between subgraphs show.
GCN_GAIN = 0.3
CHUNK_GRAPHS = 1024


class Branch(nn.Module):
    centre: Tensor
    scale: Tensor
    usual: Tensor  # the mean weight of each known subgraph in a training graph
    usual_cells: Tensor

    def __init__(self, vocabulary: Vocabulary, m: int, random: torch.Generator) -> None:
        super().__init__()
        config, known = vocabulary.config, len(vocabulary.keys[m])
        counting, cells = config.encoder == "counting", len(vocabulary.cells or ())
        self.gcn = Gcn(vocabulary.feature_count, config.width, config.depth, counting, random)
        # What a subgraph means beyond what the GCN sees in it. Rooted subtrees have only this.
        self.looks_up = counting or config.patterns[m].family == "subtree"
        self.own = random_matrix(known * self.looks_up, config.width, 0.1, random)
        self.cell_vectors = random_matrix(cells, config.width, 0.1, random)
        self.register_buffer("centre", torch.zeros(config.width))
        self.register_buffer("scale", torch.ones(()))
        self.register_buffer("usual", torch.zeros(len(self.own)))
        self.register_buffer("usual_cells", torch.zeros(cells))

    def vectors(self, batch: Batch | None, slots: np.ndarray) -> Tensor:
        """F_m of each subgraph, then a vector per attribute cell: `[subgraphs + cells, width]`."""
        if not self.looks_up:
            return self.gcn(batch)
        own = self.own.index_select(0, torch.as_tensor(slots, device=self.own.device))
        vectors = own if batch is None else own.add(self.gcn(batch), alpha=GCN_GAIN)
        return torch.cat([vectors, self.cell_vectors]) if len(self.cell_vectors) else vectors

    def forward(self, given: PatternInput) -> Tensor:
        sums = Sparse(given.all_weights) @ self.vectors(given.batch, given.slots)
        return (sums - self.centre) / self.scale

    def remember_usual(self, given: PatternInput, train: int) -> None:
        """Note the mean weights of the first `train` graphs: what a graph is compared with."""
        shares = (np.arange(given.weights.shape[0]) < train) / train
        if self.looks_up:
            means = shares @ given.weights
            self.usual.copy_(torch.tensor(np.bincount(given.slots, means, len(self.usual))))
        if given.cell_weights is not None:
            self.usual_cells.copy_(torch.tensor(shares @ given.cell_weights))

    @torch.no_grad()
    def pieces(self, given: PatternInput) -> Iterator[Pieces]:
        """Each graph's subgraphs, weighted by how much more of them it has than is usual."""
        both = (self.vectors(given.batch, given.slots) / self.scale).numpy()
        vectors, cell_vectors = np.split(both, [len(given.slots)])
        usual = self.usual.numpy()[given.slots] if self.looks_up else np.zeros(len(vectors))
        weights = given.weights
        for graph in range(weights.shape[0]):
            entries = slice(*weights.indptr[graph : graph + 2])
            held, cells, excess = weights.indices[entries], np.zeros(0, int), np.zeros(0)
            if given.cell_weights is not None:
                row = given.cell_weights[[graph]]
                cells, excess = row.indices, row.data - self.usual_cells.numpy()[row.indices]
            values = (weights.data[entries] - usual[held])[:, None] * vectors[held]
            yield Pieces(given.columns[held], values, cells, excess[:, None] * cell_vectors[cells])


class GnnEncoder:
    def __init__(self, vocabulary: Vocabulary, random: torch.Generator) -> None:
        self.vocabulary, self.cells = vocabulary, vocabulary.cells
        self.branches = [Branch(vocabulary, m, random) for m in range(len(vocabulary.keys))]
        self.network = nn.ModuleList(self.branches)

    @torch.no_grad()
    def parts(self, counted: Counted, graphs: np.ndarray) -> np.ndarray:
        chunks = []
        for start in range(0, len(graphs), CHUNK_GRAPHS):
            inputs = self.vocabulary.inputs(counted, graphs[start : start + CHUNK_GRAPHS])
            chunks.append(torch.stack([f(x) for f, x in zip(self.branches, inputs, strict=True)]))
        return torch.cat(chunks, dim=1).numpy()

    def embed(self, counted: Counted, graphs: np.ndarray, weights: np.ndarray) -> Embeddings:
        z = self.parts(counted, graphs)
        return Embeddings(ensemble(z, weights), z)

    def pieces(self, counted: Counted, graphs: np.ndarray) -> Iterator[list[Pieces]]:
        inputs = self.vocabulary.inputs(counted, graphs)
        streams = [branch.pieces(x) for branch, x in zip(self.branches, inputs, strict=True)]
        return map(list, zip(*streams, strict=True))

    def arrays(self) -> Arrays:
        vocabulary = self.vocabulary
        state = {name: value.numpy() for name, value in self.network.state_dict().items()}
        return {
            **nested("network", state),
            **nested("cells", asdict(self.cells) if self.cells else {}),
            **{f"keys.{m}": keys for m, keys in enumerate(vocabulary.keys)},
            **{f"trust.{m}": trust for m, trust in enumerate(vocabulary.trust)},
            "node_labels": vocabulary.node_labels,
            "edge_labels": vocabulary.edge_labels,
            "attributes": np.array([vocabulary.attributes]),
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays, config: Config) -> "GnnEncoder":
        patterns = range(len(config.patterns))
        vocabulary = Vocabulary(
            config,
            tuple(arrays[f"keys.{m}"] for m in patterns),
            tuple(arrays[f"trust.{m}"] for m in patterns),
            arrays["node_labels"],
            arrays["edge_labels"],
            int(arrays["attributes"][0]),
            Cells.from_arrays(under("cells", arrays)),
        )
        encoder = cls(vocabulary, torch.Generator())
        state = {name: torch.tensor(value) for name, value in under("network", arrays).items()}
        encoder.network.load_state_dict(state)
        return encoder
