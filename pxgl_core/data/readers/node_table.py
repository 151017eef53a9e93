"""The table of nodes that may come with an edge table."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from pxgl_core.data import columns
from pxgl_core.data.columns import find_column, plain
from pxgl_core.data.dataset import Note
from pxgl_core.data.labels import identifier
from pxgl_core.data.numbers import SPREADSHEET_ERRORS
from pxgl_core.data.readers.label_table import graph_key
from pxgl_core.data.readers.table import Table
from pxgl_core.errors import InputError

ABOUT_NODES = re.compile(r"node|vert", re.I)
# Fewer than the gaps of a target, since "ND" or "Na" may well name a node.
NO_NODE = {"", "-", "NA", "N/A", "n/a", "NaN", "nan", "NULL", *SPREADSHEET_ERRORS}


@dataclass
class Nodes:
    by_graph: bool = False  # whether the table says which graph each node is in
    listed: list[tuple[str, str]] = field(default_factory=list)  # graph name and node
    row_of: dict[tuple[str, str], int] = field(default_factory=dict)  # by graph key and node
    properties: dict[str, list[str]] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
    place: str = ""

    def columns_for(self, nodes: Sequence[tuple[str, str]]) -> dict[str, list[str]]:
        """The table's cells for pairs of graph key and node, empty where it lacks one."""
        rows = [self.row_of.get((graph if self.by_graph else "", node)) for graph, node in nodes]
        if self.properties and None in rows:
            reason = f"Nodes of the edge table that it lacks: {rows.count(None):,}."
            self.notes.append(Note("info", self.place, reason))
        return {
            column: ["" if row is None else cells[row] for row in rows]
            for column, cells in self.properties.items()
        }


def is_node_table(table: Table) -> bool:
    ids = [column for column in table.columns if plain(column) in columns.NODE]
    return any(ABOUT_NODES.search(name) for name in (table.sheet.name, *ids))


def node_ids(cells: Sequence[str]) -> list[str]:
    ids = {cell: "" if cell in NO_NODE else identifier(cell) for cell in set(cells)}
    return [ids[cell] for cell in cells]


def read_nodes(table: Table, graph_column: str | None) -> Nodes:
    """`graph_column` is the edge table's, which this table is likely to share."""
    key = find_column(table.columns, columns.NODE)
    if key is None:
        raise InputError(f"{table.place} has no column of node ids. Name that column 'node'.")
    owner = graph_column and find_column(table.columns, (plain(graph_column), *columns.GRAPH))
    others = {name: cells for name, cells in table.columns.items() if name not in (key, owner)}
    nodes = Nodes(bool(owner), properties=others, notes=list(table.notes), place=table.place)
    for row, node in enumerate(node_ids(table.columns[key])):
        graph = table.columns[owner][row] if owner else ""
        if not node or (owner and not graph):
            nodes.notes.append(Note("skipped", table.place_of(row), "It lacks a node or a graph."))
            continue
        first = nodes.row_of.setdefault((graph_key(graph), node), row)
        if any(cells[row] != cells[first] for cells in others.values()):
            raise InputError(
                f"{table.place_of(row)}: node '{node}' has other values on line "
                f"{table.lines[first]}. Keep one row per node, and add a column 'graph' if "
                "graphs share node ids."
            )
        nodes.listed.append((graph, node))
    return nodes
