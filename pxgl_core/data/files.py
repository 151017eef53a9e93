"""A file, a folder or a zip as a list of files. Archives are read in place, never unpacked."""

import gzip
import lzma
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO

from ftfy import guess_bytes

from pxgl_core.data import limits
from pxgl_core.data.labels import natural_order
from pxgl_core.data.limits import check_limit
from pxgl_core.errors import InputError

# `zipfile` reports a password or an unknown compression as a RuntimeError.
DAMAGE = (
    UnicodeError,
    OSError,
    EOFError,
    RuntimeError,
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
)
GZIP = re.compile(r"\.gz$", re.I)
CLUTTER = re.compile(r"(^|/)(\.[^./]|__MACOSX/|~\$|Thumbs\.db$)|~$")


@dataclass(frozen=True)
class File:
    """One file on disk or in an archive. `place` is how messages name it."""

    place: str
    size: int
    opener: Callable[[], IO[bytes]]

    @property
    def stem(self) -> str:
        return self._unpacked_name.stem

    @property
    def suffix(self) -> str:
        return self._unpacked_name.suffix.lower()

    @property
    def folder(self) -> str:
        return self._unpacked_name.parent.name

    @property
    def _unpacked_name(self) -> PurePosixPath:
        return PurePosixPath(GZIP.sub("", self.place))

    @contextmanager
    def open(self) -> Iterator[IO[bytes] | gzip.GzipFile]:
        with _reporting_damage(self.place), self.opener() as stream:
            yield gzip.GzipFile(fileobj=stream) if GZIP.search(self.place) else stream

    def read(self) -> bytes:
        check_limit(self.place, self.size, limits.TEXT_BYTES, "bytes")
        with self.open() as stream:
            content = stream.read(limits.TEXT_BYTES + 1)
        check_limit(self.place, len(content), limits.TEXT_BYTES, "bytes")
        return content

    def text(self) -> str:
        with _reporting_damage(self.place):
            text, _ = guess_bytes(self.read())
        if "\0" in text:
            raise InputError(f"{self.place} holds binary data, not text. Save it as UTF-8 text.")
        # Files that were joined end to end have a byte-order mark at each seam.
        return unicodedata.normalize("NFC", text.replace("\ufeff", ""))


def list_files(path: Path) -> list[File]:
    """The files that `path` is or holds, in natural order, less an operating system's clutter."""
    with _reporting_damage(path.name):
        if path.is_dir():
            files = _folder_files(path)
        else:
            check_limit(path.name, path.stat().st_size, limits.FILE_BYTES, "bytes")
            is_zip = path.suffix.lower() == ".zip"
            files = archive_files(path.name, path) if is_zip else [disk_file(path.name, path)]
    if not any(file.size for file in files):
        raise InputError(f"{path.name} is empty. Choose a file that holds graphs or molecules.")
    return sorted(files, key=lambda file: natural_order(file.place))


def archive_files(place: str, content: Path | IO[bytes]) -> list[File]:
    """The members of a zip. `zipfile` reads no more than their declared sizes, checked here."""
    archive = zipfile.ZipFile(content)
    names = {re.sub(r"[/\\]+", "/", member.filename): member for member in archive.infolist()}
    files = [
        File(f"{place}/{name}", member.file_size, partial(archive.open, member))
        for name, member in names.items()
        if not name.endswith("/") and not CLUTTER.search(name)
    ]
    return _within_limits(place, files)


def _folder_files(folder: Path) -> list[File]:
    paths = list(islice(folder.rglob("*"), limits.FILES + 1))
    check_limit(folder.name, len(paths), limits.FILES, "files")
    names = {path.relative_to(folder).as_posix(): path for path in paths if path.is_file()}
    files = [
        disk_file(f"{folder.name}/{name}", path)
        for name, path in names.items()
        if not CLUTTER.search(name)
    ]
    return _within_limits(folder.name, files)


def disk_file(place: str, path: Path) -> File:
    return File(place, path.stat().st_size, lambda: path.open("rb"))


def _within_limits(place: str, files: list[File]) -> list[File]:
    check_limit(place, len(files), limits.FILES, "files")
    check_limit(place, sum(file.size for file in files), limits.UNPACKED_BYTES, "unpacked bytes")
    return files


@contextmanager
def _reporting_damage(place: str) -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        raise InputError(
            f"{place} cannot be read ({error}). Check that the file is whole and has no password."
        ) from error
