"""Many small subgraphs of a dataset, side by side in flat arrays."""

from typing import NamedTuple

import numpy as np

from pxgl_core.data.dataset import Dataset, offsets
from pxgl_core.patterns.census import Census
from pxgl_core.patterns.graphs import arcs_between
from pxgl_core.patterns.occurrences import link_ends


class Subgraphs(NamedTuple):
    sizes: np.ndarray  # per subgraph
    bare: np.ndarray  # per subgraph: a shape, whose labels are not to be read
    nodes: np.ndarray  # the dataset-wide number of each node, subgraph after subgraph
    edges: np.ndarray  # [edges, 2], as places in `nodes`
    edge_labels: np.ndarray

    @property
    def owners(self) -> np.ndarray:
        """The subgraph that each node belongs to."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes)


def gather(
    dataset: Dataset, graphs: np.ndarray, nodes: np.ndarray, links: np.ndarray, bare: np.ndarray
) -> Subgraphs:
    """Lay out occurrences, given as in `Occurrences`, each with the graph it lies in."""
    inside = nodes >= 0
    sizes = inside.sum(axis=1)
    placed = nodes + dataset.node_offsets[graphs][:, None]
    rows, later, earlier = link_ends(links)
    arcs = arcs_between(
        dataset.edge_offsets, dataset.neighbours, placed[rows, later], nodes[rows, earlier]
    )
    edges = offsets(sizes)[rows, None] + np.column_stack([earlier, later])
    return Subgraphs(sizes, bare, placed[inside], edges, dataset.edge_labels[arcs])


def examples(dataset: Dataset, census: Census, columns: np.ndarray) -> Subgraphs:
    """One example of each of these columns."""
    return gather(
        dataset,
        census.example_graphs[columns],
        census.example_nodes[columns],
        census.example_links[columns],
        census.is_shape[columns],
    )
