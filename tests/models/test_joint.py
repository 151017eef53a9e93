"""The quick forms that training uses, against the plain ones."""

import networkx as nx
import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from pxgl_core.models.config import configure
from pxgl_core.models.joint import Joint
from pxgl_core.models.mixture import LEAST_VARIANCE, StandardisedMix
from pxgl_core.models.sparse import Sparse
from pxgl_core.patterns.counted import count_patterns
from pxgl_core.training.learner import Learner
from pxgl_core.training.task import Task
from tests.graphs import dataset_of
from tests.kinds import with_attributes

GRAPHS = [nx.wheel_graph(6), nx.wheel_graph(7), nx.ladder_graph(4), nx.petersen_graph()] * 2
SETTINGS = [
    {},
    {"depth": 1},
    {"patterns": "subtree"},
    {"preset": "paper"},
    {"preset": "paper", "patterns": "cycle,subtree,star"},
]


def task_of(**settings):
    dataset, config = with_attributes(dataset_of(GRAPHS)), configure(**settings)
    counted = count_patterns(dataset, config.patterns, cache=False)
    return Task(counted, config, np.arange(6), np.arange(6, 8), np.arange(8) % 2, 2, 0, print)


@pytest.mark.parametrize("settings", SETTINGS)
def test_a_joint_step_is_the_step_of_each_branch(settings):
    task = task_of(**settings)
    ours, theirs = Learner(task).encoder, Learner(task).encoder
    inputs = ours.vocabulary.inputs(task.counted, task.graphs)
    joint = Joint(ours.branches, inputs, task.config)
    each = [b.vectors(x.batch, x.slots) for b, x in zip(theirs.branches, inputs, strict=True)]
    torch.testing.assert_close(joint(), torch.cat(each), rtol=1e-4, atol=1e-5)
    before = [parameter.clone() for parameter in ours.network.parameters()]
    for vectors, module in ((joint(), joint), (torch.cat(each), theirs.network)):
        vectors.square().sum().backward()
        for parameter in module.parameters():
            parameter.data -= 0 if parameter.grad is None else 0.1 * parameter.grad
    joint.hand_back()
    after = list(ours.network.parameters())
    torch.testing.assert_close(after, list(theirs.network.parameters()), rtol=1e-3, atol=1e-4)
    assert not all(map(torch.equal, before, after))


@given(st.integers(0, 1000), st.integers(1, 3), st.integers(2, 6))
def test_the_mix_has_autograds_value_and_gradients(seed, patterns, graphs):
    random = torch.Generator().manual_seed(seed)
    weights = torch.randn(patterns * graphs, 7, generator=random).relu()
    vectors = torch.randn(7, 4, generator=random, requires_grad=True)
    shares = torch.rand(patterns, generator=random, requires_grad=True)
    sums = (weights @ vectors).view(patterns, graphs, 4)
    centred = sums - sums.mean(dim=1, keepdim=True)
    scale = (centred.square().mean(dim=(1, 2)) + LEAST_VARIANCE).sqrt()
    plain = torch.einsum("m,mnd->nd", shares / scale, centred)
    quick = StandardisedMix.apply(Sparse(sparse.csr_array(weights.numpy())), vectors, shares)
    pull = torch.randn(graphs, 4, generator=random)
    results = [(g, *torch.autograd.grad(g, [vectors, shares], pull)) for g in (quick, plain)]
    torch.testing.assert_close(*results, rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize("settings", SETTINGS)
def test_a_step_stays_on_the_chosen_device(settings):
    learner = Learner(task_of(device="meta", **settings))
    vectors = learner.vectors()
    learner.classify(learner.training_g(vectors, learner.batches[0])).sum().backward()
    assert learner.validation_g(vectors).is_meta
    assert all(parameter.grad.is_meta for parameter in learner.parameters())
