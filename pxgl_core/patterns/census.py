"""The census: how often each distinct subgraph of a pattern occurs in each graph.

It fits nothing. A graph's row depends on that graph alone, whatever file or batch it comes in.
"""

import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pandas as pd
from scipy import sparse

from pxgl_core.cores import usable_cores
from pxgl_core.data.dataset import Dataset, offsets
from pxgl_core.errors import InputError
from pxgl_core.patterns.block import Block, condensed, stacked
from pxgl_core.patterns.enumerator import EXACT_LIMIT
from pxgl_core.patterns.graphs import Graphs
from pxgl_core.patterns.keys import new_workspace, subtree_keys
from pxgl_core.patterns.occurrences import BUDGET, budget_for, find
from pxgl_core.patterns.pattern import CUSTOM, Pattern
from pxgl_core.patterns.rules import rules_of
from pxgl_core.patterns.tally import Entries, tally, tally_range
from pxgl_core.progress import Progress, silent

CHUNK_GRAPHS = 256


@dataclass(frozen=True, eq=False)
class Census:
    """One pattern in one dataset. Each occurrence counts for its shape and its labelled form."""

    counts: sparse.csr_array  # [graphs, subgraphs]
    exact: np.ndarray  # per graph: False where its counts are estimates
    covered: np.ndarray  # per node: whether it is in an occurrence; empty without node attributes
    keys: np.ndarray  # per subgraph, ascending; so are the rest
    is_shape: np.ndarray
    sizes: np.ndarray  # nodes, or the depth of a subtree
    example_graphs: np.ndarray
    example_nodes: np.ndarray  # as in `Occurrences`; for a subtree, its root
    example_links: np.ndarray

    @cached_property
    def totals(self) -> np.ndarray:
        """The number of occurrences in each graph."""
        once = self.is_shape if self.is_shape.any() else np.ones(len(self.keys))
        return self.counts @ once.astype(np.float64)

    def columns_of(self, keys: np.ndarray) -> np.ndarray:
        """The column of each key, or -1 where the dataset does not hold it."""
        return positions_in(self.keys, keys)


def positions_in(ascending: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Where each value stands in a sorted array, or -1."""
    if not len(ascending):
        return np.full(len(values), -1)
    places = np.minimum(np.searchsorted(ascending, values), len(ascending) - 1)
    return np.where(ascending[places] == values, places, -1)


def take_census(
    dataset: Dataset, pattern: Pattern, *, budget: int | None = BUDGET, seed: int = 0
) -> Census:
    return dict(take_censuses(dataset, [pattern], budget, seed))[pattern]


def take_censuses(
    dataset: Dataset,
    patterns: Sequence[Pattern],
    budget: int | None,
    seed: int,
    progress: Progress = silent,
) -> Iterator[tuple[Pattern, Census]]:
    """Count on all cores, in any order. With `budget=None` the counts are exact or refused.

    This thread puts each pattern's census together while the others count the next.
    """
    graphs, cores = Graphs.of(dataset), min(usable_cores(), 16 if budget else 2)
    # Several chunks per core, so that all finish at about the same time.
    step = min(CHUNK_GRAPHS if budget else 8, len(dataset) // (2 * cores) + 8)
    starts, workspaces = range(0, len(dataset), step), threading.local()
    attributed = len(dataset.attributes) if dataset.attributes.shape[1] else 0
    covered = {pattern: np.zeros(attributed, bool) for pattern in patterns}

    def equip() -> None:
        workspaces.own = new_workspace()

    def count_from(pattern: Pattern, start: int) -> Block:
        stop, space, marks = min(start + step, len(dataset)), workspaces.own, covered[pattern]
        if pattern.family != CUSTOM:
            (rule,) = rules_of(pattern)
            most = budget_for(rule, budget)
            entries = tally_range(graphs, start, stop, rule, most, seed, space, marks)
        else:
            parts = []
            for graph in range(start, stop):
                found = find(dataset, graphs, graph, pattern, budget, seed)
                parts.append(tally(graphs, graph, found, pattern.largest, False, space, marks))
            entries = Entries(*map(np.concatenate, zip(*parts, strict=True)))
        if budget is None and not entries.exact.all():
            raise InputError(
                f"{dataset.name}, graph {start + int(np.argmin(entries.exact))}: an exact count "
                f"of {pattern.name} needs more than {EXACT_LIMIT:,} candidates of one size. "
                "Choose smaller sizes, or accept estimated counts."
            )
        return condensed(entries, start)

    grown = [pattern for pattern in patterns if pattern.family != "subtree"]
    with ThreadPoolExecutor(cores, initializer=equip) as pool:
        try:
            chunks = [pool.map(partial(count_from, pattern), starts) for pattern in grown]
            for pattern in patterns:
                if pattern not in grown:
                    yield pattern, _subtree_census(dataset, graphs, pattern, ~covered[pattern])
            for number, pattern in enumerate(grown):
                stage, blocks = f"Counting {pattern.title.lower()}", list[Block]()
                for block in chunks[number]:
                    blocks.append(block)
                    progress(stage, (number + len(blocks) / len(starts)) / len(grown))
                yield pattern, _merge(stacked(blocks), covered[pattern])
        finally:
            pool.shutdown(cancel_futures=True)


def _merge(block: Block, covered: np.ndarray) -> Census:
    """Give each distinct key a column, and keep its first example."""
    columns, keys = pd.factorize(block.keys, sort=True)
    examples = np.full(len(keys), len(columns))
    np.minimum.at(examples, columns, np.arange(len(columns)))
    layout = columns.astype(np.int32).take(block.subgraphs), offsets(block.lengths).astype(np.int32)
    unsorted = sparse.csr_array((block.counts, *layout), shape=(len(block.lengths), len(keys)))
    counts = unsorted.tocsc().tocsr()  # quicker than sorting each row
    counts.sum_duplicates()
    return Census(
        counts=counts,
        exact=block.exact,
        covered=covered,
        keys=keys,
        is_shape=block.is_shape[examples],
        sizes=block.sizes[examples].astype(np.int8),
        example_graphs=block.graphs[examples],
        example_nodes=block.nodes[examples],
        example_links=block.links[examples],
    )


def _subtree_census(
    dataset: Dataset, graphs: Graphs, pattern: Pattern, covered: np.ndarray
) -> Census:
    depths = np.arange(pattern.smallest, pattern.largest + 1)
    keys = subtree_keys(graphs, pattern.largest)[depths].T.ravel()
    roots = np.arange(len(dataset.node_labels)) - dataset.node_offsets[dataset.graph_of_node]
    block = Block(
        lengths=dataset.node_counts * len(depths),
        exact=np.ones(len(dataset), bool),
        counts=np.ones(len(keys)),
        subgraphs=np.arange(len(keys)),
        keys=keys,
        is_shape=np.zeros(len(keys), bool),
        sizes=np.tile(depths.astype(np.int8), len(roots)),
        graphs=np.repeat(dataset.graph_of_node, len(depths)),
        nodes=np.repeat(roots.astype(np.int32), len(depths))[:, None],
        links=np.zeros((len(keys), 1), np.uint16),
    )
    return _merge(block, covered)
