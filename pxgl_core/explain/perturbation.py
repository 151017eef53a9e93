"""Random and hand-made changes to graphs."""

from collections.abc import Iterable, Mapping
from dataclasses import astuple, dataclass, fields, replace

import numpy as np
from scipy import sparse

from pxgl_core.data.build import with_edges
from pxgl_core.data.dataset import Dataset
from pxgl_core.errors import InputError

NOISY_LABELS = 32  # noise reaches a node's own label and this many of the commonest


@dataclass(frozen=True)
class Perturbation:
    """Strengths from 0 to 1. With one seed, a stronger change contains the weaker one."""

    drop_edges: float = 0.0  # the chance that an edge is removed
    add_edges: float = 0.0  # new edges, as a share of a graph's edges
    rewire_edges: float = 0.0  # the chance that an edge has one end moved
    feature_noise: float = 0.0  # standard deviation, on one-hot labels and standardised attributes
    change_labels: float = 0.0  # the chance that a node takes the label of a random node

    @classmethod
    def of(cls, strengths: Mapping[str, float]) -> "Perturbation":
        for name in strengths.keys() - set(KINDS):
            raise InputError(f"There is no perturbation {name!r}. Choose from {', '.join(KINDS)}.")
        return cls(**strengths)

    def __post_init__(self) -> None:
        for field, strength in zip(fields(self), astuple(self), strict=True):
            if not 0 <= strength <= 1:
                name = field.name.replace("_", "-")
                raise InputError(
                    f"The strength of {name} is a fraction from 0 to 1, not {strength}."
                )


KINDS = tuple(field.name for field in fields(Perturbation))


@dataclass(frozen=True, eq=False)
class Perturbed:
    dataset: Dataset
    # [nodes, labels]: the noisy one-hot labels, less the one-hot of their largest entry. That
    # entry is the label in `dataset`, since counting needs whole labels.
    label_noise: sparse.csr_array | None = None


def perturb(
    dataset: Dataset, graphs: np.ndarray, perturbation: Perturbation, seed: int = 0
) -> Perturbed:
    """Changed copies of `graphs`. New labels and the scale of noise come from all of `dataset`."""
    changed = dataset.subset(graphs)
    streams = np.random.default_rng(seed).spawn(len(KINDS))
    if perturbation.drop_edges or perturbation.add_edges or perturbation.rewire_edges:
        changed = _change_edges(changed, perturbation, streams)
    if perturbation.change_labels and len(changed.node_labels):
        hit = streams[3].random(len(changed.node_labels)) < perturbation.change_labels
        drawn = streams[3].choice(dataset.node_labels, len(hit))
        changed = replace(changed, node_labels=np.where(hit, drawn, changed.node_labels), smiles=())
    if not perturbation.feature_noise:
        return Perturbed(changed)
    return _add_noise(dataset, changed, perturbation.feature_noise, streams[4])


def _change_edges(
    dataset: Dataset, perturbation: Perturbation, streams: list[np.random.Generator]
) -> Dataset:
    edges, labels = dataset.edge_list()
    kept = streams[0].random(len(edges)) >= perturbation.drop_edges
    # Each edge may bring a new one with its label, so additions scale with the graph.
    added = streams[1].random(len(edges)) < perturbation.add_edges
    anywhere = _random_node(dataset, edges[:, 0], streams[1])
    new, free = _unused_edges(dataset, edges, anywhere, streams[1])
    moved = streams[2].random(len(edges)) < perturbation.rewire_edges
    pivots = edges[np.arange(len(edges)), streams[2].integers(2, size=len(edges))]
    swung, possible = _unused_edges(dataset, edges, pivots, streams[2])
    edges = np.where((moved & possible)[:, None], swung, edges)
    return with_edges(
        dataset,
        np.concatenate([edges[kept], new[added & free]]),
        np.concatenate([labels[kept], labels[added & free]]),
    )


def _random_node(dataset: Dataset, beside: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    graphs = dataset.graph_of_node[beside]
    return dataset.node_offsets[graphs] + rng.integers(dataset.node_counts[graphs])


def _unused_edges(
    dataset: Dataset, edges: np.ndarray, starts: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """An edge from each start to a node it is not joined to, and whether one was found."""
    span = len(dataset.node_labels)
    taken = np.append(edges[:, 0] * span + edges[:, 1], span * span)  # ascending
    ends, pending = starts.copy(), np.arange(len(starts))
    for _ in range(8):
        a = starts[pending]
        b = ends[pending] = _random_node(dataset, a, rng)
        codes = np.minimum(a, b) * span + np.maximum(a, b)
        pending = pending[(a == b) | (taken[np.searchsorted(taken, codes)] == codes)]
    return np.column_stack([starts, ends]), ~np.isin(np.arange(len(starts)), pending)


def _add_noise(
    source: Dataset, dataset: Dataset, strength: float, rng: np.random.Generator
) -> Perturbed:
    noise = strength * source.attributes.std(axis=0) * rng.normal(size=dataset.attributes.shape)
    dataset = replace(dataset, attributes=(dataset.attributes + noise).astype(np.float32))
    if not dataset.node_label_names:
        return Perturbed(dataset)
    frequency, own = np.bincount(source.node_labels), dataset.node_labels
    common = np.argsort(-frequency, kind="stable")[: min(NOISY_LABELS, np.count_nonzero(frequency))]
    labels = np.column_stack([own, np.tile(common, (len(own), 1))])
    values = strength * rng.normal(size=labels.shape)
    values[:, 1:][labels[:, 1:] == own[:, None]] = -np.inf
    values[:, 0] += 1
    nodes, winners = np.arange(len(own)), values.argmax(axis=1)
    values[nodes, winners] -= 1
    rows, places = np.nonzero(np.isfinite(values))
    return Perturbed(
        replace(dataset, node_labels=labels[nodes, winners].astype(np.int32), smiles=()),
        sparse.csr_array(
            (values[rows, places], (rows, labels[rows, places])),
            (len(own), len(dataset.node_label_names)),
        ),
    )


def edit(
    dataset: Dataset,
    graph: int,
    *,
    remove: Iterable[tuple[int, int]] = (),
    add: Iterable[tuple[int, int]] = (),
    relabel: Mapping[int, str] | None = None,
) -> Perturbed:
    """A what-if copy of one graph. New edges are single bonds, or take the commonest label."""
    alone, remove, add, relabel = dataset.subset([graph]), list(remove), list(add), relabel or {}
    size, names = len(alone.node_labels), dataset.edge_label_names
    for node in [*np.ravel(remove + add), *relabel]:
        if not 0 <= node < size:
            raise InputError(f"The graph has nodes 0 to {size - 1}, but no node {node}.")
    edges, labels = alone.edge_list()
    gone = {frozenset(edge) for edge in remove + add}
    kept = np.array([frozenset(edge) not in gone for edge in edges.tolist()], bool)
    usual = np.bincount(dataset.edge_labels[:100_000], minlength=1).argmax()
    new_labels = np.full(len(add), names.index("single") if "single" in names else usual)
    new = np.array(add, np.int64).reshape(-1, 2)
    if gone:
        alone = with_edges(
            alone, np.vstack([edges[kept], new]), np.append(labels[kept], new_labels)
        )
    node_labels = alone.node_labels.copy()
    for node, name in relabel.items():
        if name not in dataset.node_label_names:
            raise InputError(f"{dataset.name} has no node label {name!r}.")
        node_labels[node] = dataset.node_label_names.index(name)
    return Perturbed(replace(alone, node_labels=node_labels, smiles=()) if relabel else alone)
