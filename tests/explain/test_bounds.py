import math
from functools import cache

import networkx as nx
import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from pxgl_core.errors import InputError
from pxgl_core.explain import theorems
from pxgl_core.explain.bounds import _verdict, carry_over, drift_bounds
from pxgl_core.explain.lipschitz import gcn_bounds
from pxgl_core.explain.perturbation import KINDS, Perturbation, Perturbed, edit
from pxgl_core.hashing import name_hashes
from pxgl_core.models.batch import make_batch
from pxgl_core.models.config import configure
from pxgl_core.models.gcn import Gcn
from pxgl_core.patterns.subgraphs import Subgraphs
from pxgl_core.training.baselines import fit_plan
from pxgl_core.training.plan import make_plan
from tests.graphs import dataset_of
from tests.one_core import one_core  # noqa: F401

GRAPHS = 30


def train(**options):
    """Graph 0 is a ring of six nodes, half of them labelled A."""
    rng = np.random.default_rng(0)
    graphs = [nx.cycle_graph(6)] + [nx.gnp_random_graph(8, 0.4, seed) for seed in range(1, GRAPHS)]
    for graph in graphs:
        nx.set_node_attributes(graph, {node: "AB"[node // 3 % 2] for node in graph}, "label")
    for graph in graphs[1:]:
        nx.set_edge_attributes(graph, {e: "-="[rng.integers(2)] for e in graph.edges}, "label")
    dataset = dataset_of(graphs, np.arange(GRAPHS) % 2)
    return fit_plan(make_plan(dataset, configure(**{"epochs": 5, "folds": 2} | options)))


@cache
def trained(preset):
    return train(preset=preset, patterns="path:2-4,graphlet:3-4,cycle,star,walk:2-3,subtree")


@given(
    st.sampled_from(["default", "paper"]),
    st.integers(0, GRAPHS - 1),
    st.dictionaries(st.sampled_from(KINDS), st.floats(0.05, 1), min_size=1),
    st.integers(0, 1000),
)
def test_drift_never_exceeds_the_derived_bound(preset, graph, strengths, seed):
    found = drift_bounds(trained(preset), graph, Perturbation(**strengths), seed)
    assert found.drift <= found.derived + 1e-5 * found.diameter


@settings(max_examples=300)
@given(st.booleans(), st.integers(1, 3), st.integers(2, 4), st.integers(0, 10**6), st.booleans())
def test_bound_holds_for_narrow_networks_where_it_is_close(residual, depth, size, seed, edges_only):
    drift, bound = narrow_case(residual, depth, size, seed, edges_only)
    assert drift <= bound * (1 + 1e-4) + 1e-6


@pytest.mark.parametrize("residual", [False, True])
def test_bound_on_edge_changes_is_nearly_reached(residual):
    cases = [narrow_case(residual, 1, 4, seed, True) for seed in range(200)]
    assert max(drift / bound for drift, bound in cases if bound > 1e-6) > 0.25


def narrow_case(residual, depth, size, seed, edges_only):
    rng = np.random.default_rng(seed)
    gcn = Gcn(1, 1, depth, residual, torch.Generator().manual_seed(seed))
    pairs, x = np.column_stack(np.triu_indices(size, 1)), rng.normal(size=(size, 1))
    noisy = x if edges_only else x + rng.normal(size=x.shape)
    before, after = (
        make_batch(sparse.csr_array(own), pairs[rng.random(len(pairs)) < 0.5], np.array([size]))
        for own in (x, noisy)
    )
    drift = float((gcn(after) - gcn(before)).detach().norm())
    return drift, gcn_bounds(gcn, before, after, np.array([size]))[0]


@pytest.mark.parametrize("encoder", ["counting", "plain"])
def test_derived_bound_is_attained_when_all_weights_point_one_way(encoder):
    """So no factor can be lost or added: layers, readout, gain, counts, scale or λ."""
    run = train(encoder=encoder, patterns="cycle,clique,path:2", depth=3)
    model = run.model(run.fold_of(1))
    with torch.no_grad():
        for branch in model.encoder.branches:
            for matrix in branch.gcn.parameters():
                matrix.fill_(0.05)
            branch.gcn.embedding[1:] = 0
    alone = run.dataset.subset([1])
    # Noise on both labels would not be in line with the weights, which read the first only.
    label = name_hashes(("A", "B")) == model.encoder.vocabulary.node_labels[0]
    noise = np.zeros((len(alone.node_labels), 2))
    noise[:, label] = 0.5
    found = drift_bounds(run, 1, Perturbed(alone, sparse.csr_array(noise)))
    assert found.drift > 0
    assert found.drift == pytest.approx(found.derived, rel=1e-3)


def test_theorem_5_1_fails_when_a_ring_becomes_two_triangles():
    run = trained("paper")
    triangles = edit(run.dataset, 0, remove=[(2, 3), (5, 0)], add=[(0, 2), (3, 5)])
    found = drift_bounds(run, 0, triangles)
    assert found.theorem == 0
    assert 1e-3 * found.diameter < found.drift <= found.derived
    assert "does not hold" in found.sentences[2]


def test_theorem_5_1_equals_a_case_worked_by_hand():
    x = sparse.csr_array(np.eye(2))
    joined = theorems.Matrices(sparse.csr_array([[0.0, 1], [1, 0]]), x)
    parted = theorems.Matrices(sparse.csr_array((2, 2)), 2 * x)
    # n = 2, α = 1, b = 2, ‖Δ_A‖ = 1, β_X = ‖Δ_X‖ = √2, ‖Δ_D‖ = 1 − √½; β_W = 3 and L = 2.
    bracket = 4 * 2**0.5 + 2 * 2 * 2**0.5 * 2 * (1 - 0.5**0.5)
    expected = 2**-0.5 * 9 * 3 / 4 * bracket
    assert theorems.theorem_5_1(joined, parted, 3, 2) == pytest.approx(expected)


def test_norm_of_a_large_graph_needs_no_dense_matrix():
    star = nx.to_scipy_sparse_array(nx.star_graph(400), dtype=float)
    assert theorems.symmetric_norm(star) == pytest.approx(math.sqrt(400))


def test_held_occurrence_loses_cut_edges_and_gains_only_new_ones():
    square = dataset_of([nx.cycle_graph(4)])
    chain = np.array([[0, 1], [1, 2], [2, 3]])
    path = Subgraphs(np.array([4]), np.array([False]), np.arange(4), chain, np.zeros(3, int))
    changed = edit(square, 0, remove=[(1, 2)], add=[(0, 2)]).dataset
    assert sorted(carry_over(path, square, changed).edges.tolist()) == [[0, 1], [0, 2], [2, 3]]


def test_no_change_gives_no_drift_and_zero_bounds():
    found = drift_bounds(trained("default"), 3, Perturbation())
    assert (found.drift, found.derived, found.theorem, found.recounted_drift) == (0, 0, 0, 0)
    assert "vacuous" not in " ".join(found.sentences)


def test_sentences_say_what_is_vacuous_and_what_is_not_covered():
    found = drift_bounds(trained("default"), 3, Perturbation(drop_edges=0.8))
    assert found.derived > found.diameter
    assert "vacuous" in found.sentences[1]
    for limit in ("appear or vanish", "looked up", "subtrees", "Δ_D"):
        assert limit in " ".join(found.sentences)


def test_kernel_run_says_that_the_theorem_does_not_apply():
    found = drift_bounds(train(method="egk", patterns="cycle"), 0, Perturbation(drop_edges=0.5))
    assert not found.applies
    assert found.theorem is None
    assert "kernels" in found.sentences[0]


def test_unknown_graph_is_refused():
    with pytest.raises(InputError, match="no graph 99"):
        drift_bounds(trained("default"), 99, Perturbation())


@pytest.mark.parametrize(
    ("derived", "theorem", "said"),
    [
        (9, 9, "Both bounds are vacuous"),
        (2, 9, "network holds, and the paper's theorem is vacuous"),
        (9, 0, "network is vacuous, and the paper's theorem does not hold"),
    ],
)
def test_the_headline_says_whether_each_bound_is_of_use(derived, theorem, said):
    assert said in _verdict(drift=1, derived=derived, theorem=theorem, diameter=5)
