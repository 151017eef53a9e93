"""Which of a file's or folder's tables is the main one, and what it holds."""

from collections.abc import Sequence
from dataclasses import replace

from pxgl_core.data.columns import named_column, plain, quoted
from pxgl_core.data.options import ImportOptions
from pxgl_core.data.readers.edge_columns import end_columns, graph_columns
from pxgl_core.data.readers.edge_table import open_edge_table
from pxgl_core.data.readers.label_table import LABEL_FILE
from pxgl_core.data.readers.molecule_table import named_smiles, open_molecule_table, smiles_column
from pxgl_core.data.readers.node_table import is_node_table
from pxgl_core.data.readers.table import Table, read_table
from pxgl_core.data.source import Reading, Source, with_unread
from pxgl_core.errors import InputError
from pxgl_core.progress import Progress


def is_main_table(table: Table) -> bool:
    """Whether a table holds edges or molecules, rather than facts about them."""
    return bool(end_columns(table) or smiles_column(table))


def is_edge_list(table: Table) -> bool:
    """Whether a table could be the edges of a single graph, among other such files."""
    if ends := end_columns(table):
        return ends == tuple(table.columns)[:2] and not graph_columns(table, ends, None)
    about = LABEL_FILE.search(table.sheet.name) or is_node_table(table) or smiles_column(table)
    return not table.header_row and not about


def open_tables(name: str, place: str, tables: Sequence[Table], options: ImportOptions) -> Source:
    if not tables:
        raise InputError(f"{place} is empty. Choose a file that holds graphs or molecules.")
    sheets = tuple(table.sheet.name for table in tables)
    mains = list(filter(is_main_table, tables))
    if options.sheet:
        mains = [table for table in tables if plain(table.sheet.name) == plain(options.sheet)]
        if not mains:
            raise InputError(f"{place} has no sheet '{options.sheet}'. It has {quoted(sheets)}.")
    main = mains[0] if mains else max(tables, key=lambda table: len(table.lines))
    others = [table for table in tables if table is not main and not end_columns(table)]
    if options.header_row not in (None, main.header_row):
        main = read_table(main.sheet, options.header_row)
    if len(mains) > 1:
        found = quoted(table.sheet.name for table in mains)
        source = _undecided(
            main,
            options,
            f"{place} has several tables of graphs or molecules: {found}. "
            "Give one of them, or choose it with the import option 'sheet' (--read sheet=NAME).",
        )
    else:
        sheet = main.sheet.name if len(tables) > 1 else None
        proposed = options.model_copy(update={"sheet": sheet, "header_row": main.header_row})
        source = _open_table(name, main, others, proposed)
    if source.kind == "molecule table":
        reason = "It was not read. Molecules take their classes from a column of their own table."
        source = with_unread(source, [table.place for table in others], reason)
    return replace(source, sheets=sheets if len(sheets) > 1 else ())


def _open_table(name: str, table: Table, others: Sequence[Table], options: ImportOptions) -> Source:
    if not table.lines:
        return _undecided(
            table,
            options,
            f"{table.place} has a header but no rows. Add the rows, or set the import option "
            "'header_row' (--read header_row=0 if there is no header).",
        )
    if options.smiles:
        smiles = named_column(table.place, table.columns, options.smiles)
        return open_molecule_table(name, table, smiles, options)
    # Beside SMILES, "source" and "target" are where a compound came from and what it binds.
    molecules = options.smiles is None and named_smiles(table)
    first, second = (None if molecules else end_columns(table)) or (None, None)
    first, second = options.source_node or first, options.target_node or second
    if first and second:
        return _open_edges(name, table, (first, second), others, options)
    if options.smiles is None and (found := smiles_column(table)):
        return open_molecule_table(name, table, found, options)
    if not table.header_row and len(table.columns) == 2:
        return _open_edges(name, table, list(table.columns), others, options)
    return _undecided(
        table,
        options,
        f"{table.place} has no column of SMILES and no columns of edges among "
        f"{quoted(table.columns)}. Give it a header with 'smiles', or with 'graph', 'source' and "
        "'target', or set the import option 'smiles', or 'source_node' and 'target_node' "
        "(as in --read smiles=COLUMN).",
    )


def _open_edges(
    name: str, table: Table, ends: Sequence[str], others: Sequence[Table], options: ImportOptions
) -> Source:
    ends = [named_column(table.place, table.columns, end) for end in ends]
    owners = graph_columns(table, ends, options.graph)
    if len(owners) > 1:
        return _undecided(
            table,
            options,
            f"{table.place} has several columns that could name the graphs: {quoted(owners)}. "
            "Call the right one 'graph', or set the import option 'graph' (--read graph=COLUMN).",
        )
    return open_edge_table(name, table, ends, next(iter(owners), None), others, options)


def _undecided(table: Table, options: ImportOptions, problem: str) -> Source:
    """A table that can be previewed, but not read until the user chooses."""

    def refuse(progress: Progress) -> Reading:
        raise InputError(problem)

    return Source(table.place, "table", refuse, options, preview=table.columns, problem=problem)
