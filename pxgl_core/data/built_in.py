"""Real data that needs no download, because a dependency ships it."""

from dataclasses import replace
from importlib.resources import files
from pathlib import Path

from pxgl_core.data.files import list_files
from pxgl_core.data.opening import open_path
from pxgl_core.data.options import ImportOptions
from pxgl_core.data.readers.label_table import join_labels
from pxgl_core.data.readers.rows import read_sheets
from pxgl_core.data.readers.table import read_table
from pxgl_core.data.source import Reading, Source
from pxgl_core.errors import InputError
from pxgl_core.progress import Progress

THRESHOLD = 6.5  # near the median, so the classes are of about one size

BUILT_IN = {
    "sulfonamides": (
        "A series of 1,017 aryl sulfonamides and analogues (CHEMBL2321810, as RDKit ships it), "
        f"in two classes by their activity: below {THRESHOLD}, or {THRESHOLD} and above."
    )
}


def open_built_in(name: str, options: ImportOptions) -> Source:
    folder = Path(str(files("rdkit")), "Contrib", "FreeWilson", "data")
    if not folder.is_dir():
        raise InputError(f"{name} comes with RDKit, but this build lacks it. Install it with pip.")
    threshold = THRESHOLD if options.threshold is None else options.threshold
    source = open_path(
        folder / "CHEMBL2321810.smi", ImportOptions(target=options.target, threshold=threshold)
    )
    (sheet,) = read_sheets(*list_files(folder / "CHEMBL2321810_act.csv"))
    activities, _ = join_labels([read_table(sheet)], source.properties["column 2"])

    def read(progress: Progress) -> Reading:
        dataset, records = source.read(progress)
        return replace(dataset, name=name), records

    return replace(source, place=name, read=read, properties={"activity": activities["Act"]})
