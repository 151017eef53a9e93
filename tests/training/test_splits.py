import json
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pxgl_core as pxgl
from pxgl_core.data.dataset import Note
from pxgl_core.models.config import configure
from pxgl_core.training.metrics import auroc, classification_scores, clustering_scores
from pxgl_core.training.plan import make_plan
from tests.graphs import dataset_of

DATASET = pxgl.generate("planted-cycle", graphs=100)


@given(st.integers(0, 1000), st.integers(2, 10))
def test_folds_hold_out_each_graph_once_and_keep_duplicates_together(seed, folds):
    originals = np.random.default_rng(seed).integers(100, size=150)
    plan = make_plan(DATASET.subset(originals), configure(seed=seed, folds=folds))
    assert sorted(np.concatenate([split.test for split in plan.splits])) == list(range(150))
    for split in plan.splits:
        assert sorted(np.concatenate(split)) == list(range(150))
        assert sum(len(set(originals[part])) for part in split) == len(set(originals))


def test_repeats_are_stratified_80_10_10_and_differ():
    first, second = make_plan(DATASET, configure(repeats=2)).splits
    assert [np.bincount(DATASET.targets[part]).tolist() for part in first] == [
        [40, 40],
        [5, 5],
        [5, 5],
    ]
    assert set(first.test) != set(second.test)


def test_scaffold_splits_share_no_scaffold():
    from pxgl_core.data.molecules import scaffold_groups

    dataset = pxgl.load("sulfonamides")
    scaffolds = scaffold_groups(dataset)
    for train, _, test in make_plan(dataset, configure(scaffolds=True, folds=3)).splits:
        assert not set(scaffolds[train]) & set(scaffolds[test])


def test_splits_from_a_file_are_used_as_they_are_and_leaks_are_reported(tmp_path):
    lists = {"train": list(range(40)), "validation": list(range(40, 50))}
    path = tmp_path / "splits.json"
    path.write_text(json.dumps([{"test": list(range(50, 62)), "model_selection": [lists]}]))
    run = pxgl.train(DATASET.subset([*range(60), 0, 1, 70]), method="egk", splits=path)
    assert run.folds[0].split.validation.tolist() == lists["validation"]
    assert run.leaked_duplicates == 2
    assert "2 test graphs have a duplicate" in run.finding[-1]
    assert run.explain(55).held_out and not run.explain(3).held_out
    assert run.predictions["prediction"][62] == ""


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{", "JSON"),
        ("[]", "list of folds"),
        ("[3]", "fold 0"),
        ('[{"test": [1], "holdout": [2]}]', "holdout"),
        ('[{"test": [100]}]', "0 to 99"),
        ('[{"test": "1"}]', "fold 0"),
        ('[{"train": [1, 2, 3], "validation": [4], "test": [3]}]', "graph 3 is listed twice"),
        ('[{"train": [1, 2, 3]}]', "test"),
    ],
)
def test_bad_splits_file_is_named(tmp_path, text, message):
    (tmp_path / "splits.json").write_text(text)
    with pytest.raises(pxgl.InputError, match=message):
        make_plan(DATASET, configure(), tmp_path / "splits.json")


@pytest.mark.parametrize(
    ("sizes", "classes", "message"),
    [
        (range(2, 6), "abab", "at least 10"),
        ([3] * 20, "ab" * 10, "1 different graph;"),
        (range(2, 22), "a" * 20, "two classes"),
        (range(2, 22), "a" * 19 + "b", "two classes"),
        (range(2, 22), None, "no classes"),
    ],
)
def test_untrainable_data_gets_its_reason(sizes, classes, message):
    dataset = dataset_of([nx.path_graph(size) for size in sizes], classes and list(classes))
    with pytest.raises(pxgl.InputError, match=message):
        pxgl.train(dataset)


@given(st.integers(0, 1000))
def test_scores_equal_scikit_learn(seed):
    from sklearn import metrics

    rng = np.random.default_rng(seed)
    classes, chances = np.arange(30) % 3, rng.dirichlet(np.ones(3), 30)
    found = classification_scores(chances, classes)
    assert found["auroc"] == pytest.approx(
        metrics.roc_auc_score(classes, chances, multi_class="ovr")
    )
    assert found["brier"] == pytest.approx(metrics.brier_score_loss(classes, chances))
    tied = rng.integers(3, size=30)
    assert auroc(tied, classes == 0) == pytest.approx(metrics.roc_auc_score(classes == 0, tied))


def test_clustering_accuracy_ignores_the_numbering():
    found = clustering_scores(np.array([2, 2, 0, 0, 1, 0, 1]), np.array([0, 0, 1, 1, 2, 2, -1]))
    assert found["accuracy"] == pytest.approx(5 / 6)


def test_splits_that_may_number_rows_are_refused_after_a_skip(tmp_path):
    dataset = replace(DATASET, notes=(Note("skipped", "line 3", "Not a SMILES."),))
    path = tmp_path / "splits.json"
    path.write_text(json.dumps([{"test": [10, 11, 12]}]))
    with pytest.raises(pxgl.InputError, match="rows or graphs"):
        make_plan(dataset, configure(), path)
    path.write_text(json.dumps([{"train": [*range(80)], "val": [80], "test": [*range(81, 100)]}]))
    assert make_plan(dataset, configure(), path).splits[0].validation.tolist() == [80]
