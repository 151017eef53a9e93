from collections import Counter
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
import torch
from torch_geometric.data import Batch

from pxgl_core.data.convert import to_networkx, to_pyg
from pxgl_core.data.loading import load
from pxgl_core.data.teaching import generate
from pxgl_core.errors import InputError
from pxgl_core.models.config import configure
from pxgl_core.training import baselines, baselines_classic, baselines_pyg
from pxgl_core.training.baselines import baseline_names, score_baseline
from pxgl_core.training.controls import Problem
from pxgl_core.training.plan import make_plan
from tests.graphs import dataset_of
from tests.one_core import one_core  # noqa: F401


@pytest.fixture(autouse=True)
def brief_training(monkeypatch):
    monkeypatch.setattr(baselines_pyg, "EPOCHS", 25)
    monkeypatch.setattr(baselines_classic, "TREES", 20)


def accuracy(name, dataset, **options):
    plan = make_plan(dataset, configure(**{"folds": 2, "patterns": "cycle,star"} | options))
    return score_baseline(name, plan).metrics["accuracy"]["mean"]


def marked():
    """Trees of the same sizes; those of one class have many nodes labelled X."""
    graphs = [nx.random_labeled_tree(9 + n % 3, seed=n) for n in range(60)]
    for n, graph in enumerate(graphs):
        nx.set_node_attributes(graph, dict.fromkeys(range(1 + 6 * (n % 2)), "X"), "label")
    return dataset_of(graphs, np.arange(60) % 2)


def molecules():
    smiles = ["C" * n + end for n in range(1, 16) for end in ("O", "c1ccccc1")]
    return load(smiles, labels=["alcohol", "arene"] * 15)


@pytest.mark.parametrize("name", ["histogram", "wl", "gin", "sage"])
def test_baselines_that_read_labels_learn_them(name):
    assert accuracy(name, marked()) > 0.85


def test_size_baseline_sees_size_and_nothing_else():
    assert accuracy("size", generate("size-only", graphs=60)) > 0.85
    assert accuracy("size", marked()) < 0.7


def test_majority_names_the_largest_class_even_when_classes_are_imbalanced():
    dataset = replace(marked(), targets=(np.arange(60) >= 6).astype(np.int32))
    assert accuracy("majority", dataset) == pytest.approx(0.9, abs=0.01)


def test_forest_reads_molecules_and_skips_other_graphs():
    assert accuracy("forest", molecules()) > 0.9
    skipped = score_baseline("forest", make_plan(marked(), configure()))
    assert not skipped.scores
    assert "not molecules" in skipped.note


@pytest.mark.parametrize("supervised", [True, False])
def test_only_the_planted_pattern_does_well_alone(supervised):
    dataset, options = generate("planted-cycle", graphs=80), {"supervised": supervised}
    assert accuracy("single:cycle", dataset, **options) > 0.85
    assert accuracy("single:star", dataset, **options) < 0.75


@pytest.mark.parametrize("method", ["gnn", "egk"])
def test_uniform_baseline_keeps_equal_weights_and_the_same_splits(method, monkeypatch):
    fits, fit = [], baselines.fit_plan
    monkeypatch.setattr(baselines, "fit_plan", lambda *a, **k: fits.append(fit(*a, **k)) or fits[0])
    config = configure(method=method, patterns="cycle,star", folds=2, epochs=5)
    plan = make_plan(generate("planted-cycle", graphs=40), config)
    score_baseline("uniform", plan)
    for fold, split in zip(fits[0].folds, plan.splits, strict=True):
        assert fold.readout.weights == pytest.approx([0.5, 0.5])
        assert np.array_equal(fold.split.test, split.test)


@pytest.mark.parametrize("name", [*baselines.CLASSIC, "gin"])
def test_test_classes_cannot_change_a_prediction(name):
    dataset = molecules()
    split, found = make_plan(dataset, configure()).splits[0], []
    for flip in (0, 1):
        targets = dataset.targets.copy()
        targets[split.test] ^= flip
        own = replace(dataset, targets=targets)
        make = baselines.CLASSIC.get(
            name, lambda own: baselines._network(name, own, lambda _: None)
        )
        found.append(make(own)(Problem(split, targets, 2), 0))
    assert np.array_equal(*found)


def test_wl_features_give_the_normalised_wl_kernel():
    dataset, bags = marked().subset(range(6)), []
    for graph in (to_networkx(dataset, n) for n in range(6)):
        colours, bag = dict(graph.nodes(data="label")), Counter()
        for _ in range(baselines_classic.WL_DEPTH + 1):
            bag.update(colours.values())
            colours = {a: repr((colours[a], sorted(colours[b] for b in graph[a]))) for a in graph}
        bags.append(bag)
    kernel = np.array([[sum(a[key] * b[key] for key in a) for b in bags] for a in bags])
    features = baselines_classic.wl_features(dataset)
    norms = np.sqrt(kernel.diagonal())
    assert (features @ features.T).toarray() == pytest.approx(kernel / np.outer(norms, norms))


def test_wl_kernel_still_learns_without_a_kernel_matrix(monkeypatch):
    monkeypatch.setattr(baselines_classic, "MOST_IN_KERNEL", 10)
    assert accuracy("wl", marked()) > 0.85


def test_batches_equal_those_that_pyg_collates():
    dataset, graphs = marked(), np.array([7, 2, 31])
    x, edge_index, owners, _ = baselines_pyg.Batches(dataset, graphs)(graphs)
    expected = Batch.from_data_list(to_pyg(dataset.subset(graphs)))
    assert torch.equal(x, expected.x)
    assert torch.equal(owners, expected.batch)
    assert sorted(edge_index.T.tolist()) == sorted(expected.edge_index.T.tolist())


def test_names_are_expanded_and_checked():
    config = configure(patterns="cycle:5-6,star")
    assert baseline_names(config, "wl, single") == ["wl", "single:cycle:5-6", "single:star"]
    with pytest.raises(InputError, match="no baseline 'gin'"):
        baseline_names(configure(supervised=False), "gin")
