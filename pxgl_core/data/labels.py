"""From the names in a file to numbered labels."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from itertools import filterfalse

import numpy as np

from pxgl_core.data.build import Labels
from pxgl_core.data.numbers import whole_number

# Not "1.10" or "1e5", which are names more often than numbers.
NUMERIC_ID = re.compile(r"\d+([.,]0+)?|\d(\.\d+)?[eE]\+\d\d")
THREE_ZEROS = re.compile(r"\d+[.,]000")
FEW_CLASSES = 10
MOST_CLASSES = 100


def natural_order(text: str) -> tuple[float, list[str], str]:
    """A sort key that puts numbers first and by value, and "graph2" before "graph10"."""
    value = float(text) if re.fullmatch(r"[+-]?[0-9]+(\.[0-9]*)?", text) else np.inf
    parts = re.split(r"([0-9]+)", text.casefold())
    return value, [part.zfill(20) if part.isdigit() else part for part in parts], text


def identifiers(cells: Sequence[str]) -> list[str]:
    """A column of ids, the same for 7, 007 and 7.0, as a spreadsheet turns one into another."""
    numeric = set(filter(NUMERIC_ID.fullmatch, set(cells)))
    # "1,000" is 1 only in a column that writes every id that way.
    if not all(map(THREE_ZEROS.fullmatch, filter(None, cells))):
        numeric = set(filterfalse(THREE_ZEROS.fullmatch, numeric))
    ids = {cell: str(number) for cell in numeric if (number := whole_number(cell)) is not None}
    return [ids.get(cell, cell) for cell in cells]


def meaning(cell: str) -> str:
    """The same for all ways to type one class: "Active", "active." or "1", "+1" and "1.0"."""
    number = whole_number(cell)
    words = unicodedata.normalize("NFKC", cell).casefold().rstrip(".").split()
    return " ".join(words) if number is None else str(number)


def looks_like_classes(values: Sequence[str]) -> bool:
    """Whether values recur as classes do, and names or measurements do not."""
    spellings = set(values)
    if len(spellings) > 10 * MOST_CLASSES:
        return False
    distinct = len(set(map(meaning, spellings)))
    few = distinct <= FEW_CLASSES and distinct <= max(2, 0.75 * len(values))
    return few or distinct <= min(MOST_CLASSES, len(values) / 5)


def encode(values: Sequence[str], rename: Callable[[str], str] = str) -> Labels:
    """Number the values by their names in natural order. `rename` sees each distinct value once."""
    name_of = {value: rename(value) for value in set(values)}
    names = sorted(set(name_of.values()), key=natural_order)
    position = {name: code for code, name in enumerate(names)}
    code_of = {value: position[name] for value, name in name_of.items()}
    codes = np.fromiter(map(code_of.__getitem__, values), np.int32, len(values))
    return Labels(codes, tuple(names))


def cell_text(value: object) -> str:
    """A Python, NumPy or torch value as a table would hold it. None and NaN are empty."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple) and len(value) == 1:
        return cell_text(value[0])
    if isinstance(value, str):
        return value.strip()
    text = repr(value).removesuffix(".0") if isinstance(value, float) else str(value).strip()
    return "" if text in ("None", "nan", "NaN", "<NA>", "NaT") else text
