"""A dataset's graphs as networkx and PyTorch Geometric know them."""

from typing import TYPE_CHECKING

import numpy as np

from pxgl_core.data.dataset import NO_CLASS, Dataset

if TYPE_CHECKING:
    import networkx as nx
    from torch_geometric.data import Data

ONE_HOT_WIDTH = 128


def to_networkx(dataset: Dataset, graph: int) -> "nx.Graph":
    """One graph on nodes from 0.

    The graph, its nodes and its edges have their label's name in "label" where the dataset has
    such labels, and nodes have their attributes in "attributes".
    """
    import networkx as nx

    one = dataset.subset([graph])
    result = nx.Graph(name=one.graph_names[0])
    if one.targets[0] != NO_CLASS:
        result.graph["label"] = one.class_names[one.targets[0]]
    for node, label in enumerate(one.node_labels):
        result.add_node(node, **_named(one.node_label_names, label))
        if one.attributes.shape[1]:
            result.nodes[node]["attributes"] = one.attributes[node].tolist()
    edges, labels = one.edge_list()
    for (first, second), label in zip(edges.tolist(), labels, strict=True):
        result.add_edge(first, second, **_named(one.edge_label_names, label))
    return result


def to_pyg(dataset: Dataset, *, width: int = ONE_HOT_WIDTH) -> "list[Data]":
    """Graphs whose `x` is one-hot labels and then attributes, with `edge_attr` and `y` if known.

    Past `width` labels, the rarest share the last column.
    """
    import torch
    from torch_geometric.data import Data

    node_columns = _one_hot_rows(dataset.node_labels, len(dataset.node_label_names), width)
    edge_columns = _one_hot_rows(dataset.edge_labels, len(dataset.edge_label_names), width)
    graphs = []
    for graph, target in enumerate(dataset.targets.tolist()):
        nodes = dataset.nodes_of(graph)
        starts = dataset.edge_offsets[nodes.start : nodes.stop + 1]
        arcs = slice(starts[0], starts[-1])
        sources = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
        x = np.hstack([node_columns[dataset.node_labels[nodes]], dataset.attributes[nodes]])
        data = Data(
            x=torch.from_numpy(x),
            edge_index=torch.from_numpy(np.stack([sources, dataset.neighbours[arcs]])),
            y=torch.tensor([target]) if dataset.class_names else None,
        )
        if dataset.edge_label_names:
            data.edge_attr = torch.from_numpy(edge_columns[dataset.edge_labels[arcs]])
        graphs.append(data)
    return graphs


def _named(names: tuple[str, ...], label: int) -> dict[str, str]:
    return {"label": names[label]} if names else {}


def _one_hot_rows(labels: np.ndarray, count: int, width: int) -> np.ndarray:
    """The row of features for each label `[labels, columns]`."""
    if count <= width:
        return np.eye(max(count, 1), count, dtype=np.float32)
    rank = np.argsort(np.argsort(-np.bincount(labels, minlength=count), kind="stable"))
    return np.eye(width, dtype=np.float32)[np.minimum(rank, width - 1)]
