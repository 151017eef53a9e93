"""Stored runs count their graphs again when opened, so keys and samples must never change."""

import zlib

import networkx as nx
import pytest

from pxgl_core.patterns.census import take_census
from pxgl_core.patterns.pattern import parse_pattern
from pxgl_core.patterns.ranked import BIT_MATRIX_NODES
from tests.graphs import dataset_of

FORMAT_1 = {
    "path": 181574466,
    "tree": 1067580538,
    "graphlet": 3103279168,
    "cycle": 1105287279,
    "clique": 3871041006,
    "wheel": 2810333604,
    "star": 696993077,
    "subtree": 1043707854,
    "walk": 1716662684,
}


def ring_with_hub(size, steps):
    graph = nx.circulant_graph(size, steps)
    graph.add_edges_from((0, node) for node in range(5, size, 3))
    nx.set_node_attributes(graph, {node: "abc"[node * node % 7 % 3] for node in graph}, "label")
    nx.set_edge_attributes(graph, {(a, b): "xy"[a * b % 3 % 2] for a, b in graph.edges}, "label")
    return graph


@pytest.fixture(scope="module")
def sampled():
    return dataset_of([ring_with_hub(150, [1, 2, 3, 7]), ring_with_hub(8300, [1, 2, 3])])


@pytest.mark.parametrize("name", FORMAT_1)
def test_keys_and_sampled_counts_are_those_of_format_1(sampled, name):
    assert sampled.node_counts.min() < BIT_MATRIX_NODES < sampled.node_counts.max()
    census = take_census(sampled, parse_pattern(name), budget=128)
    keys, counts = census.keys[census.counts.indices], census.counts.data.astype("float32")
    assert zlib.crc32(keys.tobytes() + counts.tobytes()) == FORMAT_1[name]
