import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pxgl_core.data.duplicates import duplicate_groups, row_report
from pxgl_core.data.loading import load


def shuffled(graph, order):
    copy = nx.Graph()
    copy.add_nodes_from((node, graph.nodes[node]) for node in order)
    copy.add_edges_from(graph.edges(data=True))
    return copy


def test_all_graphs_of_up_to_seven_nodes_differ():
    atlas = nx.graph_atlas_g()[1:]
    assert duplicate_groups(load(atlas, unlabelled=True)).tolist() == list(range(1252))


@given(st.integers(0, 1000), st.permutations(range(12)))
def test_node_order_changes_nothing(seed, order):
    graph = nx.random_regular_graph(3, 12, seed)
    other = nx.random_regular_graph(3, 12, seed + 1)
    groups = duplicate_groups(load([graph, shuffled(graph, order), other], unlabelled=True))
    assert groups.tolist() == [0, 0, int(not nx.is_isomorphic(graph, other))]


@pytest.mark.parametrize(
    "pair",
    [
        [nx.cycle_graph(6), nx.disjoint_union(nx.cycle_graph(3), nx.cycle_graph(3))],
        [nx.cycle_graph(60), nx.disjoint_union(nx.cycle_graph(30), nx.cycle_graph(30))],
        ["C1CCC2CCCCC2C1", "C1CCC(C1)C1CCCC1"],
        ["CCCCCCCCCCCOCCCCCCCCCCC", "CCCCCCCCCCOCCCCCCCCCCCC"],
    ],
)
def test_graphs_with_equal_colours_are_told_apart(pair):
    assert duplicate_groups(load(pair)).tolist() == [0, 1]


def test_labels_and_attributes_count():
    def edge(atom="C", bond="single", mass=0.0):
        graph = nx.Graph([(0, 1, {"label": bond})])
        graph.add_nodes_from([(0, {"label": atom, "x": mass}), (1, {"label": "C", "x": 1})])
        return graph

    graphs = [edge(), edge(atom="N"), edge(bond="double"), edge(mass=2), edge(mass=-0.0)]
    assert duplicate_groups(load(graphs)).tolist() == [0, 1, 2, 3, 0]


def test_the_report_lists_skips_copies_and_conflicts():
    report = row_report(load(["CCO", "C(", "OCC", "CN", "NC"], labels="aabaa"))
    assert report[["kind", "place"]].to_numpy().tolist() == [
        ["skipped", "SMILES 1"],
        ["duplicate", "OCC"],
        ["conflict", "CCO"],
        ["duplicate", "NC"],
    ]
    assert report["reason"][2] == "It and its copies ('OCC') have different classes: 'a', 'b'."


def test_imdb_has_537_different_graphs(shared):
    assert duplicate_groups(load("IMDB-BINARY")).max() + 1 == 537
