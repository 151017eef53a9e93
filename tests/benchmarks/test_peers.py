"""The peers must do the work that they are timed for."""

import json
import random

import networkx as nx
import numpy as np
import pytest

from benchmarks import kernels, training
from benchmarks.__main__ import main
from benchmarks.measure import Options
from benchmarks.plain_samplers import SAMPLERS, Q, sample
from benchmarks.scaling import enlarged
from pxgl_core.data.duplicates import duplicate_groups
from pxgl_core.data.teaching import generate
from pxgl_core.patterns.families import FAMILIES
from pxgl_core.training.baselines_classic import WL_DEPTH, wl_features
from tests.one_core import one_core  # noqa: F401

SHAPES = {
    "path": nx.path_graph,
    "cycle": nx.cycle_graph,
    "clique": nx.complete_graph,
    "wheel": nx.wheel_graph,
    "star": lambda size: nx.star_graph(size - 1),
}


@pytest.mark.parametrize("family", SAMPLERS)
def test_plain_samplers_draw_their_pattern(family):
    graph = nx.disjoint_union(nx.wheel_graph(7), nx.gnp_random_graph(12, 0.4, seed=1))
    nx.set_node_attributes(graph, {node: "ABC"[node % 3] for node in graph}, "label")
    drawn, (low, high) = sample(graph, family, random.Random(0)), FAMILIES[family].sizes
    assert 0 < len(drawn) <= Q
    for subgraph in drawn:
        assert low <= len(subgraph) <= high
        assert all(graph.has_edge(*edge) for edge in subgraph.edges)
        if family in SHAPES:
            assert nx.is_isomorphic(subgraph, SHAPES[family](len(subgraph)))
        elif family == "tree":
            assert nx.is_tree(subgraph)
        else:
            assert len(subgraph.edges) == len(graph.subgraph(subgraph).edges)


def test_grakel_is_given_the_same_graphs_and_depth():
    grakel = pytest.importorskip("grakel")
    dataset = generate("planted-star", graphs=6)
    theirs = grakel.WeisfeilerLehman(n_iter=WL_DEPTH, normalize=True)
    features = wl_features(dataset)
    expected = (features @ features.T).toarray()
    assert theirs.fit_transform(kernels.as_grakel(dataset)) == pytest.approx(expected)


def test_scaled_time_is_multiplied_and_marked(monkeypatch):
    monkeypatch.setattr(training, "typical", lambda work, *arguments: (1.0, work(*arguments)))
    (found,) = training.plain("planted-cycle", Options(graphs=30, sample=15, epochs=2))
    assert found.theirs == (1 + 1 + 50) * 2  # sampling, packing and training, on half the graphs
    assert found.scaled == "15 of 30 graphs and 2 of 100 epochs"


def test_enlarged_set_is_not_just_copies():
    larger = enlarged(generate("planted-cycle", graphs=10))
    assert len(larger) == 100
    assert len(np.unique(duplicate_groups(larger))) > 50


def test_command_prints_a_row_per_comparison(capsys):
    main(["census", "gin"], datasets="planted-cycle", graphs=30, epochs=1, json=True)
    census, gin = json.loads(capsys.readouterr().out)["rows"]
    assert (census["scaled"], gin["scaled"]) == ("", "1 of 100 epochs")
    assert census["ratio"] == census["theirs"] / census["ours"]
