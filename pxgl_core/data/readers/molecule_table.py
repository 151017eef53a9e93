"""A table with a column of SMILES."""

from collections.abc import Sequence

from pxgl_core.data import columns
from pxgl_core.data.columns import choose_column, find_column, plain
from pxgl_core.data.dataset import Note
from pxgl_core.data.labels import looks_like_classes
from pxgl_core.data.numbers import is_missing, is_numeric
from pxgl_core.data.options import ImportOptions
from pxgl_core.data.readers.rows import SMILES_FILES
from pxgl_core.data.readers.table import Table
from pxgl_core.data.smiles import is_smiles
from pxgl_core.data.source import Reading, Source
from pxgl_core.progress import Progress

SAMPLE_CELLS = 30


def named_smiles(table: Table) -> str | None:
    named = [name for name in table.columns if "smiles" in plain(name)]
    return find_column(named, columns.SMILES) or next(iter(named), None)


def smiles_column(table: Table) -> str | None:
    """The column that is named for SMILES, or else the one that holds the most of them."""
    if named := named_smiles(table):
        return named
    lengths = {name: _smiles_length(cells) for name, cells in table.columns.items()}
    return max(lengths, key=lengths.__getitem__) if any(lengths.values()) else None


def open_molecule_table(name: str, table: Table, smiles: str, options: ImportOptions) -> Source:
    others = {column: cells for column, cells in table.columns.items() if column != smiles}
    named = choose_column(table.place, others, options.name, columns.NAME)
    if named is None and options.name is None:
        named = next((column for column in others if _holds_names(table, column)), None)
    given = others[named] if named else [""] * len(table.lines)
    names = [cell or f"Line {line}" for cell, line in zip(given, table.lines, strict=True)]
    notes = list(table.notes)
    if any("smiles" in plain(column) for column in others):
        notes.append(Note("info", table.place, f"The structures come from '{smiles}'."))

    def read(progress: Progress) -> Reading:
        from pxgl_core.data.readers.chemistry import parse_smiles, read_molecules

        texts = table.columns[smiles]
        return read_molecules(name, texts, parse_smiles, names, table.place_of, notes, progress)

    proposed = options.model_copy(update={"smiles": smiles, "name": named or options.name})
    return Source(
        table.place, "molecule table", read, proposed, others, table.place_of, preview=table.columns
    )


def _smiles_length(cells: Sequence[str]) -> int:
    """The total length of a sample's SMILES, or 0 if it is mostly other text or mere letters."""
    sample = [cell for cell in cells[:SAMPLE_CELLS] if not is_missing(cell)]
    found = [len(cell) for cell in sample if is_smiles(cell)]
    return sum(found) if 2 * len(found) >= len(sample) and max(found, default=0) > 2 else 0


def _holds_names(table: Table, column: str) -> bool:
    cells = [cell for cell in table.columns[column] if cell]
    if table.place.lower().endswith(SMILES_FILES) and column == "column 2":
        # The format keeps this place for names, even those that are long numbers.
        long_numbers = all(cell.isdecimal() and len(cell) > 1 for cell in cells)
        return (long_numbers or not is_numeric(cells)) and len(set(cells)) > 0.75 * len(cells)
    text = not is_numeric(cells) and not _smiles_length(cells)
    return text and plain(column) not in columns.CLASS and not looks_like_classes(cells)
