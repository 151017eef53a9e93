"""From the names in a file to numbered labels."""

import re
import unicodedata
from collections.abc import Callable, Sequence

import numpy as np

from pxgl_core.data.build import Labels
from pxgl_core.data.numbers import whole_number

# Not "1.10" or "1e5", which are names more often than numbers.
NUMERIC_ID = re.compile(r"\d+([.,]0+)?|\d(\.\d+)?[eE]\+\d\d")


def natural_order(text: str) -> tuple[float, list[str], str]:
    """A sort key that puts numbers first and by value, and "graph2" before "graph10"."""
    value = float(text) if re.fullmatch(r"[+-]?[0-9]+(\.[0-9]*)?", text) else np.inf
    return value, [part.zfill(20) if part.isdigit() else part for part in _parts(text)], text


def _parts(text: str) -> list[str]:
    return re.split(r"([0-9]+)", text.casefold())


def identifier(cell: str) -> str:
    """The same for 7, 007 and 7.0, as a spreadsheet turns one into another."""
    number = whole_number(cell) if NUMERIC_ID.fullmatch(cell) else None
    return cell if number is None else str(number)


def meaning(cell: str) -> str:
    """The same for all ways to type one class: "Active", "active." or "1", "+1" and "1.0"."""
    number = whole_number(cell)
    words = unicodedata.normalize("NFKC", cell).casefold().rstrip(".").split()
    return " ".join(words) if number is None else str(number)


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
    if value is None or value != value:
        return ""
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value).strip()
