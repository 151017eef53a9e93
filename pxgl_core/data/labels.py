"""From the names in a file to numbered labels."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from pxgl_core.data.build import Labels


def natural_order(text: str) -> tuple[float, list[str], str]:
    """A sort key that puts numbers first and by value, and "graph2" before "graph10"."""
    value = float(text) if re.fullmatch(r"[+-]?[0-9]+(\.[0-9]*)?", text) else np.inf
    return value, [part.zfill(20) if part.isdigit() else part for part in _parts(text)], text


def _parts(text: str) -> list[str]:
    return re.split(r"([0-9]+)", text.casefold())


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
