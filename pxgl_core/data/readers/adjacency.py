"""Adjacency matrices, which PXGL does not read and must not take for edge lists."""

from collections.abc import Sequence

from pxgl_core.data.numbers import holds_fractions, is_number, whole_number
from pxgl_core.data.readers.rows import Sheet
from pxgl_core.errors import InputError


def refuse_matrices(sheets: Sequence[Sheet]) -> None:
    """One short edge list may be square by chance, but hardly a folder of them."""
    matrices = list(filter(_is_matrix, sheets))
    if matrices and (2 * len(matrices) > len(sheets) or all(map(_square, sheets))):
        raise InputError(
            f"{matrices[0].place} looks like an adjacency matrix, which PXGL does not read. "
            "Give each graph as a list of edges, under the header 'source,target'."
        )


def _square(sheet: Sheet) -> list[list[str]]:
    """The numbers without a row or column of node names, or nothing if they are no square."""
    rows = [list(filter(None, cells)) for cells in sheet.rows.values()]
    width = len(rows[-1])
    size = min(len(rows), width)
    if max(len(rows), width) > size + 1 or (size < 3 and len(rows) != width):
        return []
    square = [row[-size:] for row in rows[-size:]]
    numbers = all(len(row) == size and all(map(is_number, set(row))) for row in square)
    return square if numbers else []


def _is_matrix(sheet: Sheet) -> bool:
    rows = _square(sheet)
    if {whole_number(cell) for row in rows for cell in row} <= {0, 1}:
        return len(rows) > 1
    # Two nodes make the same edge either way, and "1 2", "2 3" is symmetric too.
    return len(rows) > 2 and (
        holds_fractions([row[0] for row in rows])
        or all(whole_number(row[node]) == 0 for node, row in enumerate(rows))
        or rows == [list(column) for column in zip(*rows, strict=True)]
    )
