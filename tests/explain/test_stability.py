import math

import numpy as np
import pytest
from scipy import sparse

from pxgl_core.data.teaching import generate
from pxgl_core.errors import InputError
from pxgl_core.explain import theorems
from pxgl_core.explain.stability import estimate_stability
from pxgl_core.models.config import configure
from pxgl_core.training import fit_gnn
from pxgl_core.training.baselines import fit_plan
from pxgl_core.training.plan import make_plan
from tests.one_core import one_core  # noqa: F401


def train(**options):
    config = configure(**{"patterns": "cycle,path:2-3", "epochs": 8, "folds": 2} | options)
    return fit_plan(make_plan(generate("planted-cycle", graphs=60), config))


def test_each_retraining_is_linear_and_lacks_exactly_one_training_graph(monkeypatch):
    run, tasks, fit = train(), [], fit_gnn.fit_gnn
    monkeypatch.setattr(
        fit_gnn, "fit_gnn", lambda task, *rest: tasks.append(task) or fit(task, *rest)
    )
    found = estimate_stability(run, 2)
    everything = set(run.folds[0].split.train)
    assert [everything - set(task.train) for task in tasks] == [
        set(),
        *({g} for g in found.left_out),
    ]
    assert {task.config.classifier_layers for task in tasks} == {1}
    assert 0 < found.beta_delta_w < found.beta_w
    assert 0 < found.loss_change < found.eta
    assert found.vacuous
    assert "illustration" in found.sentences[0]
    assert "vacuous" in found.sentences[2]
    assert "vacuous" in found.verdict


def test_retrainings_start_from_the_same_weights():
    found = estimate_stability(train(epochs=0), 3)
    assert found.beta_delta_w == found.gamma_delta_c == 0


def test_formulas_equal_cases_worked_by_hand():
    edge = theorems.Matrices(sparse.csr_array([[0.0, 1], [1, 0]]), sparse.csr_array(np.eye(2)))
    norms = {"beta_w": 3, "beta_delta_w": 0.5, "gamma_c": 2, "gamma_delta_c": 0.1}
    # n = 2, β_X = √2 and b = 1 + α, which leaves τ β_W [0.3 + 2 (6 + 1)].
    assert theorems.theorem_5_2(edge, depth=2, **norms) == pytest.approx(2**0.5 * 3 * 14.3)
    expected = 0.5 * math.log(100) * (math.log(100) + 1) + 0.1
    assert theorems.equation_13(0.5, 100, 1 / math.e) == pytest.approx(expected)


@pytest.mark.parametrize("options", [{"method": "egk"}, {"supervised": False}])
def test_other_kinds_of_run_are_refused(options):
    with pytest.raises(InputError, match="supervised GNN"):
        estimate_stability(train(**options))
