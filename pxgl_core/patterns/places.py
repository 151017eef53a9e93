"""Where in one graph a pattern's subgraphs lie."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from pxgl_core.data.dataset import Dataset
from pxgl_core.patterns.counted import Counted
from pxgl_core.patterns.graphs import Graphs
from pxgl_core.patterns.keys import subtree_keys
from pxgl_core.patterns.occurrences import find_keyed, link_ends

MOST_BALL_CELLS = 20_000_000  # nodes reached, over all roots; deeper balls keep this reach


@dataclass(frozen=True, eq=False)
class Places:
    """The occurrences that the census counted in a graph. Edges count as in `edge_list`."""

    columns: np.ndarray  # [views, occurrences]: census columns (shape, labelled form), or -1
    weights: np.ndarray
    nodes: sparse.csr_array  # [occurrences, nodes]
    edges: sparse.csr_array  # [occurrences, edges]

    def of(self, column: int) -> np.ndarray:
        """The occurrences of one subgraph."""
        return np.flatnonzero((self.columns == column).any(axis=0))

    def covered(self, occurrences: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The nodes and the edges that these occurrences touch."""
        nodes, edges = self.nodes[occurrences], self.edges[occurrences]
        return np.unique(nodes.indices), np.unique(edges.indices)


def places_in(counted: Counted, graph: int) -> list[Places]:
    """One entry per pattern."""
    alone = counted.dataset.subset([graph])
    size, edges = len(alone.node_labels), alone.edge_list()[0]
    codes, places = edges[:, 0] * size + edges[:, 1], []
    for pattern, census in zip(counted.patterns, counted.censuses, strict=True):
        if pattern.family == "subtree":
            by_depth = subtree_keys(Graphs.of(alone), pattern.largest)
            keys = by_depth[pattern.smallest :].reshape(1, -1)
            members = _balls(alone, edges, range(pattern.smallest, pattern.largest + 1))
            places.append(Places(census.columns_of(keys), np.ones(keys.size), *members))
            continue
        found, *both = find_keyed(alone, 0, pattern, counted.budget)
        inside = found.nodes >= 0
        rows, later, earlier = link_ends(found.links)
        a, b = found.nodes[rows, later].astype(np.int64), found.nodes[rows, earlier]
        links = np.searchsorted(codes, np.minimum(a, b) * size + np.maximum(a, b))
        places.append(
            Places(
                census.columns_of(np.stack(both)),
                found.weights,
                _members(np.nonzero(inside)[0], found.nodes[inside], (len(inside), size)),
                _members(rows, links, (len(inside), len(edges))),
            )
        )
    return places


def _members(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    """`rows` is ascending."""
    bounds = np.searchsorted(rows, np.arange(shape[0] + 1))
    return sparse.csr_array((np.ones(len(rows), np.float32), columns, bounds), shape)


def _balls(
    alone: Dataset, edges: np.ndarray, depths: range
) -> tuple[sparse.csr_array, sparse.csr_array]:
    """The nodes and edges that each root sees, depth after depth."""
    size = len(alone.node_labels)
    ends = _members(np.repeat(np.arange(len(edges)), 2), edges.ravel(), (len(edges), size))
    touching = sparse.csr_array(ends.T)
    nodes, links = [sparse.eye_array(size, format="csr")], [sparse.csr_array((size, len(edges)))]
    for _ in range(depths[-1]):
        affordable = nodes[-1].sum(axis=0) @ np.diff(touching.indptr) <= MOST_BALL_CELLS
        links.append((nodes[-1] @ touching).sign() if affordable else links[-1])
        nodes.append((links[-1] @ ends + nodes[0]).sign() if affordable else nodes[-1])
    return sparse.vstack(nodes[depths[0] :], "csr"), sparse.vstack(links[depths[0] :], "csr")
