"""Graphs with named columns on their nodes and edges, and which of those become features."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from math import comb

import numpy as np

from pxgl_core.data import columns, limits
from pxgl_core.data.build import Labels, build_dataset
from pxgl_core.data.columns import choose_column, find_column, named_column, plain, quoted
from pxgl_core.data.dataset import Note, offsets
from pxgl_core.data.labels import encode
from pxgl_core.data.numbers import is_counting, is_numeric, read_numbers
from pxgl_core.data.options import ImportOptions
from pxgl_core.data.source import Columns, Kind, Reading, Source
from pxgl_core.errors import InputError

UNKNOWN = "unknown"
CHANCE_PAIRS = 40  # so few pairs of nodes may all differ in their type by chance


@dataclass(frozen=True)
class Network:
    """Graphs as a reader found them. Nodes are numbered across all graphs."""

    name: str
    place: str
    graph_names: Sequence[str]
    node_counts: Sequence[int]
    edges: np.ndarray
    node_columns: Columns
    edge_columns: Columns
    notes: Sequence[Note] = ()


def open_network(
    network: Network, kind: Kind, options: ImportOptions, properties: Columns, preview: Columns
) -> Source:
    """`properties` has one value per graph."""
    options = _propose_features(network, options)
    return Source(
        network.place,
        kind,
        lambda progress: _read(network, options),
        options,
        properties,
        lambda graph: f"{network.place}, graph {network.graph_names[graph]}",
        preview=preview,
    )


def _propose_features(network: Network, options: ImportOptions) -> ImportOptions:
    """The options with the node label, the edge label and the node attributes filled in."""
    place, nodes = network.place, network.node_columns
    roles = {"node_label": nodes, "edge_label": network.edge_columns}
    for (role, offered), usual in zip(roles.items(), options.label_columns, strict=False):
        if getattr(options, role) is None and (found := find_column(offered, (plain(usual),))):
            options = options.model_copy(update={role: found})
    features = [
        column
        for column, cells in nodes.items()
        if plain(column) not in columns.NODE and any(cells) and not _names_nodes(network, column)
    ]
    numeric = [column for column in features if is_numeric(nodes[column])]
    if options.node_label is None:
        words = [column for column in features if column not in numeric]
        label = find_column(features, columns.NODE_LABEL) or (words[0] if len(words) == 1 else None)
    else:
        label = choose_column(place, nodes, options.node_label, ())
    if options.node_attributes is None:
        attributes = [column for column in numeric if column != label]
    else:
        attributes = [named_column(place, nodes, column) for column in options.node_attributes]
    edge_label = choose_column(place, network.edge_columns, options.edge_label, columns.EDGE_LABEL)
    return options.model_copy(
        update={
            "node_label": label or options.node_label,
            "edge_label": edge_label or options.edge_label,
            "node_attributes": tuple(attributes),
        }
    )


def _read(network: Network, options: ImportOptions) -> Reading:
    """Build the graphs with the features that `_propose_features` filled in."""
    nodes, edges = network.node_columns, network.edge_columns
    node_label, edge_label = options.node_label, options.edge_label
    names = options.node_attributes or ()
    used = {"Node labels": [node_label], "Node attributes": names, "Edge labels": [edge_label]}
    told = [f"{role} come from {quoted(filter(None, by))}." for role, by in used.items() if any(by)]
    if unused := [column for column in nodes if column not in (node_label, *names)]:
        told.append(f"These properties of nodes are not used: {quoted(unused)}.")
    if unused := [column for column in edges if column != edge_label]:
        told.append(f"These properties of edges are not used: {quoted(unused)}.")
    node_labels = encode(nodes[node_label], _known) if node_label else None
    edge_labels = encode(edges[edge_label], _known) if edge_label else None
    for labels in filter(None, (node_labels, edge_labels)):
        spellings = Counter(map(str.casefold, labels.names))
        if alike := [label for label in labels.names if spellings[label.casefold()] > 1]:
            told.append(f"Letter case counts, so these are different labels: {quoted(alike)}.")
    notes = [Note("info", network.place, reason) for reason in told]
    attributes = np.zeros((sum(network.node_counts), len(names)))
    for position, column in enumerate(names):
        place = f"{network.place}, node attribute '{column}'"
        values = read_numbers(place, nodes[column], options.decimal)[0]
        if gaps := np.count_nonzero(np.isnan(values)):
            notes.append(Note("changed", place, f"Nodes without a number got 0: {gaps:,}."))
        attributes[:, position] = np.nan_to_num(values)
    dataset, kept = build_network(
        network,
        notes,
        node_labels=node_labels,
        edge_labels=edge_labels,
        attributes=attributes,
        attribute_names=names,
    )
    return replace(dataset, label_columns=(node_label or "", edge_label or "")), kept


def build_network(
    network: Network,
    notes: Sequence[Note] = (),
    *,
    node_labels: Labels | None = None,
    edge_labels: Labels | None = None,
    attributes: np.ndarray | None = None,
    attribute_names: Sequence[str] = (),
) -> Reading:
    """Check the limits, skip graphs without nodes, and tell what making graphs simple changed."""
    place, sizes = network.place, np.array(network.node_counts, np.int64)
    kept = np.flatnonzero(sizes).tolist()
    if not kept:
        raise InputError(f"{place} holds no graph with a node. Check that it is the right file.")
    limits.check_size(place, sizes, len(network.edges))
    if attributes is not None and not (np.abs(attributes) <= np.finfo(np.float32).max).all():
        raise InputError(f"{place} has node attributes that are NaN or too large. Replace them.")
    empty = [network.graph_names[graph] for graph in np.flatnonzero(sizes == 0).tolist()]
    skipped = [Note("skipped", f"{place}, graph {name}", "It has no nodes.") for name in empty]
    dataset = build_dataset(
        network.name,
        sizes[kept],
        network.edges,
        node_labels=node_labels,
        edge_labels=edge_labels,
        attributes=attributes,
        attribute_names=attribute_names,
        graph_names=[network.graph_names[graph] for graph in kept],
        notes=[*network.notes, *skipped, *_simplifications(network), *notes],
    )
    return dataset, kept


def _simplifications(network: Network) -> list[Note]:
    first, second = network.edges.astype(np.int64).T
    proper = first != second
    arcs = np.sort((first << 32 | second)[proper])
    counts = {
        "Self loops were dropped": len(first) - len(arcs),
        "Parallel edges were merged": np.count_nonzero(arcs[1:] == arcs[:-1]),
    }
    return [Note("changed", network.place, f"{what}: {n:,}.") for what, n in counts.items() if n]


def _names_nodes(network: Network, column: str) -> bool:
    """Whether a column tells nodes apart, as "label" does in most GML, instead of typing them."""
    cells, name = network.node_columns[column], plain(column)
    if name != "label" and (name in columns.NODE_LABEL or is_numeric(cells)):
        return False
    graphs = [cells[start:stop] for start, stop in pairwise(offsets(network.node_counts).tolist())]
    if any(len(set(graph)) < len(graph) for graph in graphs):
        return False
    pairs = sum(comb(len(graph), 2) for graph in graphs)
    return pairs > CHANCE_PAIRS or all(map(is_counting, graphs))


def _known(label: str) -> str:
    return label or UNKNOWN
