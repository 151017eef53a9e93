"""Which reader a file, a zip or a folder needs."""

import re
from collections.abc import Sequence
from pathlib import Path

from pxgl_core.data.columns import quoted
from pxgl_core.data.files import File, disk_file, list_files
from pxgl_core.data.options import ImportOptions
from pxgl_core.data.readers.rows import EXCEL, TABLES, read_sheets
from pxgl_core.data.readers.sdf import SDF_FILES, open_sdf
from pxgl_core.data.readers.table import read_table
from pxgl_core.data.readers.tables import is_edge_list, is_main_table, open_tables
from pxgl_core.data.readers.tu import PART, is_tu, open_tu
from pxgl_core.data.source import Source
from pxgl_core.errors import InputError

PROSE = re.compile(r"readme|licen[sc]e|changelog|citation", re.I)
FORMATS = (
    "a TU dataset; SMILES or edges in CSV, TSV, .smi or .xlsx; SDF; GraphML, GML, GEXF, node-link "
    "JSON or .edgelist files; or a zip or folder of these"
)


def open_path(path: Path, options: ImportOptions) -> Source:
    path = path.expanduser().absolute()
    files = _tu_siblings(path) or list_files(path)
    if is_tu(files):
        return open_tu(path.name, files, options)
    name = path.name if path.is_dir() else Path(path.name.removesuffix(".gz")).stem
    data = [file for file in files if len(files) == 1 or not PROSE.search(file.stem)]
    return _open_files(name, path.name, data, options)


def _tu_siblings(path: Path) -> list[File]:
    """The files of the TU set that `path` is one file of, if it is."""
    part = PART.fullmatch(path.name)
    if not part or not path.is_file():
        return []
    files = [
        disk_file(other.name, other)
        for other in path.parent.glob("*.txt")
        if other.name.startswith(f"{part[1]}_") or other.stem.lower() == "readme"
    ]
    return files if is_tu(files) else []


def _open_files(name: str, place: str, files: Sequence[File], options: ImportOptions) -> Source:
    # These import networkx, which a TU set should not wait for.
    from pxgl_core.data.readers.gin import is_gin
    from pxgl_core.data.readers.graph_files import GRAPH_FILES
    from pxgl_core.data.readers.networkx_graphs import open_graph_files

    texts = [file for file in files if file.suffix in TABLES]
    if gin := [file for file in texts if is_gin(file)]:
        return open_graph_files(name, place, gin, (), options)
    tables = {file: [read_table(sheet) for sheet in read_sheets(file)] for file in texts}
    every = [table for found in tables.values() for table in found]
    if molfiles := [file for file in files if file.suffix in SDF_FILES]:
        return open_sdf(name, place, molfiles, every, options)
    graphs = [file for file in files if file.suffix in GRAPH_FILES]
    lists = [f for f in texts if f.suffix not in EXCEL and all(map(is_edge_list, tables[f]))]
    if len(graphs) < 2 <= len(lists):
        graphs = lists
    elif len(graphs) == 1 and any(map(is_main_table, every)):  # a lone JSON file describes it
        graphs = []
    if graphs:
        chosen = set(graphs)
        labels = [table for file in texts if file not in chosen for table in tables[file]]
        return open_graph_files(name, place, graphs, labels, options)
    if texts:
        return open_tables(name, place, every, options)
    found = quoted((file.stem + file.suffix for file in files), 3)
    raise InputError(f"{place}: PXGL cannot read {found}. It reads {FORMATS}.")
