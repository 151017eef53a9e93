"""A check on an explanation: cut out what it points to, count afresh, and predict again."""

import numpy as np
import pandas as pd

from pxgl_core.data.build import with_edges
from pxgl_core.explain.attribution import Explanation
from pxgl_core.models.model import mean_probabilities
from pxgl_core.patterns.counted import count_patterns

STEPS = 5
DRAWS = 8


def faithfulness(explanation: Explanation) -> pd.DataFrame:
    """The predicted outcome's probability as subgraphs are `removed` one after another.

    `top` cuts the edges of one occurrence of each of the strongest supporting subgraphs. `random`
    cuts as many edges, taken from random occurrences, with its range over `DRAWS`.
    """
    rng, edge_count = np.random.default_rng(0), len(explanation.edges)
    top = _top_cuts(explanation)
    cuts = [top]
    for _ in range(DRAWS):
        order = _random_order(explanation, rng)
        cuts.append([np.isin(np.arange(edge_count), order[: cut.sum()]) for cut in top])
    keep = ~np.array(cuts).reshape(len(cuts) * len(top), edge_count)
    counted = explanation.counted
    copies = counted.dataset.subset([explanation.graph] * len(keep))
    edges, labels = copies.edge_list()
    copies = with_edges(copies, edges[keep.ravel()], labels[keep.ravel()])
    recounted = count_patterns(copies, counted.patterns, budget=counted.budget, cache=False)
    chances = mean_probabilities(explanation.models, recounted)
    chances = chances[:, explanation.target].reshape(len(cuts), -1)
    return pd.DataFrame(
        {
            "removed": range(len(top)),
            "edges": [int(cut.sum()) for cut in top],
            "top": chances[0],
            "random": chances[1:].mean(axis=0),
            "random_low": chances[1:].min(axis=0),
            "random_high": chances[1:].max(axis=0),
        }
    )


def _top_cuts(explanation: Explanation) -> list[np.ndarray]:
    """Growing masks over the edges, from none. A subgraph that is already broken is passed over."""
    cuts = [np.zeros(len(explanation.edges), bool)]
    ranked = sorted(
        (-score, m, column)
        for m, scores in enumerate(explanation.subgraph_scores)
        for column, score in zip(explanation.row(m)[0], scores, strict=True)
        if score > 0
    )
    for _, m, column in ranked[: 20 * STEPS]:
        places = explanation.places[m]
        members = places.edges[places.of(column)]
        whole = (members @ cuts[-1] == 0) & (np.diff(members.indptr) > 0)
        if whole.any() and len(cuts) <= STEPS:
            best = np.where(whole, members @ explanation.edge_scores, -np.inf).argmax()
            cuts.append(cuts[-1] | (members[[best]].toarray()[0] > 0))
    return cuts


def _random_order(explanation: Explanation, rng: np.random.Generator) -> np.ndarray:
    """All edges: those of random occurrences first, an occurrence at a time."""
    filled = [places.edges for places in explanation.places if places.edges.nnz]
    order = []
    for _ in range(40 if filled else 0):
        members = filled[rng.integers(len(filled))]
        row = rng.integers(members.shape[0])
        order.append(members.indices[slice(*members.indptr[row : row + 2])])
    return pd.unique(np.concatenate([*order, rng.permutation(len(explanation.edges))]))
