"""Uploads and chosen datasets, kept under `PXGL_HOME` so that they survive a refresh."""

import hashlib
import re
import shutil
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from pxgl_core.data.dataset import Dataset
from pxgl_core.errors import InputError
from pxgl_core.folders import home, write_output
from pxgl_core.runs import files

MOST_KEPT = 12


class Shelved(NamedTuple):
    dataset: Dataset
    source: str  # as in `Record`


@lru_cache(maxsize=4)
def content_key(dataset: Dataset) -> bytes:
    """Like the fingerprint, but it also covers classes, names and notes."""
    names = dataset.name, dataset.graph_names, dataset.class_names, dataset.smiles, dataset.notes
    text = repr((dataset.fingerprint, names)).encode()
    return hashlib.sha256(text + dataset.targets.tobytes()).digest()


def shelve(dataset: Dataset, source: str = "") -> str:
    """Keep a dataset, and return a key that depends on its content."""
    folder = _folder("chosen", content_key(dataset), source.encode())
    files.write_dataset(folder, dataset)
    files.write_json(folder / "source.json", source)
    return folder.name


def unshelve(key: str) -> Shelved:
    folder = home("cache", "chosen") / key
    with suppress(InputError):
        if re.fullmatch(r"[0-9a-f]{16}", key):
            return Shelved(files.read_dataset(folder), str(files.read_json(folder / "source.json")))
    raise InputError("The dataset that was chosen is no longer kept. Choose it again.")


def keep_upload(contents: Mapping[str, bytes]) -> Path:
    """Write uploaded files, and return the file or, if there are several, their folder."""
    named = {_file_name(name): content for name, content in contents.items()}
    if len(named) < len(contents):
        raise InputError("Two of the files have the same name. Rename one, or upload a zip.")
    top = _folder("uploads", repr(list(named)).encode(), *named.values())
    folder = top / (Path(next(iter(named))).stem.strip(". ") or "upload")
    folder.mkdir(exist_ok=True)
    for name, content in named.items():
        if not (folder / name).exists():
            write_output(folder / name, content)
    return folder if len(named) > 1 else folder / next(iter(named))


def _file_name(name: str) -> str:
    """The last part of a name from any system, without what Windows forbids."""
    last = re.split(r"[/\\]", name)[-1]
    return re.sub(r'[<>:"|?*\x00-\x1f]', "_", last)[-120:].strip(". ") or "upload"


def _folder(kind: str, *contents: bytes) -> Path:
    """A folder named after its contents. The oldest ones make room for it."""
    digest = hashlib.sha256()
    for content in contents:
        digest.update(hashlib.sha256(content).digest())
    folder = home("cache", kind, digest.hexdigest()[:16])
    with suppress(OSError):  # another tab may be clearing up too
        others = [other for other in folder.parent.iterdir() if other != folder]
        for old in sorted(others, key=lambda other: -other.stat().st_mtime)[MOST_KEPT - 1 :]:
            shutil.rmtree(old)
    return folder
