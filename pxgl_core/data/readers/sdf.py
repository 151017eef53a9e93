"""SDF and molfiles. The properties are read apart from the molecules, for a quick preview."""

import re
from collections.abc import Sequence

from pxgl_core.data import columns
from pxgl_core.data.columns import choose_column
from pxgl_core.data.files import File
from pxgl_core.data.options import ImportOptions
from pxgl_core.data.readers.label_table import join_labels
from pxgl_core.data.readers.table import Table
from pxgl_core.data.source import Reading, Source, stack_records
from pxgl_core.errors import InputError
from pxgl_core.progress import Progress

SDF_FILES = (".sdf", ".sd", ".mol")
RECORD_END = re.compile(r"^\$\$\$\$.*\n?", re.M)
COUNTS_LINE = re.compile(r"[ 0-9]{6}.*V[23]000\s*")
PROPERTY = re.compile(r"^>[^<\n]*<([^\n]+)>[^>\n]*\n((?:(?!>\s.*<)[^\n]*\S[^\n]*\n?)*)", re.M)


def open_sdf(
    name: str, place: str, files: Sequence[File], tables: Sequence[Table], options: ImportOptions
) -> Source:
    blocks, places, records, fallbacks = [], [], [], []
    for file in files:
        whole = "\n".join(file.text().splitlines())
        texts = list(filter(str.strip, RECORD_END.split(whole)))
        for number, text in enumerate(texts, 1):
            block, end, rest = text.partition("M  END")
            if "M  END" in rest:
                raise InputError(
                    f"{file.place}, record {number} holds several molecules. "
                    "Put a line '$$$$' after each."
                )
            title, block = _title_and_block(block + end)
            values = {key: " ".join(value.split()) for key, value in PROPERTY.findall(rest)}
            blocks.append(block)
            places.append(f"{file.place}, record {number}")
            records.append({"title": title, **values} if title else values)
            fallbacks.append(f"Record {number}" if len(texts) > 1 else file.stem)
    properties = stack_records(records)
    named = choose_column(place, properties, options.name, columns.NAME)
    given = properties[named] if named else fallbacks
    names = [cell or fallback for cell, fallback in zip(given, fallbacks, strict=True)]
    labels, notes = join_labels(tables, names)
    properties |= labels

    def read(progress: Progress) -> Reading:
        from pxgl_core.data.readers.chemistry import parse_molfile, read_molecules

        return read_molecules(
            name, blocks, parse_molfile, names, places.__getitem__, notes, progress
        )

    proposed = options.model_copy(update={"name": named or options.name})
    return Source(place, "SDF", read, proposed, properties, places.__getitem__, preview=properties)


def _title_and_block(molfile: str) -> tuple[str, str]:
    """Find the three header lines from the counts line, as editors add and drop blank ones."""
    lines = molfile.split("\n")
    counts = next((row for row, line in enumerate(lines) if COUNTS_LINE.fullmatch(line)), 3)
    title, program, _ = ["", "", "", *lines[:counts]][-3:]
    return title.strip(), "\n".join(["", program, "", *lines[counts:], ""])
