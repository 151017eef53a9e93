"""The comma-separated number files of a TU set."""

import io
import re
from collections.abc import Iterator
from itertools import islice

import numpy as np
import pyarrow as pa
from pyarrow import csv

from pxgl_core.data.files import File
from pxgl_core.data.limits import check_limit
from pxgl_core.errors import InputError


def read_matrix(file: File, dtype: type, most_rows: int, width: int | None = None) -> np.ndarray:
    """All rows, which are as wide as `width` or else as the first."""
    first = next(_lines(file), None)
    if first is None:
        return np.zeros((0, width or 0), dtype)
    names = [str(column) for column in range(width or len(first[1].split(",")))]
    types = dict.fromkeys(names, pa.from_numpy_dtype(dtype))
    blocks: list[np.ndarray] = [np.zeros((0, len(names)), dtype)]
    rows = 0
    try:
        with file.open() as stream:
            for batch in csv.open_csv(
                stream,
                csv.ReadOptions(column_names=names, use_threads=False),
                csv.ParseOptions(quote_char=False),
                csv.ConvertOptions(column_types=types, null_values=[]),
            ):
                rows += len(batch)
                check_limit(file.place, rows, most_rows, "lines")
                blocks.append(np.asarray(batch.to_tensor(row_major=True)))
    except pa.ArrowInvalid:
        lines = _checked_lines(file, dtype, len(names), most_rows)
        return np.loadtxt(lines, dtype, delimiter=",", ndmin=2)
    return np.concatenate(blocks)


def refuse_rows(file: File, bad: np.ndarray, problem: str) -> None:
    """Stop at the first row marked `bad`, naming its line."""
    if bad.any():
        number, line = next(islice(_lines(file), int(bad.argmax()), None))
        raise _line_error(file, number, line, problem)


def _checked_lines(file: File, dtype: type, width: int, most_rows: int) -> Iterator[str]:
    """Go slowly through a file that the table reader stopped in, since it names no line."""
    whole = np.issubdtype(dtype, np.integer)
    number = r"[+-]?\d{1,9}" if whole else r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?"
    row = re.compile(rf"{number}( *, *{number}){{{width - 1}}}", re.ASCII)
    noun = "whole number" if whole else "number"
    wanted = f"one {noun}" if width == 1 else f"{width} {noun}s separated by commas"
    for place, line in _lines(file):
        check_limit(file.place, place, most_rows, "lines")
        if not row.fullmatch(line):
            raise _line_error(file, place, line, f"is not {wanted}")
        yield line


def _line_error(file: File, number: int, line: str, problem: str) -> InputError:
    return InputError(f"{file.place}, line {number}: {line[:60]!r} {problem}. Correct that line.")


def _lines(file: File) -> Iterator[tuple[int, str]]:
    with file.open() as stream, io.TextIOWrapper(stream, "utf-8-sig", "replace") as lines:
        for number, line in enumerate(lines, 1):
            if text := line.strip():
                yield number, text
