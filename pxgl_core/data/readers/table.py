"""Rows as named columns: where the header is, and which rows belong under it."""

from dataclasses import dataclass
from statistics import mode

from pxgl_core.data.columns import END_PAIRS, KNOWN, plain
from pxgl_core.data.dataset import Note
from pxgl_core.data.numbers import is_number
from pxgl_core.data.readers.rows import SAMPLE_ROWS, Rows, Sheet
from pxgl_core.data.smiles import is_smiles
from pxgl_core.errors import InputError

TITLE_ROWS = 30
TOTALS = ("total", "totals", "grandtotal", "sum")


@dataclass(frozen=True)
class Table:
    sheet: Sheet
    header_row: int  # 0 where there is none
    columns: dict[str, list[str]]
    lines: list[int]
    notes: list[Note]

    @property
    def place(self) -> str:
        return self.sheet.place

    def place_of(self, row: int) -> str:
        return f"{self.place}, line {self.lines[row]}"


def read_table(sheet: Sheet, header_row: int | None = None) -> Table:
    """Columns without a name are called "column 1", "column 2" and so on."""
    rows = sheet.rows
    if header_row is None:
        start, has_header = _find_start(rows)
    else:
        start, has_header = header_row or min(rows), header_row > 0
    if start not in rows:
        raise InputError(
            f"{sheet.place}: line {start} is empty. "
            "Choose another with the import option 'header_row' (--read header_row=LINE)."
        )
    header = rows[start] if has_header else []
    body = {line: cells for line, cells in rows.items() if line >= start and cells != header}
    width = len(header) or mode(map(len, body.values()))
    notes = [
        Note("info", f"{sheet.place}, line {line}", "It was taken for a title and not read.")
        for line in rows
        if line < start
    ]
    for line, reason in _stray_rows(sheet.place, body, width).items():
        del body[line]
        notes.append(Note("skipped", f"{sheet.place}, line {line}", reason))
    columns: dict[str, list[str]] = {}
    for position in range(width):
        values = [cells[position] if position < len(cells) else "" for cells in body.values()]
        name = " ".join(header[position].split()) if header else ""
        if name in columns:
            name = f"{name} (column {position + 1})"
        if name or any(values):
            columns[name or f"column {position + 1}"] = values
    return Table(sheet, start if has_header else 0, columns, list(body), notes)


def _stray_rows(place: str, body: Rows, width: int) -> dict[int, str]:
    """The lines below the header that hold no record, and why."""
    # An extra separator moves every later value into the wrong column.
    too_long = [line for line, cells in body.items() if any(cells[width:])]
    if 2 * len(too_long) > len(body):
        raise InputError(
            f"{place}, line {too_long[0]} has more cells than the {width} of the header. "
            "Name every column, and put quotes around values that contain the separator."
        )
    strays = {}
    if len(body) > 1 and plain(body[last := max(body)][0]) in TOTALS:
        strays[last] = "It is a row of totals."
    for line in too_long:
        strays[line] = f"It has more than the table's {width} cells. Is a separator not in quotes?"
    comments = [line for line, cells in body.items() if cells[0].startswith("# ")]
    if 2 * len(comments) < len(body):  # or else the rows are numbered this way
        strays |= dict.fromkeys(comments, "It is a comment.")
    return strays


def _find_start(rows: Rows) -> tuple[int, bool]:
    """The first line below any title, and whether it is a header."""
    sample = {line: rows[line] for line in list(rows)[:SAMPLE_ROWS]}
    width = mode(map(_length, sample.values()))
    headers = {}  # the best is as wide as the table, and has the most usual names
    for line, cells in list(sample.items())[:TITLE_ROWS]:
        # Some names are valid SMILES too, such as "BBBP".
        if "smiles" not in plain("".join(cells)) and _has_molecule(cells):
            break
        if sum(map(bool, cells)) >= min(2, width) and (known := _known_names(cells, sample)):
            headers[line] = _length(cells) >= width, known
    if headers:
        return max(headers, key=headers.__getitem__), True
    start = next(
        line
        for line, cells in sample.items()
        if _length(cells) >= width or any(map(is_smiles, cells))
    )
    first = sample[start]
    if any(is_number(cell) or is_smiles(cell) for cell in first):
        return start, False
    below = [cells for line, cells in sample.items() if line > start]
    # Nodes called "C" or "FOS" are valid SMILES, so a few such rows prove nothing.
    valued = sum(any(map(is_number, cells)) or _has_molecule(cells) for cells in below)
    return start, 2 * valued > len(below) or not _recurring(first, sample)


def _known_names(cells: list[str], sample: Rows) -> int:
    """How many cells are usual names of columns, and not values that recur below."""
    names = {cell for cell in cells if plain(cell) in KNOWN or "smiles" in plain(cell)}
    if not names:
        return 0
    # At the very top these are a header, even if nodes are called "source" or "u" too.
    if cells is sample[min(sample)] and any(map(set(map(plain, names)).issuperset, END_PAIRS)):
        return len(names)
    recurring = _recurring(cells, sample)
    if recurring and all(len(name) == 1 for name in names):  # "y" or "v" may as well be a node
        return 0
    return len(names - recurring)


def _recurring(cells: list[str], sample: Rows) -> set[str]:
    """The cells that other rows hold too, in any column, since a node may be at either end."""
    others = {cell for other in sample.values() if other != cells for cell in other}
    return others.intersection(filter(None, cells))


def _has_molecule(cells: list[str]) -> bool:
    return any(len(cell) > 2 and is_smiles(cell) for cell in cells)


def _length(cells: list[str]) -> int:
    """The number of cells up to the last that is filled."""
    return max(position for position, cell in enumerate(cells, 1) if cell)
