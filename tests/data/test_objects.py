import networkx as nx
import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch_geometric.data import Batch, Data, InMemoryDataset

from pxgl_core.data.build import Labels, build_dataset
from pxgl_core.data.convert import to_networkx, to_pyg
from pxgl_core.data.loading import load
from pxgl_core.errors import InputError


@given(st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7), st.integers(0, 2)), max_size=30))
def test_any_edges_become_a_simple_graph_with_the_first_label(listed):
    rows = np.array(listed, int).reshape(-1, 3)
    labels = Labels(rows[:, 2], ("a", "b", "c"))
    graph = to_networkx(build_dataset("x", [3, 8], rows[:, :2] + 3, edge_labels=labels), 1)
    by_label = sorted(listed, key=lambda row: -row[2])
    expected = {(min(u, v), max(u, v)): "abc"[label] for u, v, label in by_label if u != v}
    assert nx.get_edge_attributes(graph, "label") == expected
    assert all(type(node) is int for edge in graph.edges for node in edge)


def test_networkx_graphs_make_the_round_trip(contents):
    dataset = load(["CC(=O)O", "c1ccncc1", "N#CC=O"], labels=["acid", "base", "acid"])
    again = load([to_networkx(dataset, graph) for graph in range(3)])
    assert contents(again) == contents(dataset)
    assert again.graph_names == dataset.graph_names
    assert to_networkx(again, 2).edges[0, 1] == {"label": "triple"}


def test_classes_come_from_the_graphs_or_from_an_argument():
    graphs = [nx.Graph(nx.cycle_graph(size), y=size % 2) for size in (3, 4, 5)]
    assert load(graphs).targets.tolist() == [1, 0, 1]
    assert load(graphs, labels=np.array([7, 7, 2])).class_sizes == {"2": 1, "7": 2}
    assert load(graphs, labels=[0.1, 0.7, 0.9], threshold=0.5).targets.tolist() == [0, 1, 1]
    with pytest.raises(InputError, match="2 labels for 3 graphs"):
        load(graphs, labels=[0, 1])


def test_a_threshold_cuts_the_labels_given_and_no_other_property():
    graphs = [nx.Graph(nx.cycle_graph(size), age=10 - size) for size in (3, 4, 5)]
    assert load(graphs, labels=[1, 2, 9], threshold=6).targets.tolist() == [0, 0, 1]
    assert load(graphs, labels=[0.1, 0.2, 0.9], target="").class_names == ()


def test_pandas_gaps_are_gaps():
    table = pd.DataFrame({"s": ["CCO", None, "CCN", "CC"], "y": [1, 0, None, 0]}).convert_dtypes()
    dataset = load(table["s"], labels=table["y"])
    assert (dataset.smiles, dataset.targets.tolist()) == (("CCO", "CC"), [1, 0])


def test_keys_are_never_taken_for_the_data():
    with pytest.raises(InputError, match="cannot read DataFrame"):
        load(pd.DataFrame({"smiles": ["CCO"], "BBBP": [1]}))
    with pytest.raises(InputError, match="`labels` is a dictionary"):
        load(["CCO", "CCN"], labels={0: "a", 1: "a"})


def test_a_graph_without_nodes_is_skipped_with_its_label(reported):
    dataset = load([nx.path_graph(2), nx.Graph(), nx.empty_graph(3)], labels="abc")
    assert dataset.class_sizes == {"a": 1, "c": 1}
    assert reported(dataset, "skipped")[0].endswith("It has no nodes.")


def test_a_single_graph_keeps_its_vectors():
    graph = nx.path_graph("ab")
    nx.set_node_attributes(graph, {"a": np.array([0.5, 1e-7]), "b": [2, 3]}, "x")
    assert np.allclose(load(graph).attributes, [[0.5, 1e-7], [2, 3]], atol=0)


def test_pyg_data_makes_the_round_trip():
    dataset = load(["CC=O", "CO", "N"], labels=[1, 0, 1])
    graphs = to_pyg(dataset)
    assert graphs[1].x.tolist() == [[0, 1, 0, 0, 0], [0, 0, 0, 0, 1]]
    assert graphs[0].edge_index.tolist() == [[0, 1, 1, 2], [1, 0, 2, 1]]
    collection = InMemoryDataset()
    collection.data, collection.slices = collection.collate(graphs)
    for source in (graphs, collection):
        again = load(source)
        for field in ("node_labels", "neighbours", "edge_labels", "targets"):
            assert getattr(again, field).tolist() == getattr(dataset, field).tolist()


def test_other_pyg_features_are_attributes():
    data = Data(x=torch.tensor([[0.5, 1], [1, 0]]), edge_index=torch.tensor([[0], [1]]))
    dataset = load([data])
    assert dataset.attributes.tolist() == [[0.5, 1], [1, 0]]
    assert to_pyg(dataset)[0].x.tolist() == [[0.5, 1], [1, 0]]
    with pytest.raises(InputError, match="graph 1: edge_index"):
        load([data, Data(x=data.x, edge_index=torch.tensor([[0], [2]]))])
    with pytest.raises(InputError, match="graph 1: x has the shape"):
        load([data, Data(x=torch.ones(2, 3))])


def test_a_pyg_batch_is_its_graphs():
    graphs = to_pyg(load(["CC=O", "CO", "N"], labels=[1, 0, 1]))
    for source in (Batch.from_data_list(graphs), [Batch.from_data_list(graphs[:2]), graphs[2]]):
        dataset = load(source)
        assert (dataset.node_counts.tolist(), dataset.targets.tolist()) == ([3, 2, 1], [1, 0, 1])


def test_pyg_edges_in_a_matrix_are_not_lost():
    with pytest.raises(InputError, match="graph 0 has its edges in a matrix"):
        load([Data(x=torch.ones(2, 1), adj_t=(1 - torch.eye(2)).to_sparse())])


def test_y_describes_nodes_only_if_it_does_in_every_graph():
    tasks = [Data(num_nodes=size, y=torch.tensor([size % 2, 0])) for size in (2, 3)]
    assert load(tasks, target="y 0").targets.tolist() == [0, 1]
    per_node = [Data(num_nodes=size, y=torch.ones(size)) for size in (1, 3)]
    assert (len(load(per_node)), load(per_node).class_names) == (2, ())


def test_tens_of_thousands_of_labels_stay_narrow():
    names = tuple(map(str, range(50_000)))
    labels = Labels(np.array([49_999, 49_999, 5, 40_000]), names)
    (data,) = to_pyg(build_dataset("x", [4], np.zeros((0, 2), int), node_labels=labels), width=3)
    assert data.x.tolist() == [[1, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]


def pair(rows):
    features = None if rows is None else torch.tensor(rows)
    return Data(features, torch.tensor([[0, 1], [1, 0]]), features, num_nodes=2)


def test_a_run_on_a_constant_feature_refuses_other_values():
    with pytest.raises(InputError, match="as in the training data"):
        load([pair([1, 2])], like=load([pair([1, 1])]))


@pytest.mark.parametrize(
    ("known", "new", "labels"),
    [
        ([[2, 0], [0, 1]], [[0, 1], [0, 1]], ("0/1",)),
        ([2, 1], [1.0, 1.0], ("1",)),
        ([[1.0, 0], [0, 1]], [[0, 1], [0, 1]], ("1",)),
        ([1.0, 1.0], [1, 1], ("0",)),
    ],
)
def test_new_pyg_graphs_are_labelled_as_the_known_ones(known, new, labels):
    dataset = load([pair(new)], like=load([pair(known)]))
    assert dataset.node_label_names == dataset.edge_label_names == labels


def test_new_pyg_graphs_get_no_features_that_the_known_ones_lack():
    measured = load([pair([1, 1])], like=load([pair([0.5, 1])]))
    assert measured.attributes.tolist() == [[1], [1]]
    assert measured.node_label_names == measured.edge_label_names == ()
    assert load([pair([0.5, 1])], like=load([pair(None)])).degree_labels


@pytest.mark.parametrize(
    ("known", "new", "message"),
    [
        ([[1, 0], [0, 1]], [[1, 1], [0, 1]], "x must have one-hot rows"),
        ([2, 1], [1.5, 1], "x must have integer rows"),
        ([[1, 0], [0, 1]], [1, 0], "x has the width 1, but 2"),
        ([0.5, 1], [[0.5, 1], [0.5, 1]], "x has the width 2, but 1"),
    ],
)
def test_new_pyg_graphs_in_another_encoding_are_refused(known, new, message):
    with pytest.raises(InputError, match=message):
        load([pair(new)], like=load([pair(known)]))
