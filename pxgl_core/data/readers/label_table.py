"""Tables with one row per graph, joined to the graphs by name or by order."""

import re
from collections.abc import Sequence

from pxgl_core.data import columns
from pxgl_core.data.columns import find_column, plain, quoted
from pxgl_core.data.dataset import Note
from pxgl_core.data.labels import identifiers, natural_order
from pxgl_core.data.numbers import is_missing, is_numeric
from pxgl_core.data.readers.table import Table, read_table
from pxgl_core.errors import InputError

LABEL_FILE = re.compile(r"label|class|target|meta|^y$|^graphs$", re.I)
FILE_PARTS = re.compile(
    r"^.*[/\\](?=.*\.[a-z]{2,8}$)|\.(graphml|gml|gexf|json|edge\w*|el|txt|[ct]sv|mol|sdf)$"
)


def graph_keys(names: Sequence[str]) -> list[str]:
    """The same for all ways to type one graph's name."""
    return identifiers([name.casefold() for name in names])


def _file_keys(names: Sequence[str]) -> list[str]:
    """A label table may name a graph by the path of its file."""
    return graph_keys([FILE_PARTS.sub("", name.casefold()) for name in names])


def join_labels(
    tables: Sequence[Table], graph_names: Sequence[str], *, ordered: bool = True
) -> tuple[dict[str, list[str]], list[Note]]:
    """The tables' columns with one cell per graph, and what did not fit.

    `ordered` is false where the graphs come in an order that may be an accident.
    """
    properties: dict[str, list[str]] = {}
    notes: list[Note] = []
    for table in tables:
        key = _key_column(table, graph_names)
        if key:
            found = _by_name(table, key, graph_names, notes)
        elif LABEL_FILE.search(table.sheet.name):
            if not ordered and _numbered_out_of_order(graph_names):
                raise InputError(
                    f"{table.place} has no column with the graphs' names, and the graphs are not "
                    f"in the order of their numbers ({quoted(graph_names, 5)}). Add that column."
                )
            table = _as_list(table, graph_names)
            found = _by_order(table, graph_names, notes)
        else:
            notes.append(Note("info", table.place, "It names none of the graphs and was not used."))
            continue
        for column, cells in found.items():
            properties[f"{table.sheet.name}: {column}" if column in properties else column] = cells
        notes += table.notes
    return properties, notes


def _key_column(table: Table, graph_names: Sequence[str]) -> str | None:
    if len(table.columns) < 2:
        return None
    keys = set(_file_keys(graph_names))
    shared = {
        column: len(keys.intersection(_file_keys(cells))) for column, cells in table.columns.items()
    }
    named = find_column(shared, (*columns.GRAPH, *columns.NAME))
    if named and shared[named]:
        return named
    best = max(shared, key=shared.__getitem__)
    return best if 2 * shared[best] > min(len(keys), len(table.lines)) else None


def _by_name(
    table: Table, key: str, graph_names: Sequence[str], notes: list[Note]
) -> dict[str, list[str]]:
    keys, listed = _file_keys(graph_names), _file_keys(table.columns[key])
    known = set(keys)
    if len(known) < len(keys):
        raise InputError(f"{table.place} cannot tell graphs of one name apart. Rename them.")
    if _off_by_one(known, set(listed)):
        raise InputError(
            f"{table.place}: '{key}' counts from {min(map(int, listed))}, but the graphs from "
            f"{min(map(int, known))}. Number both the same way."
        )
    others = {column: cells for column, cells in table.columns.items() if column != key}
    row_of: dict[str, int] = {}
    for row, cell in enumerate(table.columns[key]):
        first = row_of.setdefault(listed[row], row)
        if listed[row] not in known:
            notes.append(Note("skipped", table.place_of(row), f"There is no graph '{cell}'."))
        elif any(cells[row] != cells[first] for cells in others.values()):
            raise InputError(
                f"{table.place_of(row)}: graph '{cell}' has other values on line "
                f"{table.lines[first]}. Keep one row per graph."
            )
    return {
        column: [cells[row_of[graph]] if graph in row_of else "" for graph in keys]
        for column, cells in others.items()
    }


def _as_list(table: Table, graph_names: Sequence[str]) -> Table:
    """In a bare list of words, only its length tells whether the first is a header."""
    if len(table.columns) != 1:
        raise InputError(
            f"{table.place} has no column with the graphs' names ({quoted(graph_names, 3)}). "
            "Add one, or give one label per line in the graphs' order, in quotes if it has spaces."
        )
    ((first, cells),) = table.columns.items()
    words = plain(first) not in columns.CLASS and (is_missing(first) or not is_numeric(cells))
    spare = len(table.sheet.rows) - len(graph_names)
    if words and (spare == 0 or (spare == 1 and table.header_row)):
        return read_table(table.sheet, header_row=min(table.sheet.rows) if spare else 0)
    return table


def _by_order(table: Table, graph_names: Sequence[str], notes: list[Note]) -> dict[str, list[str]]:
    if len(table.lines) != len(graph_names):
        raise InputError(
            f"{table.place} has {len(table.lines):,} labels for {len(graph_names):,} graphs. "
            "Give one per graph, or add a column with the graphs' names."
        )
    order = f"Labels were matched to graphs in order: {quoted(graph_names, 3)}."
    notes.append(Note("info", table.place, order))
    return table.columns if table.header_row else {"label": next(iter(table.columns.values()))}


def _off_by_one(graphs: set[str], listed: set[str]) -> bool:
    """Whether one side counts from 0 and the other from 1, which would shift every label."""
    from_zero, from_one = (set(map(str, range(start, start + len(graphs)))) for start in (0, 1))
    return (graphs, listed) in ((from_zero, from_one), (from_one, from_zero))


def _numbered_out_of_order(names: Sequence[str]) -> bool:
    numbered = len({re.sub(r"\d+", "", name) for name in names}) == 1
    return numbered and list(names) != sorted(names, key=natural_order)
