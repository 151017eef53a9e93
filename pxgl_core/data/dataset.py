"""A collection of simple undirected graphs in flat arrays."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from pxgl_core.errors import InputError

NO_CLASS = -1


@dataclass(frozen=True)
class Note:
    """One thing that a reader skipped, changed or noticed."""

    kind: Literal["skipped", "changed", "duplicate", "conflict", "info"]
    place: str
    reason: str


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Graphs as one adjacency list. Make one with `build_dataset`.

    Labels are positions in the matching tuple of names; where that tuple is empty they are all 0.
    """

    name: str
    node_offsets: np.ndarray  # int64 [graphs + 1], into the node arrays
    edge_offsets: np.ndarray  # int64 [nodes + 1], into `neighbours`
    neighbours: np.ndarray  # int32 [2 * edges], ascending, numbered within their graph
    node_labels: np.ndarray  # int32 [nodes]
    edge_labels: np.ndarray  # int32 [2 * edges]
    attributes: np.ndarray  # float32 [nodes, width]
    targets: np.ndarray  # int32 [graphs], NO_CLASS where unknown
    node_label_names: tuple[str, ...]
    edge_label_names: tuple[str, ...]
    class_names: tuple[str, ...]
    graph_names: tuple[str, ...]
    attribute_names: tuple[str, ...] = ()
    smiles: tuple[str, ...] = ()  # one per graph, atoms in node order; empty unless molecules
    degree_labels: bool = False  # the node labels are degree ranges, made for want of features
    notes: tuple[Note, ...] = ()
    target_column: str = ""  # what the classes measure, where a file names it
    label_columns: tuple[str, ...] = ()  # where the node and the edge labels were read from

    def __len__(self) -> int:
        return len(self.node_offsets) - 1

    def __repr__(self) -> str:
        return f"Dataset({self.name!r}, {len(self)} graphs, {len(self.class_names)} classes)"

    @cached_property
    def node_counts(self) -> np.ndarray:
        return np.diff(self.node_offsets)

    @cached_property
    def edge_counts(self) -> np.ndarray:
        return np.diff(self.edge_offsets[self.node_offsets]) // 2

    @cached_property
    def graph_of_node(self) -> np.ndarray:
        return np.repeat(np.arange(len(self)), self.node_counts)

    @property
    def class_sizes(self) -> dict[str, int]:
        known = self.targets[self.targets != NO_CLASS]
        sizes = np.bincount(known, minlength=len(self.class_names))
        return dict(zip(self.class_names, sizes.tolist(), strict=True))

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the graphs, their labels and attributes, but not of names or classes."""
        digest = hashlib.sha256(repr((self.node_label_names, self.edge_label_names)).encode())
        for array in (self.node_offsets, self.edge_offsets, self.neighbours):
            digest.update(np.ascontiguousarray(array).data)
        for array in (self.node_labels, self.edge_labels, self.attributes.ravel()):
            digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()[:32]

    def check_graph(self, graph: int) -> None:
        if not 0 <= graph < len(self):
            raise InputError(f"{self.name} has graphs 0 to {len(self) - 1}, but no graph {graph}.")

    def nodes_of(self, graph: int) -> slice:
        """Where one graph lies in the node arrays."""
        return slice(int(self.node_offsets[graph]), int(self.node_offsets[graph + 1]))

    def edge_list(self) -> tuple[np.ndarray, np.ndarray]:
        """Each edge once, as dataset-wide node numbers `[edges, 2]`, and its label."""
        degrees = np.diff(self.edge_offsets)
        sources = np.repeat(np.arange(len(degrees)), degrees)
        ends = self.neighbours + np.repeat(self.node_offsets[:-1], 2 * self.edge_counts)
        once = sources < ends
        return np.column_stack([sources[once], ends[once]]), self.edge_labels[once]

    def subset(self, graphs: Sequence[int] | np.ndarray) -> "Dataset":
        """The given graphs in the given order, with the same label names."""
        graphs = np.asarray(graphs, dtype=np.int64)
        nodes = ranges(self.node_offsets[graphs], self.node_counts[graphs])
        arcs = ranges(self.edge_offsets[self.node_offsets[graphs]], 2 * self.edge_counts[graphs])
        return replace(
            self,
            node_offsets=offsets(self.node_counts[graphs]),
            edge_offsets=offsets(self.edge_offsets[nodes + 1] - self.edge_offsets[nodes]),
            neighbours=self.neighbours[arcs],
            node_labels=self.node_labels[nodes],
            edge_labels=self.edge_labels[arcs],
            attributes=self.attributes[nodes],
            targets=self.targets[graphs],
            graph_names=tuple(self.graph_names[graph] for graph in graphs),
            smiles=tuple(self.smiles[graph] for graph in graphs) if self.smiles else (),
            notes=(),
        )


def offsets(lengths: Sequence[int] | np.ndarray) -> np.ndarray:
    """Where consecutive blocks of these lengths start, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(lengths)]).astype(np.int64)


def ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """`arange(start, start + length)` for each pair, joined."""
    bounds = offsets(lengths)
    return np.repeat(starts - bounds[:-1], lengths) + np.arange(bounds[-1])
