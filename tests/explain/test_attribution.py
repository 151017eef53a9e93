import networkx as nx
import numpy as np
import pytest
from scipy.stats import fisher_exact

import pxgl_core as pxgl
from pxgl_core.data.teaching import generate_with_truth
from pxgl_core.explain.contrast import distinctive_subgraphs, graphs_holding, marks_of
from pxgl_core.models.config import configure
from pxgl_core.patterns.counted import count_patterns
from pxgl_core.patterns.describe import describe
from pxgl_core.patterns.pattern import parse_patterns
from pxgl_core.training.metrics import auroc
from tests.graphs import dataset_of
from tests.kinds import every_kind, trained


@every_kind
def test_parts_add_up_to_the_prediction(kind):
    run = trained(kind)
    found = run.explain(5)
    np.testing.assert_allclose(found.probabilities, run.probabilities[5], atol=1e-5)
    own, other = found.probabilities[found.target], found.probabilities[1 - found.target]
    assert found.score == pytest.approx(np.log(own / other), abs=1e-3)
    assert found.baseline + found.pattern_scores.sum() == pytest.approx(found.score, abs=1e-4)
    carried = found.patterns[["subgraphs", "attributes"]].sum()
    assert found.node_scores.sum() == pytest.approx(carried.sum(), abs=1e-4)
    assert found.subgraphs(None)["score"].sum() == pytest.approx(carried["subgraphs"], abs=1e-4)
    assert (carried["attributes"] != 0) == ("attributes" in kind)


@pytest.mark.parametrize("kind", ["egk", "egk-paper", "egk-attributes"])
def test_kernel_pieces_are_the_whole_part(kind):
    run, graph = trained(kind), np.array([np.argmax(trained(kind).counted["cycle"].totals)])
    encoder = run.model(0).encoder
    (pieces,) = encoder.pieces(run.counted, graph)
    for m in range(4):
        total = pieces[m].values.sum(axis=0) + pieces[m].cell_values.sum(axis=0)
        np.testing.assert_allclose(total, encoder.parts(run.counted, graph)[m, 0], 1e-3, 1e-3)


@pytest.mark.parametrize("kind", ["gnn", "egk"])
def test_node_and_edge_scores_find_the_planted_ring(kind):
    run, (dataset, planted) = trained(kind), generate_with_truth("planted-cycle", graphs=90)
    nodes, edges = [], []
    for graph in np.flatnonzero(dataset.targets)[:15]:
        found, truth = run.explain(graph), planted[dataset.nodes_of(graph)]
        nodes.append(auroc(found.node_scores, truth))
        edges.append(auroc(found.edge_scores, truth[found.edges].all(axis=1)))
        top = found.subgraphs(1).iloc[0]
        assert top["name"] == "ring of 6"
        assert found.where("cycle", top["column"])[0].tolist() == np.flatnonzero(truth).tolist()
    assert min(np.mean(nodes), np.mean(edges)) >= 0.95


@pytest.mark.parametrize("kind", ["gnn", "egk"])
def test_cutting_the_top_subgraph_hurts_more_than_random_ones(kind):
    run = trained(kind)
    checks = [run.faithfulness(graph) for graph in np.flatnonzero(run.dataset.targets)[:5]]
    top, random = (np.mean([check[key][1] for check in checks]) for key in ("top", "random"))
    assert checks[0]["top"][0] == pytest.approx(checks[0]["random"][0])
    assert top < random - 0.15


def test_an_unknown_graph_or_class_is_named():
    with pytest.raises(pxgl.InputError, match="0 to 89"):
        trained("egk").explain(90)
    with pytest.raises(pxgl.InputError, match="no ring"):
        trained("egk").distinctive("rings")


def test_the_planted_ring_sets_its_class_apart():
    run = trained("egk")
    top = run.distinctive("ring").iloc[0]
    assert (top["name"], top["inside"], top["outside"]) == ("ring of 6", 1, 0)
    tests = sum(len(marks_of(census)[0]) for census in run.counted.censuses)
    expected = fisher_exact([[45, 0], [0, 45]], "greater").pvalue * tests
    assert top["p_value"] == pytest.approx(expected, rel=1e-6, abs=0)
    holders = graphs_holding(run.counted, "cycle", top["column"])
    assert set(holders) == set(np.flatnonzero(run.dataset.targets))


def test_random_selections_seldom_have_a_significant_subgraph():
    run, rng = trained("egk"), np.random.default_rng(0)
    least = [run.distinctive(rng.permutation(90)[:30])["p_value"].min() for _ in range(60)]
    assert np.mean(np.array(least) < 0.05) <= 0.05
    assert run.distinctive([]).empty and run.distinctive(np.arange(90)).empty


def test_the_nitro_group_marks_mutagens(shared):
    dataset = pxgl.load("Mutagenicity")
    mutagens = np.flatnonzero(dataset.targets == dataset.class_names.index("mutagen"))
    found = distinctive_subgraphs(count_patterns(dataset, configure().patterns), mutagens, most=5)
    assert any("N(=O)–O" in name for name in found["name"])


@pytest.mark.parametrize(
    ("graph", "pattern", "names"),
    [
        (nx.cycle_graph(4), "cycle", {"ring of 4", "A{1}–[-]–A–[-]–A–[-]–A{[-]1}"}),
        (nx.wheel_graph(6), "wheel", {"wheel with 5 spokes"}),
        (nx.complete_graph(4), "clique", {"triangle", "clique of 4"}),
        (nx.star_graph(3), "tree", {"star with 3 leaves"}),
        (nx.path_graph(3), "path", {"edge", "path of 3"}),
    ],
)
def test_subgraphs_have_readable_names(graph, pattern, names):
    counted = count_patterns(dataset_of([graph]), parse_patterns(pattern))
    assert names <= {describe(counted, 0, c).name for c in range(len(counted[pattern].keys))}


def test_duplicates_are_no_evidence_and_a_mask_selects():
    dataset = pxgl.generate("pure-noise", graphs=30).subset(np.arange(30).repeat(6))
    run = pxgl.train(dataset, method="egk", folds=2)
    assert run.distinctive("tails")["p_value"].min() > 0.05
    assert run.distinctive(dataset.targets == 1).equals(run.distinctive("tails"))
    with pytest.raises(pxgl.InputError, match="0 to 179"):
        run.distinctive([180])
