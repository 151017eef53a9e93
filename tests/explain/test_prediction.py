import networkx as nx
import numpy as np
import pytest

import pxgl_core as pxgl
from pxgl_core.data.convert import to_networkx
from pxgl_core.explain.projections import nearest, project, separation
from tests.graphs import shuffled
from tests.kinds import KINDS, every_kind, trained, with_attributes

NEW = pxgl.generate("planted-cycle", graphs=12, seed=5)


@every_kind
def test_a_graph_scores_the_same_alone_as_in_a_batch(kind):
    run, new = trained(kind), with_attributes(NEW)
    together = run.predict(new).probabilities
    np.testing.assert_allclose(run.predict(new.subset([7])).probabilities, together[[7]], atol=1e-5)


@pytest.mark.parametrize("kind", [kind for kind in KINDS if "attributes" not in kind])
def test_node_order_and_label_numbering_do_not_matter(kind):
    run, graph = trained(kind), to_networkx(NEW, 3)
    other = nx.Graph()
    other.add_nodes_from(sorted(shuffled(graph).nodes(data=True)))
    other.add_edges_from(shuffled(graph).edges)
    stranger = nx.path_graph(2)
    nx.set_node_attributes(stranger, "0 sorts first", "label")
    found = run.predict([stranger, other]).probabilities[1]
    np.testing.assert_allclose(found, run.predict(NEW).probabilities[3], atol=1e-5)


@pytest.mark.parametrize("kind", ["gnn", "egk"])
def test_new_graphs_are_classified_explained_and_placed(kind):
    run = trained(kind)
    found = run.predict(NEW)
    assert found.labels == [NEW.class_names[target] for target in NEW.targets]
    explanation = found.explain(0)
    assert explanation.prediction == found.labels[0]
    assert explanation.baseline + explanation.pattern_scores.sum() == pytest.approx(
        explanation.score, abs=1e-4
    )
    odd = nx.complete_bipartite_graph(15, 15)
    nx.set_node_attributes(odd, "A", "label")
    placed = run.predict([to_networkx(run.dataset, 17), odd])
    assert (placed.nearest[0, 0], placed.similarity[0, 0]) == (17, 1)
    assert placed.unfamiliar.tolist() == [False, True]


def test_graphs_that_lack_what_the_run_read_are_refused():
    with pytest.raises(pxgl.InputError, match="node labels"):
        trained("egk").predict([nx.path_graph(3)])
    with pytest.raises(pxgl.InputError, match="node attributes"):
        trained("egk-attributes").predict(NEW)
    with pytest.raises(pxgl.InputError, match="SMILES"):
        trained("egk").predict(["CCO"])


@every_kind
def test_embeddings_cover_every_graph_and_mark_the_held_out(kind):
    run = trained(kind)
    spaces = run.embeddings(1)
    assert spaces.points.shape[:2] == (len(spaces.names), 90)
    assert np.isfinite(spaces.points).all() and spaces["g"].std() > 0
    assert set(spaces.graphs[spaces.held_out]) == set(run.folds[1].split.test)
    assert 4 not in nearest(spaces, "g", 4)


def test_separation_prefers_the_planted_pattern():
    scores = trained("gnn").separation()
    assert scores["cycle"] > 0.9 > 0.7 > scores["wheel"]
    assert separation(np.zeros((40, 3)), np.arange(40) % 2) == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("method", ["pca", "tsne"])
def test_identical_rows_stay_one_point(method):
    points = np.random.default_rng(0).normal(size=(40, 5))
    found = project(np.vstack([points, np.tile(points[0], (60, 1))]), method)
    assert found.method == method
    assert len(np.unique(found.coordinates, axis=0)) == 40
    assert (found.coordinates[40:] == found.coordinates[0]).all()


@pytest.mark.parametrize("method", ["umap", "tsne"])
@pytest.mark.parametrize("size", [1, 2, 30])
def test_few_points_fall_back_to_pca(method, size):
    found = project(np.random.default_rng(0).normal(size=(size, 4)), method)
    assert found.method == "pca"
    assert found.coordinates.shape == (size, 2) and np.isfinite(found.coordinates).all()


def test_new_graphs_are_read_from_the_columns_of_training():
    def chain(size, role, **more):
        graph = nx.path_graph(size)
        for key, value in {"role": role, **more}.items():
            nx.set_node_attributes(graph, value, key)
        return graph

    graphs = [chain(size, role) for size in range(3, 15) for role in "AB"]
    run = pxgl.open_run(pxgl.train(graphs, labels=list("ab" * 12), method="egk", folds=2).id)
    assert run.predict([chain(5, role, type="A") for role in "AB"]).labels == ["a", "b"]


def test_attributes_that_happen_to_be_one_hot_stay_attributes():
    import torch
    from torch_geometric.data import Data

    def pair(values, y):
        return Data(x=torch.tensor([values] * 2), edge_index=torch.tensor([[0], [1]]), y=y)

    graphs = [pair([n / 20, 1 - n / 20], int(n > 10)) for n in range(21)]
    run = pxgl.train(graphs, method="egk", folds=2)
    assert run.predict(graphs[-1:]).labels == ["1"]


def test_a_pattern_called_g_keeps_an_embedding_of_its_own():
    patterns = ["star", pxgl.custom_pattern("g", "a-b-c-d-a")]
    run = pxgl.train(
        pxgl.generate("planted-cycle", graphs=30), patterns=patterns, folds=2, epochs=2
    )
    spaces = run.embeddings()
    assert len(run.separation()) == 3
    assert not np.allclose(spaces["g"], spaces["z of g"])
