import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pxgl_core as pxgl
from pxgl_core.data.convert import to_networkx
from pxgl_core.explain.perturbation import KINDS, Perturbation, edit, perturb
from pxgl_core.explain.robustness import Probe
from pxgl_core.patterns.graphs import is_simple
from tests.kinds import every_kind, trained

DATASET, ALL = pxgl.generate("planted-cycle", graphs=60), np.arange(60)


def edges(**strengths):
    changed = perturb(DATASET, ALL, Perturbation(**strengths)).dataset
    return set(map(tuple, changed.edge_list()[0].tolist()))


def test_strengths_are_shares_of_the_edges_and_nest():
    whole = edges()
    assert edges(drop_edges=0.5) < edges(drop_edges=0.2) < whole
    assert whole < edges(add_edges=0.2) < edges(add_edges=0.5)
    assert len(edges(drop_edges=0.2)) / len(whole) == pytest.approx(0.8, abs=0.03)
    assert len(edges(add_edges=0.2)) / len(whole) == pytest.approx(1.2, abs=0.03)
    rewired = edges(rewire_edges=0.2)
    assert len(rewired) / len(whole) == pytest.approx(1, abs=0.01)
    assert len(rewired - whole) / len(whole) == pytest.approx(0.2, abs=0.03)


@given(st.lists(st.floats(0, 1), min_size=5, max_size=5), st.integers(0, 99))
def test_perturbed_graphs_stay_simple(strengths, seed):
    changed = perturb(DATASET, ALL[:5], Perturbation(*strengths), seed).dataset
    assert is_simple(changed.node_offsets, changed.edge_offsets, changed.neighbours)
    assert np.array_equal(changed.node_counts, DATASET.node_counts[:5])


def test_degree_labels_follow_the_changed_edges():
    dataset = pxgl.load([nx.star_graph(4)], unlabelled=True)
    changed = edit(dataset, 0, remove=[(0, 1), (2, 0)]).dataset
    labels = [label for _, label in to_networkx(changed, 0).nodes(data="label")]
    assert labels == ["deg 2", "deg 0", "deg 0", "deg 1", "deg 1"]


@every_kind
def test_zero_strength_changes_nothing_and_any_other_moves_g(kind):
    run = trained(kind)
    probe = Probe(run, most=12)
    still = probe.respond(Perturbation())
    assert (still.drift, still.flipped, still.rank_agreement) == (0, 0, 1)
    np.testing.assert_allclose(still.after, run.probabilities[probe.graphs], atol=1e-5)
    for name in KINDS:
        assert probe.respond(Perturbation(**{name: 0.5})).drift > 0


def test_the_floor_shows_what_sampling_alone_does():
    assert Probe(trained("gnn-paper"), most=12).floor().drift > 0.01


@pytest.mark.parametrize("kind", ["gnn", "egk"])
def test_changed_graphs_are_counted_afresh(kind):
    run = trained(kind)
    graph = int(np.flatnonzero(run.dataset.targets)[0])
    ring = next(c for c in nx.chordless_cycles(to_networkx(run.dataset, graph)) if len(c) == 6)
    response = Probe(run, [graph]).compare(edit(run.dataset, graph, remove=[ring[:2]]))
    assert response.after[0, 1] < response.before[0, 1] - 0.3
    curve = Probe(run, most=40).curve("drop_edges", [0, 0.5], draws=1)
    assert curve["accuracy"][1] < curve["accuracy"][0] - 0.15


@pytest.mark.parametrize("strength", [-0.1, 10, float("nan")])
def test_a_strength_is_a_fraction(strength):
    with pytest.raises(pxgl.InputError, match="drop-edges"):
        Perturbation(drop_edges=strength)
