"""What every reader makes of its input, before the slow part of reading it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from pxgl_core.data.dataset import Dataset, Note
from pxgl_core.data.options import ImportOptions
from pxgl_core.progress import Progress

Columns = Mapping[str, Sequence[str]]
Kind = Literal["TU dataset", "molecule table", "SDF", "edge table", "graphs", "table"]
Reading = tuple[Dataset, Sequence[int]]
"""Graphs without classes, and the record that each of them came from."""


@dataclass(frozen=True)
class Source:
    """Input as records, each of which becomes a graph unless it is skipped."""

    place: str
    kind: Kind
    read: Callable[[Progress], Reading]
    options: ImportOptions  # the user's, completed with what the reader proposes
    properties: Columns = field(default_factory=dict)  # one value per record; possible targets
    place_of: Callable[[int], str] = "record {}".format
    classes: str | None = None  # the property that the format itself declares to be the classes
    preview: Columns = field(default_factory=dict)
    sheets: tuple[str, ...] = ()
    problem: str | None = None  # why `read` will refuse until the options are corrected


def with_unread(source: Source, places: Sequence[str], reason: str) -> Source:
    """The same source, whose report also lists files or sheets that were passed over."""

    def read(progress: Progress) -> Reading:
        dataset, records = source.read(progress)
        notes = (Note("info", place, reason) for place in places)
        return replace(dataset, notes=(*dataset.notes, *notes)), records

    return replace(source, read=read)


def stack_records(records: Sequence[Mapping[str, str]]) -> dict[str, list[str]]:
    """Records as columns, with empty cells where a record lacks a key."""
    keys = dict.fromkeys(key for record in records for key in record)
    return {key: [record.get(key, "") for record in records] for key in keys}
