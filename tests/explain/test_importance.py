from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pxgl_core as pxgl
from pxgl_core.data.teaching import TEACHING_SETS
from pxgl_core.explain.bootstrap import bootstrap, holm
from pxgl_core.explain.importance import remixed_accuracy
from pxgl_core.explain.shapley import shapley_values
from pxgl_core.models.model import Head, Readout
from pxgl_core.training.metrics import brier
from tests.kinds import every_kind, trained

both_methods = pytest.mark.parametrize("method", ["gnn", "egk"])


@given(st.integers(0, 1000))
def test_shapley_values_equal_the_mean_over_orders(seed):
    rng = np.random.default_rng(seed)
    head = Head(tuple((rng.normal(size=s), rng.normal(size=s[1])) for s in [(3, 5), (5, 2)]))
    readout = Readout(np.array([0.5, 0, 0.2, 0.3]), rng.normal(size=(4, 3)), head)
    parts, truth = rng.normal(size=(4, 6, 3)), rng.integers(2, size=6)

    def error(players):
        weights = readout.weights * np.isin(range(4), players)
        return brier(readout.probabilities(parts, weights), truth)

    expected = np.zeros((4, 6))
    for order in permutations(range(4)):
        for place, player in enumerate(order):
            expected[player] += (error(order[:place]) - error(order[: place + 1])) / 24
    np.testing.assert_allclose(shapley_values(readout, parts, truth), expected, atol=1e-12)


def test_duplicates_do_not_narrow_an_interval():
    values = np.random.default_rng(0).normal(size=100)
    once = bootstrap({"x": values}, np.ones(100), np.arange(100))["x"]
    repeated = bootstrap({"x": values.repeat(9)}, np.ones(900), np.arange(100).repeat(9))["x"]
    assert once.high - once.low == pytest.approx(2 * 1.96 * values.std() / 10, rel=0.12)
    assert repeated.high - repeated.low == pytest.approx(once.high - once.low)


def test_holm_adjustment():
    assert holm(np.array([0.04, 0.01, 0.03, 0.9])) == pytest.approx([0.09, 0.04, 0.09, 0.9])


@both_methods
@pytest.mark.parametrize("pattern", ["cycle", "clique", "wheel", "star"])
def test_the_planted_pattern_leads(method, pattern):
    run = pxgl.train(f"planted-{pattern}", method=method)
    assert run.metrics["accuracy"]["mean"] >= 0.95
    assert run.importance["shapley"].drop("graphlet").idxmax() == pattern
    assert run.importance.loc[pattern, "lambda"] > 2 / 8
    assert run.importance.loc[pattern, "verdict"] == "matters"
    assert f"{pattern}s" in " ".join(run.finding[:2])


@pytest.mark.parametrize("name", ["planted-path", "planted-tree", "planted-graphlet"])
def test_the_other_teaching_sets_have_their_answer(name):
    run, (answer,) = pxgl.train(name, method="egk", folds=3), TEACHING_SETS[name].answer
    assert run.importance.loc[answer, "alone"] > 0.95
    leads = run.importance["shapley"].idxmax() == answer
    assert leads or f"specific answer is {answer}s" in " ".join(run.finding)


def test_two_patterns_that_act_together_both_matter():
    table = pxgl.train("cycle-and-clique", folds=3, patterns="cycle,clique,star,wheel").importance
    assert table.loc[["cycle", "clique"], "verdict"].tolist() == ["matters", "matters"]


def test_leading_graphlets_are_traced_to_the_narrower_pattern():
    run = pxgl.train("planted-clique", patterns="graphlet,clique,path", method="egk", folds=2)
    run.importance.loc["graphlet", ["shapley", "verdict"]] = [1.0, "matters"]
    del vars(run)["finding"]
    assert "the more specific answer is cliques" in " ".join(run.finding)
    run.importance.loc["clique", "beyond_control"] /= 2
    del vars(run)["finding"]
    assert "the more specific answer is cliques" not in " ".join(run.finding)


def test_a_pattern_that_the_model_can_do_without_is_redundant():
    run = pxgl.train("planted-clique", method="egk", folds=3)
    assert run.importance.loc["graphlet", "verdict"] == "redundant"
    assert run.importance.loc["graphlet", "closest"] == "clique"


@both_methods
def test_size_is_named_first_when_only_size_matters(method):
    assert pxgl.train("size-only", method=method, folds=3).finding[0].startswith("Graph size alone")


@both_methods
@pytest.mark.parametrize(("name", "shuffle"), [("pure-noise", False), ("planted-cycle", True)])
def test_there_is_nothing_to_explain_without_signal(method, name, shuffle):
    run = pxgl.train(pxgl.generate(name, graphs=150), method=method, shuffle_labels=shuffle)
    assert "nothing to explain" in run.finding[0]
    assert set(run.importance["verdict"]) == {"no evidence"}


@both_methods
def test_an_own_pattern_gets_a_weight_and_a_verdict_and_is_stored(method):
    house = pxgl.custom_pattern("house", "a-b-c-d-e-a, a-c")
    run = pxgl.train("planted-graphlet", method=method, patterns=["star", house], folds=2)
    reopened = pxgl.open_run(run.id)
    assert reopened.config.patterns[1] == house
    assert reopened.importance.loc["house", "verdict"] == "matters"
    assert "“house”" in reopened.finding[0]


def test_smarts_counts_its_matches():
    nitro = pxgl.custom_pattern("nitro", smarts="[N+](=O)[O-]")
    molecules = ["c1ccccc1", "O=[N+]([O-])c1ccccc1", "O=[N+]([O-])CC[N+](=O)[O-]"]
    assert pxgl.count(molecules, [nitro])["nitro"].tolist() == [0, 1, 2]
    assert pxgl.count(["CCO"], pxgl.custom_pattern("OH", smarts="O[H]"))["OH"].tolist() == [1]
    with pytest.raises(pxgl.InputError, match="labels include A"):
        pxgl.train("planted-cycle", patterns=pxgl.custom_pattern("mine", "a-b, a=N"))
    with pytest.raises(pxgl.InputError, match="molecules"):
        pxgl.train("planted-cycle", patterns=[nitro])


@every_kind
def test_evidence_is_coherent(kind):
    run = trained(kind)
    table, own = run.importance, run.evidence.controls.loc["model", "accuracy"]
    assert np.isfinite(table.select_dtypes("number")).all(axis=None)
    assert (table["shapley_low"] <= table["shapley"] + 1e-9).all()
    assert (table["shapley"] <= table["shapley_high"] + 1e-9).all()
    assert remixed_accuracy(run, np.ones(len(table))) == pytest.approx(own)
    assert ("structure found" in " ".join(run.finding)) == (not run.config.supervised)
    assert ("to the letter" in " ".join(run.finding)) == (run.config.preset == "paper")


def test_a_stray_class_does_not_decide_the_finding():
    dataset = pxgl.generate("planted-cycle", graphs=320)
    dataset = dataset.subset(np.argsort(dataset.targets, kind="stable")[:190])
    targets = dataset.targets.copy()
    targets[0] = 2
    dataset = replace(dataset, targets=targets, class_names=("no ring", "ring", "typo"))
    run = pxgl.train(dataset, method="egk", folds=3)
    assert run.importance.loc["cycle", "verdict"] == "matters"
    assert "“typo”" in run.finding[-1]


def test_all_folds_agree_on_whether_to_balance():
    dataset = pxgl.generate("planted-cycle", graphs=168)
    dataset = dataset.subset(np.argsort(dataset.targets, kind="stable")[:105])
    run = pxgl.train(dataset, method="egk")
    assert [fold.controls.chance[0, 0] for fold in run.folds] == pytest.approx([0.5] * 5, abs=0.03)


def test_a_handful_of_held_out_graphs_gives_no_verdict():
    run = pxgl.train(pxgl.generate("planted-cycle", graphs=80), method="egk", repeats=1)
    assert run.finding[0].startswith("Only 8 different graphs were held out")
    assert set(run.importance["verdict"]) == {"no evidence"}
