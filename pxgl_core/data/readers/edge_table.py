"""A table with one row per edge, and optional tables of nodes and of graphs."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from pxgl_core.data import columns
from pxgl_core.data.columns import choose_column, find_column, named_column, plain
from pxgl_core.data.dataset import Note, offsets
from pxgl_core.data.labels import meaning
from pxgl_core.data.numbers import is_missing
from pxgl_core.data.options import ImportOptions
from pxgl_core.data.readers.label_table import graph_key, join_labels
from pxgl_core.data.readers.network import Network, propose_features, read_network
from pxgl_core.data.readers.node_table import Nodes, is_node_table, node_ids, read_nodes
from pxgl_core.data.readers.table import Table
from pxgl_core.data.source import Source
from pxgl_core.errors import InputError


@dataclass
class Graph:
    name: str
    nodes: dict[str, None] = field(default_factory=dict)  # a set that keeps its order
    rows: list[int] = field(default_factory=list)  # of the edge table


def end_columns(table: Table) -> tuple[str, str] | None:
    """The columns of an edge's two ends, where their names tell."""
    for pair in columns.END_PAIRS:
        first, second = (find_column(table.columns, [name]) for name in pair)
        if first and second:
            return first, second
    return None


def graph_column(table: Table, ends: Sequence[str], chosen: str | None) -> str | None:
    """The column with a usual name, or else the nearest before the ends whose values repeat."""
    others = [column for column in table.columns if column not in ends]
    column = choose_column(table.place, others, chosen, columns.GRAPH)
    if column or chosen is not None:
        return column
    order = list(table.columns)
    taken = (*columns.CLASS, *columns.WEIGHT, *columns.EDGE_LABEL)
    for column in reversed(order[: min(map(order.index, ends))]):
        if plain(column) not in taken and len(set(table.columns[column])) < len(table.lines):
            return column
    return None


def open_edge_table(
    name: str, table: Table, ends: Sequence[str], others: Sequence[Table], options: ImportOptions
) -> Source:
    source, target = (named_column(table.place, table.columns, end) for end in ends)
    owner = graph_column(table, (source, target), options.graph)
    notes = list(table.notes)
    sources, targets = (node_ids(table.columns[end]) for end in (source, target))
    graphs = _group_rows(table, table.columns[owner] if owner else None, sources, targets, notes)
    node_table = next(filter(is_node_table, others), None)
    nodes = read_nodes(node_table, owner) if node_table else Nodes()
    # A node table without graphs describes nodes wherever they occur, and adds none.
    for owner_name, node in nodes.listed if nodes.by_graph or not owner else ():
        graphs.setdefault(graph_key(owner_name), Graph(owner_name)).nodes[node] = None
    for graph in graphs.values():
        for row in graph.rows:
            for node in filter(None, (sources[row], targets[row])):
                graph.nodes[node] = None
    found = list(graphs.values())
    names = [graph.name or name for graph in found]
    label_tables = [other for other in others if other is not node_table]
    properties, label_notes = join_labels(label_tables, names)

    rest = {
        key: cells for key, cells in table.columns.items() if key not in (owner, source, target)
    }
    for column in [
        column for column in rest if _describes_graphs(column, rest[column], found, options)
    ]:
        cells = _graph_values(table, column, found)
        properties[f"{table.sheet.name}: {column}" if column in properties else column] = cells
        del rest[column]
    rows, edges = _edges(found, sources, targets)
    network = Network(
        name,
        table.place,
        names,
        [len(graph.nodes) for graph in found],
        edges,
        nodes.columns_for([(key, node) for key, graph in graphs.items() for node in graph.nodes]),
        {column: [cells[row] for row in rows] for column, cells in rest.items()},
        [*notes, *nodes.notes, *label_notes, _told(table, owner, source, target)],
    )
    chosen = {"graph": owner or options.graph, "source_node": source, "target_node": target}
    options = propose_features(network, options.model_copy(update=chosen))
    return Source(
        table.place,
        "edge table",
        lambda progress: read_network(network, options),
        options,
        properties,
        lambda graph: f"{table.place}, graph {names[graph]}",
        preview=table.columns,
    )


def _told(table: Table, owner: str | None, source: str, target: str) -> Note:
    graphs = f"graphs are named by '{owner}'" if owner else "all edges are one graph"
    return Note("info", table.place, f"Undirected edges join '{source}' and '{target}'; {graphs}.")


def _group_rows(
    table: Table,
    owners: Sequence[str] | None,
    sources: Sequence[str],
    targets: Sequence[str],
    notes: list[Note],
) -> dict[str, Graph]:
    """The rows of each graph. A row with a source alone is a node without edges."""
    graphs: dict[str, Graph] = {}
    keys = {cell: graph_key(cell) for cell in set(owners or [""])}
    for row, source in enumerate(sources):
        owner = owners[row] if owners else ""
        if not source:
            notes.append(Note("skipped", table.place_of(row), "It has no source node."))
        elif owners and not owner:
            raise InputError(
                f"{table.place_of(row)} does not say which graph its edge belongs to. "
                "Fill in the graph on every row, and undo any merged cells."
            )
        else:
            if keys[owner] not in graphs:
                graphs[keys[owner]] = Graph(owner)
            graphs[keys[owner]].rows.append(row)
            if owner != (first := graphs[keys[owner]].name):
                notes.append(
                    Note("changed", table.place_of(row), f"'{owner}' was read as '{first}'.")
                )
            if not targets[row]:
                reason = "It has no target node, so it was read as a node without an edge."
                notes.append(Note("info", table.place_of(row), reason))
    return graphs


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
    counts = [len({cells[row].casefold() for row in graph.rows} - {""}) for graph in graphs]
    mixed = sum(count > 1 for count in counts)
    return 2 * mixed < len(graphs) if name in columns.CLASS else not mixed


def _graph_values(table: Table, column: str, graphs: Sequence[Graph]) -> list[str]:
    """The one value that each graph has. It may stand on some of its rows only."""
    cells, values = table.columns[column], []
    for graph in graphs:
        filled = [row for row in graph.rows if not is_missing(cells[row])]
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
