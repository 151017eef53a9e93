"""GraphML, GML, GEXF, node-link JSON and edge lists as networkx graphs."""

import ast
import io
import json
import re
from collections.abc import Callable
from typing import Any

import networkx as nx

from pxgl_core.data import columns
from pxgl_core.data.columns import plain
from pxgl_core.data.files import File
from pxgl_core.errors import InputError

GRAPHML_ROOT = b'<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
EDGE_SEPARATOR = re.compile(r"\s*[,;\t]\s*")


def read_graphs(file: File) -> list[nx.Graph]:
    """The graphs of one file. Any file without a format of its own is an edge list."""
    name, parse = FORMATS.get(file.suffix, ("an edge list", _edge_list))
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
    content = file.read().replace(b"<graphml>", GRAPHML_ROOT, 1)
    graphs = list(nx.GraphMLReader(force_multigraph=True)(path=io.BytesIO(content)))
    for graph in graphs:
        for _, values in graph.nodes(data=True):
            values.update(graph.graph["node_default"] | values)
        for *_, values in graph.edges(data=True):
            values.update(graph.graph["edge_default"] | values)
    if not graphs:
        raise ValueError("it has no graph element")
    return graphs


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


def _edge_list(file: File) -> list[nx.Graph]:
    graph = nx.MultiGraph()
    names, seen = ["weight"], set()
    for number, line in enumerate(file.text().splitlines(), 1):
        ends, brace, rest = line.strip().partition("{")
        cells = EDGE_SEPARATOR.split(ends) if EDGE_SEPARATOR.search(ends) else ends.split()
        cells = [cell.strip().strip('"') for cell in cells]
        if not any(cells) or cells[0].startswith(("#", "%")):
            continue
        if not graph and tuple(map(plain, cells[:2])) in columns.END_PAIRS:
            names = cells[2:]
        elif not cells[0] or len([cell for cell in cells if cell]) > max(4, 2 + len(names)):
            raise InputError(
                f"{file.place}, line {number}: {line[:60]!r} is not an edge. "
                "Give two nodes on each line, and a weight at most."
            )
        elif not any(cells[1:2]):
            graph.add_node(cells[0])
        # The way back along an edge is not a parallel edge.
        elif cells[0] == cells[1] or (cells[1], cells[0]) not in seen:
            seen.add((cells[0], cells[1]))
            values = (
                ast.literal_eval(brace + rest) if brace else zip(names, cells[2:], strict=False)
            )
            graph.add_edges_from([(cells[0], cells[1], dict(values))])
    return [graph]


FORMATS: dict[str, tuple[str, Callable[[File], list[nx.Graph]]]] = {
    ".graphml": ("GraphML", _graphml),
    ".xml": ("GraphML", _graphml),
    ".gml": ("GML", _gml),
    ".gexf": ("GEXF", lambda file: [nx.read_gexf(io.BytesIO(file.read()))]),
    ".json": ("node-link JSON", _json),
    ".jsonl": ("node-link JSON", _json),
}
GRAPH_FILES = (*FORMATS, ".edgelist", ".edges", ".el")
