"""Which reader a file, a zip or a folder needs."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from pxgl_core.data.columns import NODE, find_column, quoted
from pxgl_core.data.files import GZIP, File, disk_file, list_files
from pxgl_core.data.options import ImportOptions
from pxgl_core.data.readers.adjacency import refuse_matrices
from pxgl_core.data.readers.rows import EXCEL, TABLES, read_sheets
from pxgl_core.data.readers.sdf import SDF_FILES, open_sdf
from pxgl_core.data.readers.table import Table, read_table
from pxgl_core.data.readers.tables import is_edge_list, is_main_table, open_tables
from pxgl_core.data.readers.tu import PART, PARTS, is_tu, open_tu
from pxgl_core.data.source import Source, with_unread
from pxgl_core.errors import InputError

# Narrow, since "citations.csv" and "license_7.gml" may well be data.
PROSE = re.compile(r"readme|(?<![a-z])(licen[sc]e.*|changelog|citations?)\.txt", re.I)
DICTIONARY = re.compile(r" \{('.*)?\}$")
UNREAD = "It was not read, because of its name or its type."
FORMATS = (
    "a TU dataset; SMILES or edges in CSV, TSV, .smi or .xlsx; SDF; GraphML, GML, GEXF, node-link "
    "JSON or .edgelist files; or a zip or folder of these"
)


def open_path(path: Path, options: ImportOptions) -> Source:
    path = path.expanduser().absolute()
    files = _tu_siblings(path) or list_files(path)
    if is_tu(files):
        source = open_tu(path.name, files, options)
        used = [file for file in files if PART.fullmatch(file.place)]
    else:
        name = path.name if path.is_dir() else Path(GZIP.sub("", path.name)).stem
        data = [file for file in files if not PROSE.search(file.stem + file.suffix)]
        source, used = _open_files(name, path.name, data or files, options)
    read = set(used)
    unread = [
        file.place for file in files if file not in read and "readme" not in file.stem.lower()
    ]
    return with_unread(source, unread, UNREAD)


def _tu_siblings(path: Path) -> list[File]:
    """The files of the TU set that `path` is one file of, if it is."""
    part = PART.fullmatch(path.name)
    if not part or not path.is_file():
        return []
    own = re.compile(rf"{re.escape(part[1])}_({PARTS}|.*readme.*)\.txt|readme\.txt", re.I)
    files = [disk_file(x.name, x) for x in path.parent.iterdir() if own.fullmatch(x.name)]
    return files if is_tu(files) else []


def _open_files(
    name: str, place: str, files: list[File], options: ImportOptions
) -> tuple[Source, list[File]]:
    """The source, and the files that its reader was given."""
    # These import networkx, which a TU set should not wait for.
    from pxgl_core.data.readers.gin import is_gin
    from pxgl_core.data.readers.graph_files import GRAPH_FILES, open_graph_files

    texts = [file for file in files if file.suffix in TABLES]
    if gin := [file for file in texts if is_gin(file)]:
        return open_graph_files(name, place, gin, (), options), gin
    tables = {file: [read_table(sheet) for sheet in read_sheets(file)] for file in texts}
    every = [table for found in tables.values() for table in found]
    if molfiles := [file for file in files if file.suffix in SDF_FILES]:
        return open_sdf(name, place, molfiles, every, options), molfiles + texts
    graphs = [file for file in files if file.suffix in GRAPH_FILES]
    lists = _edge_lists(tables)
    # One JSON or XML file beside tables of edges or molecules only describes them.
    if len(graphs) < 2 <= len(lists) or (lists == files and any(map(_ends_in_braces, every))):
        refuse_matrices([table.sheet for file in lists for table in tables[file]])
        graphs = lists
    elif len(graphs) == 1 and any(map(is_main_table, every)):
        graphs = []
    if graphs:
        chosen = set(graphs)
        labels = [table for file in texts if file not in chosen for table in tables[file]]
        return open_graph_files(name, place, graphs, labels, options), graphs + texts
    if texts:
        return open_tables(name, place, every, options), texts
    found = quoted((file.stem + file.suffix for file in files), 3)
    raise InputError(f"{place}: PXGL cannot read {found}. It reads {FORMATS}.")


def _edge_lists(tables: Mapping[File, Sequence[Table]]) -> list[File]:
    """Files numbered in one series are of one kind, even if a first edge looks like a header."""
    series = {file: re.sub(r"\d+", "0", file.stem) + file.suffix for file in tables}
    listed = {
        series[file]
        for file, found in tables.items()
        if file.suffix not in EXCEL and all(map(is_edge_list, found))
    }
    return [
        file
        for file, found in tables.items()
        if series[file] in listed and not any(map(_has_other_header, found))
    ]


def _has_other_header(table: Table) -> bool:
    """Whether a header names what the rows describe, in words that hardly name a node."""
    keys = (*NODE, "graph", "graphid", "file", "filename", "smiles")
    return bool(find_column(table.columns, keys)) and not is_edge_list(table)


def _ends_in_braces(table: Table) -> bool:
    """Whether networkx wrote each edge's properties as a dictionary, which is no table's cell."""
    return all(DICTIONARY.search(" ".join(cells)) for cells in table.sheet.rows.values())
