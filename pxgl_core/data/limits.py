"""How much data PXGL accepts. Readers check these before the work that they guard."""

import numpy as np

from pxgl_core.errors import InputError

FILE_BYTES = 1_000_000_000
UNPACKED_BYTES = 2_000_000_000
TEXT_BYTES = 250_000_000  # a file that is parsed in memory, which takes many times its size
FILES = 200_000
NODES = 10_000_000
EDGES = 50_000_000  # as listed, so an edge given both ways counts twice
GRAPH_NODES = 100_000
ATOMS = 2_000


def check_limit(place: str, amount: int, limit: int, unit: str) -> None:
    if amount > limit:
        raise InputError(
            f"{place} is over the limit of {limit:,} {unit}. Use a smaller part of the data."
        )


def check_size(place: str, node_counts: np.ndarray, edges: int) -> None:
    check_limit(place, node_counts.sum(), NODES, "nodes")
    check_limit(place, node_counts.max(initial=0), GRAPH_NODES, "nodes in one graph")
    check_limit(place, edges, EDGES, "edges")
