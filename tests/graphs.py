"""Small graphs for tests."""

import networkx as nx
import numpy as np
from hypothesis import strategies as st

from pxgl_core.data.build import Labels, build_dataset


def dataset_of(graphs, classes=None):
    """A dataset from networkx graphs on the nodes 0..n-1, with optional `label` attributes."""
    edges, node_labels, edge_labels, first = [], [], [], 0
    for graph in graphs:
        edges += [(first + a, first + b) for a, b in graph.edges]
        edge_labels += [label for *_, label in graph.edges(data="label", default="-")]
        node_labels += [graph.nodes[node].get("label", "A") for node in range(len(graph))]
        first += len(graph)

    def labels(values):
        names, codes = np.unique(np.array(values, str), return_inverse=True)
        return Labels(codes, tuple(names.tolist()))

    return build_dataset(
        "test",
        [len(graph) for graph in graphs],
        np.array(edges, int),
        node_labels=labels(node_labels),
        edge_labels=labels(edge_labels),
        classes=None if classes is None else labels(classes),
    )


def shuffled(graph, seed=0):
    """The same graph with its nodes in another order."""
    order = np.random.default_rng(seed).permutation(len(graph)).tolist()
    return nx.relabel_nodes(graph, dict(enumerate(order)))


@st.composite
def small_graphs(draw, most_nodes=8):
    size = draw(st.integers(1, most_nodes))
    seed = draw(st.integers(0, 10_000))
    graph = nx.gnp_random_graph(size, draw(st.sampled_from([0.25, 0.4, 0.6, 0.75])), seed=seed)
    rng = np.random.default_rng(seed)
    nx.set_node_attributes(graph, {node: "AB"[rng.integers(2)] for node in graph}, "label")
    nx.set_edge_attributes(graph, {edge: "-="[rng.integers(2)] for edge in graph.edges}, "label")
    return graph
