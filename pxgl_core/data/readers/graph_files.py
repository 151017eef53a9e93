"""Files that hold whole graphs, such as GraphML, GML, GEXF and node-link JSON."""

import io
import json
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import networkx as nx

from pxgl_core.data.files import File
from pxgl_core.data.options import ImportOptions
from pxgl_core.data.readers.edge_list import read_edge_list
from pxgl_core.data.readers.gin import is_gin, read_gin
from pxgl_core.data.readers.networkx_graphs import open_networkx, own_names
from pxgl_core.data.readers.table import Table
from pxgl_core.data.source import Source
from pxgl_core.errors import InputError

GRAPHML_ROOT = b'<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
# yEd writes these, and networkx would read them as the word "None".
EMPTY_DEFAULT = re.compile(rb"<default\b[^<>]*(/>|>\s*</default>)")


def open_graph_files(
    name: str, place: str, files: Sequence[File], tables: Sequence[Table], options: ImportOptions
) -> Source:
    """Graphs named after their files, with any labels that the tables give them."""
    graphs: list[nx.Graph] = []
    names: list[str] = []
    several_folders = len({file.folder for file in files}) > 1
    stems_repeat = len({file.stem for file in files}) < len(files)
    for file in files:
        found = read_gin(file) if is_gin(file) else _read_graphs(file)
        for graph in found if several_folders else ():  # people sort graphs by class this way
            graph.graph.setdefault("folder", file.folder)
        graphs += found
        own = f"{file.folder}/{file.stem}" if stems_repeat else file.stem
        names += [own] if len(found) == 1 else own_names(found, len(names))
    return open_networkx(name, place, graphs, options, names, tables)


def _read_graphs(file: File) -> list[nx.Graph]:
    """The graphs of one file. Any file without a format of its own is an edge list."""
    name, parse = FORMATS.get(file.suffix, ("an edge list", read_edge_list))
    try:
        return parse(file)
    except InputError:
        raise
    except Exception as error:  # networkx lets almost any error out of a malformed file
        raise InputError(
            f"{file.place} cannot be read as {name} ({type(error).__name__}: {error!s:.200}). "
            "Correct it, or export it again."
        ) from error


def _graphml(file: File) -> list[nx.Graph]:
    # The reader class, unlike `read_graphml`, gives every graph of a file.
    content = EMPTY_DEFAULT.sub(b"", file.read()).replace(b"<graphml>", GRAPHML_ROOT, 1)
    reader = nx.GraphMLReader(force_multigraph=True)
    graphs = list(reader(path=io.BytesIO(content)))
    keys, defaults = reader.find_graphml_keys(reader.xml)

    def declared(*scopes: str | None) -> dict[str, Any]:
        return {keys[key]["name"]: x for key, x in defaults.items() if keys[key]["for"] in scopes}

    for graph in graphs:
        graph.graph = declared("graph") | graph.graph
        _fill_defaults(graph, declared("node", "all", None), declared("edge", "all", None))
    if not graphs:
        raise ValueError("it has no graph element")
    return graphs


def _gexf(file: File) -> list[nx.Graph]:
    graph = nx.read_gexf(io.BytesIO(EMPTY_DEFAULT.sub(b"", file.read())))
    del graph.graph["mode"]  # networkx adds it to every graph, where it would pass for a class
    _fill_defaults(graph, graph.graph.get("node_default", {}), graph.graph["edge_default"])
    return [graph]


def _fill_defaults(graph: nx.Graph, node: Mapping[str, Any], edge: Mapping[str, Any]) -> None:
    """networkx reads a file's defaults, but leaves it to the caller to apply them."""
    for items, defaults in ((graph.nodes, node), (graph.edges, edge)):
        for values in items.values():
            values.update({key: x for key, x in defaults.items() if values.get(key) is None})


def _gml(file: File) -> list[nx.Graph]:
    # networkx wants ASCII, refuses parallel edges unless told, and takes labels for ids.
    text = file.text().encode("ascii", "xmlcharrefreplace").decode()
    return [nx.parse_gml(re.sub(r"\bgraph\s*\[", r"\g<0> multigraph 1 ", text, count=1), None)]


def _json(file: File) -> list[nx.Graph]:
    if file.suffix == ".jsonl":
        return [_node_link(json.loads(line)) for line in file.text().split("\n") if line.strip()]
    data = json.loads(file.text())
    return [
        _node_link(item)
        for item in (data if isinstance(data, list) else data.get("graphs", [data]))
    ]


def _node_link(data: dict[str, Any]) -> nx.Graph:
    edges = next((key for key in ("edges", "links") if key in data), None)
    if "nodes" not in data or edges is None:
        raise ValueError("a graph needs a list 'nodes' and a list 'edges' or 'links'")
    # D3's files give nodes no id: their edges refer to positions or to names.
    by_name = any(isinstance(edge["source"], str) for edge in data[edges])
    key = "name" if by_name and not any("id" in node for node in data["nodes"]) else "id"
    graph = nx.node_link_graph(data | {"multigraph": True}, edges=edges, name=key)
    if len(graph) != len(data["nodes"]):
        raise ValueError("its nodes repeat an id, or an edge names a node that is not listed")
    own = ("nodes", edges, "graph", "directed", "multigraph")
    graph.graph = {key: value for key, value in data.items() if key not in own} | dict(graph.graph)
    return graph


FORMATS: dict[str, tuple[str, Callable[[File], list[nx.Graph]]]] = {
    ".graphml": ("GraphML", _graphml),
    ".xml": ("GraphML", _graphml),
    ".gml": ("GML", _gml),
    ".gexf": ("GEXF", _gexf),
    ".json": ("node-link JSON", _json),
    ".jsonl": ("node-link JSON", _json),
}
GRAPH_FILES = (*FORMATS, ".edgelist", ".edges", ".el")
