"""Reading a TU set from the same unpacked text files, against PyG's `TUDataset`."""

import shutil
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from torch_geometric.datasets import TUDataset

from benchmarks.measure import Comparison, Options, timed
from pxgl_core.data.catalogue import local_sets
from pxgl_core.data.loading import load
from pxgl_core.errors import InputError


def reading(name: str, options: Options) -> Iterator[Comparison]:
    load(name)  # fetches the set if need be, and warms up
    source = local_sets().get(name.lower())
    if source is None:
        raise InputError(f"{name} is not a TU set. Name one, such as NCI1.")
    with TemporaryDirectory() as root:
        raw = Path(root, source.stem, "raw")
        _unpack(source, raw)
        if not (raw / f"{source.stem}_A.txt").exists():  # `TUDataset` would download it
            raise InputError(f"{source.name} holds no {source.stem}_A.txt. Choose another set.")
        seconds, dataset = timed(load, raw)
        theirs, peer = timed(TUDataset, root, source.stem)
    note = f"{len(dataset):,} and {len(peer):,} graphs. PyG's time includes writing its cache."
    yield Comparison("Reading", name, "PyG's TUDataset", seconds, theirs, note=note)


def _unpack(source: Path, folder: Path) -> None:
    if source.is_dir():
        shutil.copytree(source, folder)
        return
    folder.mkdir(parents=True)
    with zipfile.ZipFile(source) as archive:
        for member in archive.namelist():
            name = PurePosixPath(member).name
            if name.startswith(f"{source.stem}_") and name.endswith(".txt"):
                with archive.open(member) as packed, (folder / name).open("wb") as file:
                    shutil.copyfileobj(packed, file)
