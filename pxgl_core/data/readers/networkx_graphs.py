"""networkx graphs, from Python or from graph files."""

from collections.abc import Mapping, Sequence
from typing import Any

import networkx as nx
import numpy as np

from pxgl_core.data.dataset import Note
from pxgl_core.data.files import File
from pxgl_core.data.labels import cell_text
from pxgl_core.data.limits import check_size
from pxgl_core.data.options import ImportOptions
from pxgl_core.data.readers.gin import is_gin, read_gin
from pxgl_core.data.readers.graph_files import read_graphs
from pxgl_core.data.readers.label_table import join_labels
from pxgl_core.data.readers.network import Network, propose_features, read_network
from pxgl_core.data.readers.table import Table
from pxgl_core.data.source import Source, stack_records


def open_graph_files(
    name: str, place: str, files: Sequence[File], tables: Sequence[Table], options: ImportOptions
) -> Source:
    """Graphs named after their files, with any labels that the tables give them."""
    graphs: list[nx.Graph] = []
    names: list[str] = []
    several_folders = len({file.folder for file in files}) > 1
    stems_repeat = len({file.stem for file in files}) < len(files)
    for file in files:
        found = read_gin(file) if is_gin(file) else read_graphs(file)
        for graph in found if several_folders else ():  # people sort graphs by class this way
            graph.graph.setdefault("folder", file.folder)
        graphs += found
        own = f"{file.folder}/{file.stem}" if stems_repeat else file.stem
        names += [own] if len(found) == 1 else _names(found, len(names))
    return open_networkx(name, place, graphs, options, names, tables)


def open_networkx(
    name: str,
    place: str,
    graphs: Sequence[nx.Graph],
    options: ImportOptions,
    names: Sequence[str] = (),
    tables: Sequence[Table] = (),
) -> Source:
    names = names or _names(graphs)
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
    options = propose_features(network, options)
    return Source(
        place,
        "graphs",
        lambda progress: read_network(network, options),
        options,
        properties,
        lambda graph: f"{place}, graph {names[graph]}",
        preview={"graph": names, "nodes": list(map(str, sizes)), **properties},
    )


def _names(graphs: Sequence[nx.Graph], start: int = 0) -> list[str]:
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
