"""Some graphs' rows of a census, before the subgraphs have their columns."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pxgl_core.data.dataset import offsets
from pxgl_core.patterns.tally import Entries, distinct


class Block(NamedTuple):
    """Entries, graph after graph, and the subgraphs that they count. A key may be listed twice."""

    lengths: np.ndarray  # per graph
    exact: np.ndarray  # per graph
    counts: np.ndarray  # per entry
    subgraphs: np.ndarray  # per entry: its place in the rest
    keys: np.ndarray
    is_shape: np.ndarray
    sizes: np.ndarray
    graphs: np.ndarray  # with `nodes` and `links`, an example
    nodes: np.ndarray
    links: np.ndarray


def condensed(entries: Entries, first_graph: int) -> Block:
    """Keep one example per key. Most keys recur, so this frees most of the memory."""
    subgraphs, firsts = distinct(entries.keys)
    return Block(
        entries.lengths,
        entries.exact,
        entries.counts,
        subgraphs,
        keys=entries.keys[firsts],
        is_shape=entries.is_shape[firsts],
        sizes=(entries.nodes[firsts] >= 0).sum(axis=1),
        graphs=first_graph + np.searchsorted(np.cumsum(entries.lengths), firsts, side="right"),
        nodes=entries.nodes[firsts],
        links=entries.links[firsts],
    )


def stacked(blocks: Sequence[Block]) -> Block:
    starts = offsets([len(block.keys) for block in blocks]).tolist()
    moved = (
        block._replace(subgraphs=block.subgraphs + starts[n]) for n, block in enumerate(blocks)
    )
    return Block(*map(np.concatenate, zip(*moved, strict=True)))
