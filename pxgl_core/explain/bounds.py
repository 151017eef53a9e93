"""How far g moves when a graph changes, beside the paper's bound and one that holds."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, cast

import numpy as np
from scipy.spatial.distance import pdist

from pxgl_core.data.dataset import Dataset, offsets
from pxgl_core.explain import theorems
from pxgl_core.explain.perturbation import Perturbation, Perturbed, perturb
from pxgl_core.explain.theorems import rounded
from pxgl_core.models.model import ensemble
from pxgl_core.patterns.census import positions_in
from pxgl_core.patterns.counted import Counted
from pxgl_core.patterns.subgraphs import Subgraphs
from pxgl_core.training.trained import Trained

if TYPE_CHECKING:
    from pxgl_core.models.network import GnnEncoder

DIAMETER_GRAPHS = 500
ROUNDING = 1e-5  # of the diameter: the network computes in single precision
NOT_A_GCN = (
    "Theorem 5.1 is about the layers of a GCN. This run uses kernels, so neither the theorem nor "
    "the bound derived for the network applies."
)


@dataclass(frozen=True)
class DriftBounds:
    """Plain distances in the space of g, not scaled ones. All are None unless it `applies`."""

    graph: int
    applies: bool
    sentences: tuple[str, ...]
    drift: float | None = None  # with the occurrences' node sets and weights held fixed
    derived: float | None = None  # a proven bound on `drift`
    theorem: float | None = None  # Theorem 5.1, which can fall below `drift`
    recounted_drift: float | None = None  # with the changed graph counted afresh
    diameter: float | None = None  # of the held-out graphs: a bound above it is vacuous


def drift_bounds(
    trained: Trained, graph: int, perturbation: Perturbation | Perturbed, seed: int = 0
) -> DriftBounds:
    """Change one graph at random, or take a changed copy such as `perturbation.edit` makes."""
    fold = trained.fold_of(graph)
    if trained.config.method != "gnn":
        return DriftBounds(graph, False, (NOT_A_GCN,))
    if not trained.dataset.node_counts[graph]:
        return DriftBounds(graph, False, ("This graph has no nodes, so nothing can change.",))
    if isinstance(perturbation, Perturbation):
        perturbation = perturb(trained.dataset, np.array([graph]), perturbation, seed)
    model = trained.model(fold)
    encoder, weights = cast("GnnEncoder", model.encoder), model.readout.weights
    before = trained.count(trained.dataset.subset([graph]))
    after = replace(trained.count(perturbation.dataset), label_noise=perturbation.label_noise)
    drift, derived = held_drift(encoder, weights, before, after)
    beta_w = max(map(theorems.spectral_norm, theorems.gcn_matrices(encoder, weights)), default=0)
    old, new = (theorems.Matrices.of(encoder.vocabulary, c, 0) for c in (before, after))
    theorem = theorems.theorem_5_1(old, new, beta_w, trained.config.depth)
    g, moved = (encoder.embed(c, np.array([0]), weights).g for c in (before, after))
    recounted = float(np.linalg.norm(moved - g))
    held_out = ensemble(trained.folds[fold].parts, weights)
    sample = np.random.default_rng(0).permutation(held_out)[:DIAMETER_GRAPHS]
    diameter = float(pdist(sample).max(initial=0))
    sentences = (
        _verdict(drift, derived, theorem, diameter),
        f"The bound derived for this network is {_judged(derived, drift, diameter)}",
        f"The paper's Theorem 5.1 gives {_judged(theorem, drift, diameter)}",
        f"With its subgraphs held in place, g moved by {rounded(drift)}. Counted afresh, the "
        f"graph moved by {rounded(recounted)}. Held-out graphs lie up to {rounded(diameter)} "
        "apart. These are plain distances, not divided by the spread as drift is elsewhere.",
        *_limits(trained, encoder),
    )
    return DriftBounds(graph, True, sentences, drift, derived, theorem, recounted, diameter)


def held_drift(
    encoder: "GnnEncoder", weights: np.ndarray, before: Counted, after: Counted
) -> tuple[float, float]:
    """‖g̃ − g‖ on the occurrences found `before`, and the derived bound. Both hold one graph."""
    import torch

    from pxgl_core.explain.lipschitz import branch_bound

    vocabulary = encoder.vocabulary
    inputs = vocabulary.inputs(before, np.array([0]), in_place=True)
    shift, bound = np.zeros(vocabulary.config.width), 0.0
    for branch, given, weight in zip(encoder.branches, inputs, weights, strict=True):
        if weight and given.subgraphs is not None and len(given.subgraphs.sizes):
            carried = carry_over(given.subgraphs, before.dataset, after.dataset)
            batch = vocabulary.batch(after, carried)
            with torch.no_grad():
                shift += weight * (branch(given._replace(batch=batch)) - branch(given))[0].numpy()
            bound += weight * branch_bound(branch, given, batch)
    return float(np.linalg.norm(shift)), float(bound)


def carry_over(subgraphs: Subgraphs, before: Dataset, after: Dataset) -> Subgraphs:
    """The same node sets, less the edges that vanished, plus the new edges inside them."""
    span, owners = len(before.node_labels), subgraphs.owners
    (old_edges, _), (new_edges, labels) = before.edge_list(), after.edge_list()

    def places_among(edges: np.ndarray, pairs: np.ndarray) -> np.ndarray:
        ends = np.sort(subgraphs.nodes[pairs], axis=1)
        return positions_in(edges @ [span, 1], ends @ [span, 1])

    earlier, later = np.triu_indices(subgraphs.sizes.max(), 1)
    rows, pairs = np.nonzero(later < subgraphs.sizes[:, None])
    inside = offsets(subgraphs.sizes)[rows, None] + np.column_stack([earlier, later])[pairs]
    # An edge that the graph always had but the occurrence skips, as a path may, stays out.
    candidates = np.vstack([subgraphs.edges, inside[places_among(old_edges, inside) < 0]])
    candidates = candidates[np.argsort(owners[candidates[:, 0]], kind="stable")]
    places = places_among(new_edges, candidates)
    return subgraphs._replace(
        edges=candidates[places >= 0], edge_labels=labels[places[places >= 0]]
    )


def _verdict(drift: float, derived: float, theorem: float, diameter: float) -> str:
    def standing(bound: float) -> str:
        if _fails(bound, drift, diameter):
            return "does not hold"
        return "is vacuous" if bound > diameter else "holds"

    ours, papers = standing(derived), standing(theorem)
    if not derived and not theorem:
        return "The change reaches nothing that the bounds cover, so both are zero."
    if ours == papers == "is vacuous":
        return "Both bounds are vacuous here: they are too loose to rule anything out."
    return f"Here the bound derived for this network {ours}, and the paper's theorem {papers}."


def _fails(bound: float, drift: float, diameter: float) -> bool:
    return drift > bound + ROUNDING * diameter


def _judged(bound: float, drift: float, diameter: float) -> str:
    if _fails(bound, drift, diameter):
        return f"{rounded(bound)}, less than g moved: here it does not hold."
    text = f"{rounded(bound)}"
    if drift > ROUNDING * diameter:
        text += f" ({rounded(bound / drift)} times the drift)"
    if bound > diameter:
        return f"{text}. It is vacuous: it would let the graph land on any held-out graph."
    return f"{text}."


def _limits(trained: Trained, encoder: "GnnEncoder") -> list[str]:
    config, fixed = trained.config, []
    if config.encoder == "counting":
        fixed.append("the vector looked up for each subgraph")
    if any(pattern.family == "subtree" for pattern in config.patterns):
        fixed.append("subtrees")
    if encoder.cells:
        fixed.append("the counts of node attributes")
    sentences = [
        f"The theorem is read with {theorems.DELTA_D}. It gives 0 for any rewiring that keeps all "
        "degrees, so it is no certificate.",
        "Neither bound covers subgraphs that appear or vanish, so neither limits the drift of the "
        "graph counted afresh.",
    ]
    if config.encoder == "counting" or config.standardise:
        sentences[0] += " It describes the paper's plain GCN, from which this run departs."
    if fixed:
        sentences[1] += f" Also held fixed, and not covered: {'; '.join(fixed)}."
    return sentences
