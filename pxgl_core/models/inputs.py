"""From a census to the GNN's inputs, with a vocabulary chosen on the training graphs."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from pxgl_core.data.dataset import ranges
from pxgl_core.hashing import name_hashes
from pxgl_core.models.batch import Batch, make_batch
from pxgl_core.models.cells import Cells
from pxgl_core.models.config import Config
from pxgl_core.models.sample import largest, trusted_columns, visible_counts
from pxgl_core.patterns.census import positions_in
from pxgl_core.patterns.counted import Counted
from pxgl_core.patterns.occurrences import find_keyed
from pxgl_core.patterns.pattern import MOST_NODES
from pxgl_core.patterns.subgraphs import Subgraphs, examples, gather

MOST_LABELS = 4096


class PatternInput(NamedTuple):
    """One pattern in some graphs: z = weights · F(batch), plus the vectors that are looked up."""

    weights: sparse.csr_array  # [graphs, subgraphs]
    columns: np.ndarray  # per subgraph: its column in the census
    slots: np.ndarray  # per subgraph: its place in the vocabulary, or -1
    subgraphs: Subgraphs | None  # None for rooted subtrees, which are only looked up
    batch: Batch | None
    cell_weights: sparse.csr_array | None  # [graphs, cells]

    @property
    def all_weights(self) -> sparse.csr_array:
        """`[graphs, subgraphs + cells]`."""
        if self.cell_weights is None:
            return self.weights
        return sparse.hstack([self.weights, self.cell_weights], "csr")


@dataclass(frozen=True, eq=False)
class Vocabulary:
    config: Config
    keys: tuple[np.ndarray, ...]  # per pattern, ascending
    trust: tuple[np.ndarray, ...]  # per pattern and key
    node_labels: np.ndarray  # hashes, ascending
    edge_labels: np.ndarray
    attributes: int  # how many attributes the GCN reads itself
    cells: Cells | None

    @classmethod
    def fit(
        cls, counted: Counted, train: np.ndarray, config: Config, cells: Cells | None
    ) -> "Vocabulary":
        dataset, counting = counted.dataset, config.encoder == "counting"
        keys, trust = [], []
        for m, census in enumerate(counted.censuses):
            counts = visible_counts(counted, m, train, config)
            columns, factors = trusted_columns(census, counts, config.vocabulary)
            keys.append(census.keys[columns])
            trust.append(factors)
        seen = dataset.subset(train)
        return cls(
            config,
            tuple(keys),
            tuple(trust),
            _common_hashes(seen.node_labels, dataset.node_label_names),
            _common_hashes(seen.edge_labels, dataset.edge_label_names),
            0 if counting or dataset.node_label_names else dataset.attributes.shape[1],
            cells,
        )

    @property
    def feature_count(self) -> int:
        """Columns of X: node labels, attributes, then edge labels, degree and size."""
        structure = len(self.edge_labels) + 2 * (MOST_NODES + 1)
        counting = self.config.encoder == "counting"
        return len(self.node_labels) + self.attributes + counting * structure

    def inputs(
        self, counted: Counted, graphs: np.ndarray, *, in_place: bool = False
    ) -> list[PatternInput]:
        """Each distinct subgraph once or, `in_place`, one real occurrence of it per graph."""
        dataset, counting = counted.dataset, self.config.encoder == "counting"
        in_place = in_place or bool(self.attributes) or counted.label_noise is not None
        covered = [census.covered for census in counted.censuses]
        cell_counts = self.cells.counts(dataset, graphs, covered) if self.cells else None
        inputs = []
        for m, (pattern, census) in enumerate(zip(counted.patterns, counted.censuses, strict=True)):
            counts = visible_counts(counted, m, graphs, self.config)
            slots, known = np.full(len(census.keys), -1), census.columns_of(self.keys[m])
            slots[known[known >= 0]] = np.flatnonzero(known >= 0)
            rooted = pattern.family == "subtree"
            if counting or rooted:
                counts.data *= slots[counts.indices] >= 0
                counts.eliminate_zeros()
            lengths = np.diff(counts.indptr)
            if counting:
                values = np.log1p(counts.data) * self.trust[m][slots[counts.indices]]
            else:
                values = 1 / np.repeat(lengths, lengths)
            subgraphs: Subgraphs | None
            if in_place and not rooted:
                columns, places = counts.indices, np.arange(counts.nnz, dtype=np.int32)
                subgraphs = _occurrences(counted, m, graphs, counts)
            else:
                used = np.bincount(counts.indices, minlength=len(census.keys)) > 0
                columns = np.flatnonzero(used)
                places = (np.cumsum(used, dtype=np.int32) - 1).take(counts.indices)
                subgraphs = None if rooted else examples(dataset, census, columns)
            entries = values.astype(np.float32), places, counts.indptr
            inputs.append(
                PatternInput(
                    sparse.csr_array(entries, (len(graphs), len(columns))),
                    columns,
                    slots[columns],
                    subgraphs,
                    None if subgraphs is None else self.batch(counted, subgraphs),
                    _logarithms(cell_counts[m]) if cell_counts else None,
                )
            )
        return inputs

    def batch(self, counted: Counted, subgraphs: Subgraphs) -> Batch:
        """The GCN's input. An unknown label, and any label of a bare shape, is a row of zeros."""
        dataset, nodes, owners = counted.dataset, np.arange(len(subgraphs.nodes)), subgraphs.owners
        bare = subgraphs.bare[owners] & bool(dataset.node_label_names or dataset.edge_label_names)
        known = positions_in(self.node_labels, name_hashes(dataset.node_label_names))
        labels = np.where(bare, -1, known[dataset.node_labels[subgraphs.nodes]])
        attributes = dataset.attributes[subgraphs.nodes, : self.attributes]
        (rows, columns), first = np.nonzero(attributes), len(self.node_labels)
        entries = [_ones(nodes, labels, 0), (attributes[rows, columns], rows, first + columns)]
        if counted.label_noise is not None:
            noise = counted.label_noise[subgraphs.nodes].tocoo()
            read = ~bare[noise.row] & (known[noise.col] >= 0)
            entries.append((noise.data[read], noise.row[read], known[noise.col[read]]))
        if self.config.encoder == "counting":
            ends, first = subgraphs.edges.ravel(), first + self.attributes
            bonds = positions_in(self.edge_labels, name_hashes(dataset.edge_label_names))
            bonds = np.where(bare[ends], -1, bonds[np.repeat(subgraphs.edge_labels, 2)])
            degrees = first + len(self.edge_labels)
            entries += [
                _ones(ends, bonds, first),
                _ones(nodes, np.bincount(ends, minlength=len(nodes)), degrees),
                _ones(nodes, subgraphs.sizes[owners], degrees + MOST_NODES + 1),
            ]
        values, rows, columns = map(np.concatenate, zip(*entries, strict=True))
        features = sparse.csr_array((values, (rows, columns)), (len(nodes), self.feature_count))
        return make_batch(features, subgraphs.edges, subgraphs.sizes)


def _logarithms(counts: sparse.csr_array) -> sparse.csr_array:
    """`counts.log1p()` in single precision, and without sorting each row first."""
    values = np.log1p(counts.data).astype(np.float32)
    return sparse.csr_array((values, counts.indices, counts.indptr), counts.shape)


def _ones(rows: np.ndarray, codes: np.ndarray, first: int) -> tuple[np.ndarray, ...]:
    """The values, rows and columns of one-hot codes whose columns begin at `first`."""
    known = codes >= 0
    return np.ones(np.count_nonzero(known)), rows[known], first + codes[known]


def _common_hashes(labels: np.ndarray, names: tuple[str, ...]) -> np.ndarray:
    return np.sort(name_hashes(names)[largest(np.bincount(labels), MOST_LABELS)])


def _occurrences(
    counted: Counted, m: int, graphs: np.ndarray, counts: sparse.csr_array
) -> Subgraphs:
    """One occurrence for each entry of `counts`."""
    pattern, census = counted.patterns[m], counted.censuses[m]
    nodes = np.empty((counts.nnz, pattern.largest), np.int32)
    links = np.empty((counts.nnz, pattern.largest), np.uint16)
    lengths = np.diff(counts.indptr)
    for row in np.flatnonzero(lengths):
        entries = ranges(counts.indptr[[row]], lengths[[row]])
        found, *both = find_keyed(counted.dataset, graphs[row], pattern, counted.budget)
        keys, firsts = np.unique(np.concatenate(both), return_index=True)
        chosen = firsts[positions_in(keys, census.keys[counts.indices[entries]])] % len(found.nodes)
        nodes[entries], links[entries] = found.nodes[chosen], found.links[chosen]
    bare = census.is_shape[counts.indices]
    return gather(counted.dataset, np.repeat(graphs, lengths), nodes, links, bare)
