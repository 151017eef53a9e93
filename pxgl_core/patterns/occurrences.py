"""The occurrences of any pattern in one graph: the same ones that the census counted."""

from functools import reduce
from typing import NamedTuple

import numpy as np

from pxgl_core.data.dataset import Dataset
from pxgl_core.errors import InputError
from pxgl_core.patterns.enumerator import EXACT_LIMIT, enumerate_graph
from pxgl_core.patterns.graphs import Graphs
from pxgl_core.patterns.growth import Growth, Occurrences, joined, listed, unfold
from pxgl_core.patterns.keys import labelled_keys, new_workspace, shape_keys
from pxgl_core.patterns.pattern import Pattern, smarts_query
from pxgl_core.patterns.rules import Rule, rules_of

BUDGET = 4096  # candidates tried per graph, pattern and size
MOST_SMARTS_MATCHES = 100_000


class Keyed(NamedTuple):
    """Occurrences with the key of each one's shape and of its labelled form."""

    found: Occurrences
    shapes: np.ndarray
    labelled: np.ndarray


def budget_for(rule: Rule, budget: int | None) -> int:
    return EXACT_LIMIT if budget is None else budget * rule.budget_factor


def find(
    dataset: Dataset,
    graphs: Graphs,
    graph: int,
    pattern: Pattern,
    budget: int | None = BUDGET,
    seed: int = 0,
) -> Growth:
    """Every occurrence, or a weighted sample. `graphs` is `Graphs.of(dataset)`."""
    parts = [
        (len(rule.steps), enumerate_graph(graphs, graph, rule, budget_for(rule, budget), seed))
        for rule in rules_of(pattern)
    ]
    parts += [_match_smarts(dataset, graph, pattern, smarts) for smarts in pattern.smarts]
    return reduce(joined, (found for _, found in sorted(parts, key=lambda part: part[0])))


def find_keyed(dataset: Dataset, graph: int, pattern: Pattern, budget: int | None) -> Keyed:
    alone = dataset.subset([graph])
    graphs, space = Graphs.of(alone), new_workspace()
    found = find(alone, graphs, 0, pattern, budget)
    directed = any(rule.revisits for rule in rules_of(pattern))
    nodes, links = unfold(found, found.ends, pattern.largest)
    return Keyed(
        Occurrences(nodes, links, found.weights),
        shape_keys(graphs, 0, found, found.ends, directed, space),
        labelled_keys(graphs, 0, found, True, directed, space),
    )


def link_ends(links: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Every edge of some occurrences, as its row and its two positions."""
    bits = links[:, :, None] >> np.arange(links.shape[1], dtype=np.uint16) & 1
    rows, later, earlier = np.nonzero(bits)
    return rows, later, earlier


def _match_smarts(
    dataset: Dataset, graph: int, pattern: Pattern, smarts: str
) -> tuple[int, Growth]:
    """The size of the query, and its matches."""
    from pxgl_core.data.molecules import is_molecular, to_mol

    if graph == 0 and not is_molecular(dataset):
        raise InputError(
            f"The pattern {pattern.name!r} is a SMARTS, but {dataset.name} does not hold "
            "molecules. Give it as an edge list."
        )
    query = smarts_query(pattern.name, smarts)
    link = np.zeros(query.GetNumAtoms(), np.uint16)
    for bond in query.GetBonds():
        earlier, later = sorted((bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()))
        link[later] |= 1 << earlier
    matches = to_mol(dataset, graph).GetSubstructMatches(query, maxMatches=MOST_SMARTS_MATCHES)
    nodes = np.array(matches, np.int32).reshape(-1, len(link))
    return len(link), listed(nodes, link, exact=len(nodes) < MOST_SMARTS_MATCHES)
