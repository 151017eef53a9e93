import threading
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from scipy.special import log_softmax

import pxgl_core as pxgl
from pxgl_core.data.build import build_dataset
from pxgl_core.models.config import configure
from pxgl_core.patterns.counted import count_patterns
from pxgl_core.training import fit_kernel
from pxgl_core.training.fold import fit_fold
from pxgl_core.training.learner import Learner
from pxgl_core.training.plan import make_plan
from tests.graphs import dataset_of
from tests.kinds import trained, with_attributes

both_methods = pytest.mark.parametrize("method", ["gnn", "egk"])
RINGS = pxgl.generate("planted-cycle", graphs=120)


def fit(dataset, split=None, **settings):
    config = configure(**settings)
    split = split or make_plan(dataset, config).splits[0]
    return fit_fold(count_patterns(dataset, config.patterns), config, split, clusters=2)


@both_methods
def test_nothing_about_held_out_graphs_reaches_the_model(method):
    dataset = with_attributes(RINGS)
    first = fit(dataset, method=method)
    test = first.split.test
    hidden = np.isin(dataset.graph_of_node, test)
    targets = dataset.targets.copy()
    targets[test] = 1 - targets[test]
    altered = replace(
        dataset,
        targets=targets,
        node_labels=np.where(hidden, 3, dataset.node_labels).astype(np.int32),
        attributes=dataset.attributes + 5 * hidden[:, None].astype(np.float32),
    )
    second = fit(altered, first.split, method=method)
    np.testing.assert_allclose(second.history, first.history, atol=1e-4)
    assert not np.allclose(second.parts, first.parts, atol=1e-2)


@both_methods
def test_one_seed_repeats_exactly_and_another_differs(method):
    runs = [pxgl.train(RINGS, method=method, folds=2, epochs=8, seed=seed) for seed in (1, 1, 2)]
    assert np.array_equal(runs[0].probabilities, runs[1].probabilities)
    assert not np.array_equal(runs[0].probabilities, runs[2].probabilities)


def test_the_first_loss_is_equation_10():
    fold = fit(RINGS, preset="paper", epochs=0)
    train = fold.split.train
    again = fit(RINGS, fold.split._replace(test=train), preset="paper", epochs=0)
    g = sum(weight * z for weight, z in zip(again.readout.weights, again.parts, strict=True))
    chances = log_softmax(again.readout.head(g), axis=1)
    literal = -np.mean([chances[row, label] for row, label in enumerate(RINGS.targets[train])])
    assert fold.history[0, 0] == pytest.approx(literal, rel=1e-5)


@both_methods
def test_a_pattern_in_no_graph_is_absent_and_has_no_weight(method):
    graphs = [nx.random_labeled_tree(6 + n % 9, seed=n) for n in range(40)]
    dataset = dataset_of(graphs, [len(graph) > 9 for graph in graphs])
    table = pxgl.train(dataset, method=method, folds=2).importance
    assert table.loc[["cycle", "clique", "wheel"], "verdict"].eq("absent").all()
    assert table.loc[["cycle", "clique", "wheel"], "lambda"].eq(0).all()
    assert table["lambda"].sum() == pytest.approx(1)
    with pytest.raises(pxgl.InputError, match="None of the chosen patterns"):
        pxgl.train(dataset, method=method, patterns="wheel")


@both_methods
def test_edgeless_graphs_and_a_class_of_one_give_a_sound_result(method):
    sizes = range(1, 42)
    classes = ["lone" if size == 41 else "large" if size > 20 else "small" for size in sizes]
    run = pxgl.train(dataset_of([nx.empty_graph(n) for n in sizes], classes), method=method)
    assert run.metrics["accuracy"]["mean"] > 0.8
    assert run.importance["verdict"].drop("subtree").eq("absent").all()
    assert run.finding[0].startswith("Graph size alone")


@pytest.mark.parametrize("settings", [{}, {"method": "egk"}, {"preset": "paper", "epochs": 40}])
def test_attributes_without_labels_are_used(settings):
    plain = pxgl.generate("pure-noise", graphs=80)
    values = with_attributes(plain).attributes
    dataset = build_dataset("a", plain.node_counts, plain.edge_list()[0], attributes=values)
    dataset = replace(dataset, targets=plain.targets, class_names=plain.class_names)
    run = pxgl.train(dataset, folds=2, patterns="path", **settings)
    assert run.metrics["accuracy"]["mean"] > 0.85


@both_methods
def test_a_rare_class_is_predicted(method):
    dataset = pxgl.generate("planted-clique", graphs=600, noise=0.1)
    rare = np.flatnonzero(dataset.targets)[:30]
    dataset = dataset.subset(np.concatenate([np.flatnonzero(dataset.targets == 0), rare]))
    run = pxgl.train(dataset, method=method, folds=3, patterns="clique,path")
    assert run.imbalanced
    assert run.metrics["balanced_accuracy"]["mean"] > 0.85
    assert "balanced accuracy" in " ".join(run.finding)


def test_landmarks_approximate_the_exact_kernel(monkeypatch):
    dataset = pxgl.generate("planted-wheel", graphs=300, noise=0.1)
    exact = fit(dataset, method="egk")
    monkeypatch.setattr(fit_kernel, "MOST_EXACT", 100)
    monkeypatch.setattr(fit_kernel, "LANDMARKS", 120)
    monkeypatch.setattr(fit_kernel, "CHUNK_GRAPHS", 64)
    rough = fit(dataset, method="egk")
    assert len(rough.encoder_arrays["references"]) == 120
    assert np.abs(rough.probabilities - exact.probabilities).mean() < 0.03


def test_kernel_selection_picks_the_planted_size():
    run = pxgl.train(RINGS, method="egk", patterns="cycle:3,cycle:5,cycle:6,cycle:7", folds=2)
    assert run.importance.loc["cycle:6", "lambda"] > 0.9


@pytest.mark.parametrize("objective", ["contrastive", "kl"])
def test_the_papers_objectives_descend(objective):
    fold = fit(RINGS, method="egk", objective=objective, epochs=20)
    assert fold.history[-1, 0] < fold.history[0, 0]
    assert fold.readout.weights.max() > 1.5 / 8


@both_methods
def test_labels_never_steer_an_unsupervised_run(method):
    settings = {"method": method, "supervised": False, "folds": 2, "epochs": 5}
    bare = replace(RINGS, targets=np.full(120, -1, np.int32), class_names=())
    labelled, unlabelled = pxgl.train(RINGS, **settings), pxgl.train(bare, clusters=2, **settings)
    assert np.array_equal(labelled.probabilities, unlabelled.probabilities)
    assert "nmi" in labelled.metrics and "nmi" not in unlabelled.metrics


@both_methods
def test_the_number_of_clusters_is_suggested(method):
    makers = (nx.cycle_graph, nx.star_graph, nx.complete_graph)
    graphs = [make(size) for make in makers for size in range(9, 19)]
    run = pxgl.train(dataset_of(graphs), method=method, supervised=False, folds=2)
    assert len(run.outcomes) == 3
    assert [len(set(group)) for group in run.assigned.reshape(3, 10)] == [1, 1, 1]


def test_unsupervised_training_keeps_the_variance_of_g():
    before = fit(RINGS, supervised=False, epochs=0)
    after = fit(RINGS, supervised=False)
    spreads = [fold.readout.mixed(fold.parts).var(axis=0).sum() for fold in (before, after)]
    assert spreads[1] >= spreads[0] > 0


def test_every_graph_is_predicted_by_the_model_that_held_it_out():
    run = trained("gnn")
    for number, fold in enumerate(run.folds):
        assert (run.predictions["fold"][fold.split.test] == number).all()
    assert run.predictions["prediction"].ne("").all()


def test_a_missing_device_is_named():
    with pytest.raises(pxgl.InputError, match="cuda:99"):
        pxgl.train(RINGS, device="cuda:99")


@pytest.mark.parametrize(("name", "goal"), [("MUTAG", 0.84), ("PROTEINS", 0.74), ("NCI1", 0.79)])
def test_default_accuracy_on_public_sets(shared, name, goal):
    assert pxgl.train(name).metrics["accuracy"]["mean"] >= goal


@both_methods
def test_graphs_that_look_alike_are_not_clustered(method):
    graphs = [nx.disjoint_union(nx.cycle_graph(3), nx.path_graph(n)) for n in range(1, 15)]
    with pytest.raises(pxgl.InputError, match="look the same"):
        pxgl.train(dataset_of(graphs), method=method, supervised=False, patterns="cycle")


@pytest.mark.parametrize("settings", [{}, {"supervised": False}, {"preset": "paper"}])
def test_batches_are_standardised_as_one(monkeypatch, settings):
    whole = fit(RINGS, epochs=0, **settings)
    monkeypatch.setattr("pxgl_core.training.learner.STEP_GRAPHS", 25)
    parted = fit(RINGS, epochs=0, **settings)
    np.testing.assert_allclose(parted.parts, whole.parts, atol=1e-4)
    np.testing.assert_allclose(parted.probabilities, whole.probabilities, atol=1e-3)
    assert parted.history[0, 0] != whole.history[0, 0]


def test_training_in_batches_finds_the_planted_pattern(monkeypatch):
    monkeypatch.setattr("pxgl_core.training.learner.STEP_GRAPHS", 40)
    run = pxgl.train(RINGS, folds=2)
    assert run.metrics["accuracy"]["mean"] > 0.9
    assert run.importance["shapley"].drop("graphlet").idxmax() == "cycle"


def test_a_second_thread_changes_nothing(monkeypatch):
    validate, threads, folds = Learner.validation_g, set(), []

    def noted(learner, vectors):
        threads.add(threading.current_thread())
        return validate(learner, vectors)

    monkeypatch.setattr(Learner, "validation_g", noted)
    for cores in (1, 2):
        threads.clear()
        monkeypatch.setenv("PXGL_CORES", str(cores))
        folds += pxgl.train(with_attributes(RINGS), repeats=1, epochs=8).folds
        assert len(threads) == cores
    np.testing.assert_equal(folds[0].arrays(), folds[1].arrays())
