from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import pxgl_core as pxgl
from pxgl_core.models.adam import Adam
from pxgl_core.models.batch import make_batch, merged
from pxgl_core.models.config import configure
from pxgl_core.models.gcn import Gcn
from pxgl_core.models.inputs import Vocabulary
from pxgl_core.models.minmax import minmax_kernel
from pxgl_core.models.model import Head
from pxgl_core.models.sample import visible_counts
from pxgl_core.models.sparse import Sparse
from pxgl_core.patterns.counted import count_patterns
from tests.graphs import dataset_of, shuffled, small_graphs
from tests.kinds import every_kind, trained


@given(small_graphs())
def test_plain_gcn_equals_torch_geometric(graph):
    from torch_geometric.nn import GCNConv

    x = torch.randn(len(graph), 5, generator=torch.Generator().manual_seed(0))
    edges = np.array(graph.edges, int).reshape(-1, 2)
    gcn = Gcn(5, 4, depth=3, residual=False, random=torch.Generator().manual_seed(0))
    found = gcn(make_batch(sparse.csr_array(x.numpy()), edges, np.array([len(graph)])))
    for matrix in (gcn.embedding, *gcn.layers):
        layer = GCNConv(*matrix.shape, bias=False)
        layer.lin.weight.data = matrix.data.T
        x = layer(x, torch.tensor(np.vstack([edges, edges[:, ::-1]]).T)).relu()
    torch.testing.assert_close(found[0], x.mean(dim=0))


def test_sparse_product_has_the_dense_gradient():
    matrix = sparse.random_array((6, 4), density=0.5, rng=0)
    first, second = (torch.arange(12.0).reshape(4, 3).requires_grad_() for _ in range(2))
    (Sparse(matrix) @ first).square().sum().backward()
    (torch.tensor(matrix.toarray()).float() @ second).square().sum().backward()
    torch.testing.assert_close(first.grad, second.grad)


@given(st.integers(0, 1000), st.sampled_from([0.01, 0.05, 0.6]))
def test_minmax_kernel_is_literal_finite_and_positive_semidefinite(seed, density):
    counts = sparse.random_array((60, 9), density=density, rng=seed, format="csr")
    rows = counts.toarray()
    shared, union = (f(rows[:, None], rows).sum(axis=2) for f in (np.minimum, np.maximum))
    kernel = minmax_kernel(counts, counts)
    expected = np.divide(shared, union, out=np.ones_like(union), where=union > 0)
    np.testing.assert_allclose(kernel, expected, atol=1e-5)
    assert np.linalg.eigvalsh(kernel.astype(float)).min() > -1e-4


@given(st.integers(0, 1000))
def test_integrated_gradient_adds_up_exactly(seed):
    rng = np.random.default_rng(seed)
    sizes = [(4, 8), (8, 8), (8, 3)]
    head = Head(tuple((rng.normal(size=size), rng.normal(size=size[1])) for size in sizes))
    start, end, output = rng.normal(size=4), rng.normal(size=4), rng.normal(size=3)
    change = (head(end) - head(start)) @ output
    assert head.mean_gradient(start, end, output) @ (end - start) == pytest.approx(change)


def test_paper_preset_averages_q_distinct_labelled_subgraphs():
    config, graphs = configure(preset="paper", patterns="path", q=4), np.arange(20)
    counted = count_patterns(pxgl.generate("planted-cycle", graphs=20), config.patterns)
    counts = visible_counts(counted, 0, graphs, config)
    assert np.diff(counts.indptr).tolist() == [4] * 20
    assert not counted["path"].is_shape[counts.indices].any()
    (given,) = Vocabulary.fit(counted, graphs, config, None).inputs(counted, graphs)
    assert given.weights.data.tolist() == [0.25] * 80


def test_tens_of_thousands_of_labels_stay_sparse():
    graphs = [nx.path_graph(100) for _ in range(300)]
    for number, graph in enumerate(graphs):
        nx.set_node_attributes(graph, {n: f"{number // 2}-{n}" for n in graph}, "label")
    dataset, config = dataset_of(graphs), configure(patterns="path:2")
    counted, everything = count_patterns(dataset, config.patterns), np.arange(300)
    (given,) = Vocabulary.fit(counted, everything, config, None).inputs(counted, everything)
    assert len(dataset.node_label_names) == 15_000
    assert 0 < given.batch.features.matrix.nnz < 20_000


@every_kind
def test_real_occurrences_give_the_same_parts_as_examples(kind):
    run, graphs = trained(kind), np.arange(6)
    shape = (len(run.dataset.node_labels), len(run.dataset.node_label_names))
    silent = replace(run.counted, label_noise=sparse.csr_array(shape))
    encoder = run.model(0).encoder
    expected = encoder.parts(run.counted, graphs)
    np.testing.assert_allclose(encoder.parts(silent, graphs), expected, atol=1e-4)


@every_kind
def test_stored_encoder_repeats_the_held_out_parts(kind):
    run = pxgl.open_run(trained(kind).id)
    fold = run.folds[1]
    found = run.model(1).encoder.parts(run.counted, fold.split.test)
    np.testing.assert_allclose(found, fold.parts, atol=1e-5)
    assert np.abs(found).max() > 0


@pytest.mark.parametrize(
    "settings",
    [{"q": 0}, {"method": "svm"}, {"depht": 3}, {"objective": "kl"}, {"learning_rate": "nan"}],
)
def test_bad_settings_are_named(settings):
    with pytest.raises(pxgl.InputError, match=next(iter(settings))):
        configure(**settings)


@pytest.mark.parametrize("residual", [False, True])
@given(graph=small_graphs())
def test_merging_alike_nodes_changes_no_output_and_no_gradient(residual, graph):
    graphs = [graph, shuffled(graph), nx.cycle_graph(5), nx.star_graph(4)]
    dataset = dataset_of(graphs)
    features = sparse.csr_array(np.eye(2)[dataset.node_labels])
    batch = make_batch(features, dataset.edge_list()[0], dataset.node_counts)
    gcn, results = Gcn(2, 8, 3, residual, torch.Generator().manual_seed(0)), []
    for form in (batch, merged([batch], 3)):
        output = gcn(form)
        results.append((output, *torch.autograd.grad(output.square().sum(), [*gcn.parameters()])))
    torch.testing.assert_close(*results, rtol=1e-4, atol=1e-4)
    assert form.pooling.matrix.shape[1] <= len(graph) + 3


def test_adam_takes_the_steps_of_torchs_class():
    ours, theirs = (torch.tensor([1.0, -2.0], requires_grad=True) for _ in range(2))
    unused = torch.ones(1, requires_grad=True)
    optimisers = Adam([ours, unused], 0.1, 0.9), torch.optim.Adam([theirs], 0.1, (0.9, 0.9))
    for _ in range(5):
        for parameter, optimiser in zip((ours, theirs), optimisers, strict=True):
            parameter.pow(4).sum().backward()
            optimiser.step()
        theirs.grad = None
    torch.testing.assert_close(ours, theirs)
