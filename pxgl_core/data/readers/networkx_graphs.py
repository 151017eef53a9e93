"""networkx graphs, from Python or from graph files."""

from collections.abc import Mapping, Sequence
from typing import Any

import networkx as nx
import numpy as np

from pxgl_core.data.dataset import Note
from pxgl_core.data.labels import cell_text
from pxgl_core.data.limits import check_size
from pxgl_core.data.options import ImportOptions
from pxgl_core.data.readers.label_table import join_labels
from pxgl_core.data.readers.network import Network, open_network
from pxgl_core.data.readers.table import Table
from pxgl_core.data.source import Source, stack_records


def open_networkx(
    name: str,
    place: str,
    graphs: Sequence[nx.Graph],
    options: ImportOptions,
    names: Sequence[str] = (),
    tables: Sequence[Table] = (),
) -> Source:
    names = names or own_names(graphs)
    sizes = [len(graph) for graph in graphs]
    check_size(place, np.array(sizes), sum(graph.number_of_edges() for graph in graphs))
    nodes: list[dict[str, str]] = []
    edges, ends = [], []
    for graph in graphs:
        number = {node: position for position, node in enumerate(graph, len(nodes))}
        nodes += [_cells(values) for _, values in graph.nodes(data=True)]
        for first, second, values in graph.edges(data=True):
            ends.append((number[first], number[second]))
            edges.append(_cells(values))
    labels, notes = join_labels(tables, names)
    if directed := sum(graph.is_directed() for graph in graphs):
        notes.append(Note("changed", place, f"Directed graphs were made undirected: {directed:,}."))
    pairs = np.array(ends, np.int64).reshape(-1, 2)
    network = Network(
        name, place, names, sizes, pairs, stack_records(nodes), stack_records(edges), notes
    )
    properties = stack_records([_cells(graph.graph) for graph in graphs]) | labels
    preview = {"graph": names, "nodes": list(map(str, sizes)), **properties}
    return open_network(network, "graphs", options, properties, preview)


def own_names(graphs: Sequence[nx.Graph], start: int = 0) -> list[str]:
    return [cell_text(graph.name) or f"Graph {n}" for n, graph in enumerate(graphs, start)]


def _cells(values: Mapping[Any, Any]) -> dict[str, str]:
    """Properties as text. A vector `x` becomes "x 0", "x 1" and so on."""
    cells: dict[str, str] = {}
    for key, value in values.items():
        items = value.tolist() if hasattr(value, "tolist") else value
        if isinstance(items, list | tuple) and len(items) != 1:
            cells |= {f"{key} {position}": cell_text(item) for position, item in enumerate(items)}
        elif not isinstance(items, dict):
            cells[str(key)] = cell_text(items)
    return cells
