"""Finding the planted nodes of held-out graphs, against PyG's GNNExplainer on a GIN."""

from collections.abc import Iterator

import numpy as np
import torch
from torch_geometric.explain import Explainer, GNNExplainer

from benchmarks import ours
from benchmarks.measure import Comparison, Options, timed
from pxgl_core.data.teaching import generate_with_truth
from pxgl_core.errors import InputError
from pxgl_core.explain.attribution import explain_graphs
from pxgl_core.models.config import configure
from pxgl_core.training import baselines_pyg as pyg
from pxgl_core.training.controls import Problem
from pxgl_core.training.metrics import auroc
from pxgl_core.training.plan import make_plan
from pxgl_core.training.trained import Trained

GRAPHS = 1000  # enough for the GIN to have a fair chance of learning the motif


def explain(name: str, options: Options) -> Iterator[Comparison]:
    """The GIN always trains in full, and GNNExplainer is credited with the better of its masks."""
    dataset, planted = generate_with_truth(name, graphs=options.graphs or GRAPHS)
    split = make_plan(dataset, configure()).splits[0]
    holding = [graph for graph in split.test if planted[dataset.nodes_of(graph)].any()]
    graphs = np.array(holding[: options.sample])
    if not len(graphs):
        raise InputError(f"{name} has no planted motif. Choose a set such as planted-cycle.")

    def mean_auroc(scores: list[np.ndarray]) -> float:
        truths = (planted[dataset.nodes_of(graph)] for graph in graphs)
        return float(np.mean([auroc(*pair) for pair in zip(scores, truths, strict=True)]))

    batches = pyg.Batches(dataset, split.train)
    gin = pyg.fit_network("gin", batches, Problem(split, dataset.targets, 2), seed=0)
    right = pyg.probabilities(gin, batches, split.test).argmax(1) == dataset.targets[split.test]
    _masks(gin, batches, graphs[:1])  # warms up
    theirs, masks = timed(_masks, gin, batches, graphs)
    their_auroc = max(map(mean_auroc, masks))
    for method in ("gnn", "egk"):
        trained = ours.census_and_fit(dataset, configure(method=method), split)
        _node_scores(trained, graphs[:1])
        seconds, scores = timed(_node_scores, trained, graphs)
        yield Comparison(
            f"Node scores per graph, {method}",
            name,
            "GNNExplainer on a GIN",
            seconds / len(graphs),
            theirs / len(graphs),
            note=f"Node AUROC on {len(graphs)} graphs: {mean_auroc(scores):.3f} against "
            f"{their_auroc:.3f}. Test accuracy: {trained.metrics['accuracy']['mean']:.3f} against "
            f"{right.mean():.3f}.",
        )


def _node_scores(trained: Trained, graphs: np.ndarray) -> list[np.ndarray]:
    """Counting the graphs is on the clock."""
    counted = trained.count(trained.dataset.subset(graphs))
    found = explain_graphs([trained.model(0)], counted, np.arange(len(graphs)), trained.outcomes)
    return [explanation.node_scores for explanation in found]


def _masks(
    gin: pyg.Classifier, batches: pyg.Batches, graphs: np.ndarray
) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """Each graph's node mask, and each node's strongest edge in the edge mask."""
    torch.manual_seed(0)
    explainer = Explainer(
        gin,
        GNNExplainer(),
        explanation_type="model",
        model_config={
            "mode": "multiclass_classification",
            "task_level": "graph",
            "return_type": "raw",
        },
        node_mask_type="object",
        edge_mask_type="object",
    )
    by_nodes, by_edges = [], []
    for graph in graphs:
        x, edge_index, *_ = batches(np.array([graph]))
        found, strongest = explainer(x, edge_index), np.zeros(len(x))
        for ends in edge_index.numpy():
            np.maximum.at(strongest, ends, found.edge_mask.numpy())
        by_nodes.append(found.node_mask.numpy().ravel())
        by_edges.append(strongest)
    return by_nodes, by_edges
