"""From a raw edge list to a `Dataset`: the one place where graphs are made simple."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from pxgl_core.data.dataset import NO_CLASS, Dataset, Note, offsets

DEGREE_RANGE_STARTS = np.array([0, 1, 2, 3, 5, 9, 17, 33, 65, 129, 257])


@dataclass(frozen=True)
class Labels:
    """Positions in `names`, one per node, edge or graph."""

    codes: np.ndarray
    names: tuple[str, ...]


def build_dataset(
    name: str,
    node_counts: Sequence[int] | np.ndarray,
    edges: np.ndarray,
    *,
    node_labels: Labels | None = None,
    edge_labels: Labels | None = None,
    attributes: np.ndarray | None = None,
    attribute_names: Sequence[str] = (),
    classes: Labels | None = None,
    graph_names: Sequence[str] = (),
    smiles: Sequence[str] = (),
    notes: Sequence[Note] = (),
) -> Dataset:
    """Build graphs from `edges` `[edges, 2]`, whose nodes are numbered across the dataset.

    Direction, loops and repeated edges are dropped; of repeated edges' labels the first name in
    `edge_labels.names` stays. Nodes with neither labels nor attributes are labelled by degree.
    """
    node_offsets = offsets(node_counts)
    graphs, nodes = len(node_offsets) - 1, int(node_offsets[-1])
    edges = np.asarray(edges).reshape(-1, 2)
    codes = edge_labels.codes if edge_labels else np.zeros(len(edges), np.int32)
    edge_offsets, neighbours, arc_labels = _adjacency(node_offsets, edges, codes)
    if attributes is None:
        attributes = np.zeros((nodes, 0))
    width = attributes.shape[1]
    dataset = Dataset(
        name=name,
        node_offsets=node_offsets,
        edge_offsets=edge_offsets,
        neighbours=neighbours,
        node_labels=(node_labels.codes if node_labels else np.zeros(nodes)).astype(np.int32),
        edge_labels=arc_labels,
        attributes=np.ascontiguousarray(attributes, dtype=np.float32),
        targets=(classes.codes if classes else np.full(graphs, NO_CLASS)).astype(np.int32),
        node_label_names=node_labels.names if node_labels else (),
        edge_label_names=edge_labels.names if edge_labels else (),
        class_names=classes.names if classes else (),
        graph_names=tuple(graph_names) or tuple(f"Graph {graph}" for graph in range(graphs)),
        attribute_names=tuple(attribute_names) or tuple(f"attribute {i}" for i in range(width)),
        smiles=tuple(smiles),
        notes=tuple(notes),
    )
    if node_labels or width:
        return dataset
    told = Note("info", name, "The nodes have no features, so each is labelled by its degree.")
    return replace(with_degree_labels(dataset), notes=(*notes, told))


def with_degree_labels(dataset: Dataset) -> Dataset:
    """Label each node with the range that its degree falls in."""
    starts = DEGREE_RANGE_STARTS
    names = [
        f"deg {low}" if low == high else f"deg {low}–{high}"
        for low, high in zip(starts[:-1], starts[1:] - 1, strict=True)
    ]
    codes = np.searchsorted(starts, np.diff(dataset.edge_offsets), side="right") - 1
    return replace(
        dataset,
        node_labels=codes.astype(np.int32),
        node_label_names=(*names, f"deg {starts[-1]}+"),
        degree_labels=True,
    )


def with_edges(dataset: Dataset, edges: np.ndarray, labels: np.ndarray) -> Dataset:
    """The same nodes joined by other edges, given as `Dataset.edge_list` gives them."""
    edge_offsets, neighbours, arc_labels = _adjacency(dataset.node_offsets, edges, labels)
    changed = replace(
        dataset, edge_offsets=edge_offsets, neighbours=neighbours, edge_labels=arc_labels, smiles=()
    )
    return with_degree_labels(changed) if dataset.degree_labels else changed


def _adjacency(
    node_offsets: np.ndarray, edges: np.ndarray, labels: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Sorted, symmetric neighbour lists. One integer per arc makes this two plain sorts."""
    sizes = np.diff(node_offsets)
    graph_start = np.repeat(node_offsets[:-1], sizes).astype(np.int32)
    label_bits = int(labels.max(initial=0)).bit_length()
    node_bits = int(sizes.max(initial=0)).bit_length()

    def pack(sources: np.ndarray, ends: np.ndarray, codes: np.ndarray) -> np.ndarray:
        arcs = sources.astype(np.int64)
        arcs <<= node_bits
        arcs |= ends - graph_start[sources]
        arcs <<= label_bits
        arcs |= codes.astype(np.int32, copy=False)
        return arcs

    def unpack(arcs: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return (
            (arcs >> (label_bits + node_bits)).astype(np.int32),
            (arcs >> label_bits).astype(np.int32) & ((1 << node_bits) - 1),
            arcs.astype(np.int32) & ((1 << label_bits) - 1),
        )

    # Files list most edges both ways, so dropping repeats before mirroring halves the memory.
    first, second = edges[:, 0], edges[:, 1]
    arcs = pack(np.minimum(first, second), np.maximum(first, second), labels)[first != second]
    arcs.sort()
    fresh = np.ones(len(arcs), bool)
    fresh[1:] = (arcs[1:] ^ arcs[:-1]) >= 1 << label_bits
    arcs = arcs[fresh]
    sources, ends, labels = unpack(arcs)
    arcs = np.concatenate([arcs, pack(ends + graph_start[sources], sources, labels)])
    arcs.sort()
    sources, ends, labels = unpack(arcs)
    return offsets(np.bincount(sources, minlength=len(graph_start))), ends, labels
