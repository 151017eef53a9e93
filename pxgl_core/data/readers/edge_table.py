"""A table with one row per edge, and optional tables of nodes and of graphs."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from pxgl_core.data import columns
from pxgl_core.data.columns import plain
from pxgl_core.data.dataset import Note, offsets
from pxgl_core.data.labels import meaning
from pxgl_core.data.numbers import present
from pxgl_core.data.options import ImportOptions
from pxgl_core.data.readers.label_table import graph_keys, join_labels
from pxgl_core.data.readers.network import Network, open_network
from pxgl_core.data.readers.node_table import Nodes, is_node_table, node_ids, read_nodes
from pxgl_core.data.readers.table import Table
from pxgl_core.data.source import Source
from pxgl_core.errors import InputError


@dataclass
class Graph:
    name: str
    nodes: dict[str, None] = field(default_factory=dict)  # a set that keeps its order
    rows: list[int] = field(default_factory=list)  # of the edge table


def open_edge_table(
    name: str,
    table: Table,
    ends: Sequence[str],
    owner: str | None,
    others: Sequence[Table],
    options: ImportOptions,
) -> Source:
    """`owner` is the column that names the graphs. Without it the table is one graph."""
    source, target = ends
    sources, targets = (node_ids(table.columns[end]) for end in ends)
    by_key, row_notes = _group_rows(table, owner, sources, targets)
    node_tables = list(filter(is_node_table, others))
    nodes = read_nodes(node_tables[0], owner) if node_tables else Nodes()
    # A node table without graphs describes nodes wherever they occur, and adds none.
    if nodes.by_graph or not owner:
        for key, node in nodes.row_of:
            by_key.setdefault(key, Graph(nodes.graph_names[key])).nodes[node] = None
    graphs = list(by_key.values())
    for graph in graphs:
        for row in graph.rows:
            for node in filter(None, (sources[row], targets[row])):
                graph.nodes[node] = None
    node_columns, node_notes = nodes.columns_for(
        [(key, node) for key, graph in by_key.items() for node in graph.nodes]
    )
    for unused in node_tables[1:]:
        node_notes.append(Note("info", unused.place, "It is a second node table and was not used."))

    names = [graph.name or name for graph in graphs]
    label_tables = [other for other in others if not is_node_table(other)]
    properties, label_notes = join_labels(label_tables, names, ordered=False)
    rows, edges = _edges(graphs, sources, targets)
    edge_columns = {}
    for column, cells in table.columns.items():
        if column in (owner, source, target):
            continue
        if _describes_graphs(column, cells, graphs, options):
            title = f"{table.sheet.name}: {column}" if column in properties else column
            properties[title] = _graph_values(table, column, graphs)
        else:
            edge_columns[column] = [cells[row] for row in rows]

    grouping = f"graphs are named by '{owner}'" if owner else "all edges are one graph"
    told = f"Undirected edges join '{source}' and '{target}'; {grouping}."
    notes = [*table.notes, *row_notes, *node_notes, *label_notes, Note("info", table.place, told)]
    sizes = [len(graph.nodes) for graph in graphs]
    network = Network(name, table.place, names, sizes, edges, node_columns, edge_columns, notes)
    chosen = {"graph": owner or options.graph, "source_node": source, "target_node": target}
    options = options.model_copy(update=chosen)
    return open_network(network, "edge table", options, properties, table.columns)


def _group_rows(
    table: Table, owner: str | None, sources: Sequence[str], targets: Sequence[str]
) -> tuple[dict[str, Graph], list[Note]]:
    """Each graph with its rows, by key. A row with a source alone is a node without edges."""
    graphs: dict[str, Graph] = {}
    notes = []
    names = table.columns[owner] if owner else [""] * len(sources)
    for row, (name, key) in enumerate(zip(names, graph_keys(names), strict=True)):
        if not sources[row]:
            notes.append(Note("skipped", table.place_of(row), "It has no source node."))
            continue
        if owner and not name:
            raise InputError(
                f"{table.place_of(row)} does not say which graph its edge belongs to. "
                "Fill in the graph on every row, and undo any merged cells."
            )
        if key not in graphs:
            graphs[key] = Graph(name)
        graphs[key].rows.append(row)
        if name != (first := graphs[key].name):
            notes.append(Note("changed", table.place_of(row), f"'{name}' was read as '{first}'."))
        if not targets[row]:
            reason = "It has no target node, so it was read as a node without an edge."
            notes.append(Note("info", table.place_of(row), reason))
    return graphs, notes


def _describes_graphs(
    column: str, cells: Sequence[str], graphs: Sequence[Graph], options: ImportOptions
) -> bool:
    """Whether a column of the edge table is about whole graphs: it is the same within most."""
    name = plain(column)
    if options.target and name == plain(options.target):
        return True
    if name == plain(options.edge_label or "") or name in columns.WEIGHT:
        return False
    if name in columns.EDGE_LABEL and name not in columns.CLASS:
        return False
    mixed = sum(_differ({cells[row] for row in graph.rows} - {""}) for graph in graphs)
    return 2 * mixed < len(graphs) if name in columns.CLASS else not mixed


def _differ(cells: set[str]) -> bool:
    meanings = map(meaning, cells)
    first = next(meanings, None)
    return any(other != first for other in meanings)


def _graph_values(table: Table, column: str, graphs: Sequence[Graph]) -> list[str]:
    """The one value that each graph has. It may stand on some of its rows only."""
    cells, values = table.columns[column], []
    usable = set(present(cells))
    for graph in graphs:
        filled = [row for row in graph.rows if cells[row] in usable]
        for row in filled:
            if cells[row] != cells[filled[0]] and meaning(cells[row]) != meaning(cells[filled[0]]):
                raise InputError(
                    f"{table.place_of(row)}: '{column}' is {cells[row]!r}, but it is "
                    f"{cells[filled[0]]!r} for the same graph on line {table.lines[filled[0]]}. "
                    "Give each graph one value, or name the column 'edge label'."
                )
        values.append(cells[filled[0]] if filled else "")
    return values


def _edges(
    graphs: Sequence[Graph], sources: Sequence[str], targets: Sequence[str]
) -> tuple[list[int], np.ndarray]:
    """The rows that are edges, and their ends numbered across all graphs."""
    rows, ends = [], []
    starts = offsets([len(graph.nodes) for graph in graphs]).tolist()
    for graph, start in zip(graphs, starts, strict=False):
        number = {node: position for position, node in enumerate(graph.nodes, start)}
        whole = [row for row in graph.rows if targets[row]]
        rows += whole
        ends += [(number[sources[row]], number[targets[row]]) for row in whole]
    return rows, np.array(ends, np.int64).reshape(-1, 2)
