"""Which columns of a table hold an edge's ends and its graph."""

from collections.abc import Sequence

from pxgl_core.data import columns
from pxgl_core.data.columns import choose_column, find_column, plain
from pxgl_core.data.readers.table import Table


def end_columns(table: Table) -> tuple[str, str] | None:
    """The columns of an edge's two ends, where their names tell."""
    for pair in columns.END_PAIRS:
        first, second = (find_column(table.columns, [name]) for name in pair)
        if first and second:
            return first, second
    return None


def graph_columns(table: Table, ends: Sequence[str], chosen: str | None) -> list[str]:
    """The column that names the graphs: none if the table is one graph, several if it is unclear.

    Without a usual name it is the nearest before the ends whose values repeat. That is in doubt
    if an earlier one would split its graphs, as "compound" splits "outcome".
    """
    order = list(table.columns)
    others = [column for column in order if column not in ends]
    if column := choose_column(table.place, others, chosen, columns.GRAPH):
        return [column]
    taken = (*columns.CLASS, *columns.WEIGHT, *columns.EDGE_LABEL)
    repeating = [
        column
        for column in order[: min(map(order.index, ends))]
        if plain(column) not in taken and _distinct(table, column) < len(table.lines)
    ]
    if chosen == "" or not repeating:
        return []
    *earlier, nearest = repeating
    rivals = [
        column
        for column in earlier
        if plain(column) not in (*columns.ROW_NUMBER, "column1")
        and _distinct(table, column, nearest) > _distinct(table, nearest)
    ]
    return [*rivals, nearest]


def _distinct(table: Table, *names: str) -> int:
    return len(set(zip(*(table.columns[name] for name in names), strict=True)))
