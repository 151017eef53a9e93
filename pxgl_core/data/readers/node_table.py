"""The table of nodes that may come with an edge table."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from pxgl_core.data import columns
from pxgl_core.data.columns import find_column, plain
from pxgl_core.data.dataset import Note
from pxgl_core.data.labels import identifiers
from pxgl_core.data.numbers import SPREADSHEET_ERRORS
from pxgl_core.data.readers.label_table import graph_keys
from pxgl_core.data.readers.table import Table
from pxgl_core.data.source import Columns
from pxgl_core.errors import InputError

ABOUT_NODES = re.compile(r"node|vert(ex|ice|s)|(?<![a-z])vert(?![a-z])", re.I)
# Fewer than the gaps of a target, since "ND" or "Na" may well name a node.
NO_NODE = {"", "-", "NA", "N/A", "n/a", "NaN", "nan", "NULL", *SPREADSHEET_ERRORS}


@dataclass(frozen=True)
class Nodes:
    """A node table. Where it names no graphs, every graph's key and name is empty."""

    place: str = ""
    by_graph: bool = False
    graph_names: dict[str, str] = field(default_factory=dict)  # by key
    row_of: dict[tuple[str, str], int] = field(default_factory=dict)  # by graph key and node
    properties: dict[str, list[str]] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)

    def columns_for(self, nodes: Sequence[tuple[str, str]]) -> tuple[Columns, list[Note]]:
        """The table's cells for pairs of graph key and node, empty where it lacks one."""
        rows = [self.row_of.get((graph if self.by_graph else "", node)) for graph, node in nodes]
        notes = list(self.notes)
        if self.properties and None in rows:
            reason = f"Nodes of the edge table that it lacks: {rows.count(None):,}."
            notes.append(Note("info", self.place, reason))
        found = {
            column: ["" if row is None else cells[row] for row in rows]
            for column, cells in self.properties.items()
        }
        return found, notes


def is_node_table(table: Table) -> bool:
    ids = [column for column in table.columns if plain(column) in columns.NODE]
    return any(ABOUT_NODES.search(name) for name in (table.sheet.name, *ids))


def node_ids(cells: Sequence[str]) -> list[str]:
    return identifiers(["" if cell in NO_NODE else cell for cell in cells])


def read_nodes(table: Table, graph_column: str | None) -> Nodes:
    """`graph_column` is the edge table's, which this table is likely to share."""
    key = find_column(table.columns, columns.NODE)
    if key is None:
        raise InputError(f"{table.place} has no column of node ids. Name that column 'node'.")
    owner = graph_column and find_column(table.columns, (plain(graph_column), *columns.GRAPH))
    others = {name: cells for name, cells in table.columns.items() if name not in (key, owner)}
    names = table.columns[owner] if owner else [""] * len(table.lines)
    nodes = Nodes(table.place, bool(owner), properties=others, notes=list(table.notes))
    pairs = zip(graph_keys(names), node_ids(table.columns[key]), strict=True)
    for row, (graph, node) in enumerate(pairs):
        if not node or (owner and not graph):
            nodes.notes.append(Note("skipped", table.place_of(row), "It lacks a node or a graph."))
            continue
        first = nodes.row_of.setdefault((graph, node), row)
        if any(cells[row] != cells[first] for cells in others.values()):
            raise InputError(
                f"{table.place_of(row)}: node '{node}' has other values on line "
                f"{table.lines[first]}. Keep one row per node, and add a column 'graph' if "
                "graphs share node ids."
            )
        nodes.graph_names.setdefault(graph, names[row])
    return nodes
