"""Numbers as people write them: "1,5", "10,000.5", "−3", ">10000"."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal, InvalidOperation

import numpy as np

from pxgl_core.errors import InputError

DASHES = frozenset("-–—")
MISSING = frozenset({"", "na", "n/a", "nan", "null", "nd", "n.d.", "n.a.", "?", *DASHES})
SPREADSHEET_ERRORS = frozenset({"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!"})
NUMBER = re.compile(
    r"(?P<bound>[<>]=?|[=~]?)(?P<digits>[+-]?[0-9.,]*[0-9][.,]?)(?P<power>e[+-]?[0-9]+)?%?", re.I
)
ACCOUNTING = re.compile(r"^(?:\(([0-9.,]+)\)|([0-9.,]+)-)$")  # a spreadsheet's negatives
SUPERSCRIPT = re.compile("[⁰¹²³⁴-⁹]")  # normalising would turn 10³ into 103
SIGNS = str.maketrans({"−": "-", "≥": ">=", "≤": "<=", "'": None, "’": None})
WRITTEN_WITH = {
    ".": re.compile(r"[+-]?([0-9]*|[1-9][0-9]{0,2}(,[0-9]{3})+)(\.[0-9]*)?"),
    ",": re.compile(r"[+-]?([0-9]*|[1-9][0-9]{0,2}(\.[0-9]{3})+)(,[0-9]*)?"),
}


def is_missing(cell: str) -> bool:
    return cell.casefold() in MISSING or cell in SPREADSHEET_ERRORS


def present(cells: Sequence[str]) -> list[str]:
    """A column without its gaps. Beside "+", a dash is the negative result and no gap."""
    distinct = set(cells)
    gaps = set(filter(is_missing, distinct)) - (DASHES if "+" in distinct else set())
    return [cell for cell in cells if cell not in gaps]


def is_number(cell: str) -> bool:
    match = _match(cell)
    return match is not None and bool(_marks(match["digits"]))


def is_numeric(cells: Sequence[str]) -> bool:
    """Whether most of the values that a column has are numbers."""
    counts = Counter(present(cells))
    return 2 * sum(count for cell, count in counts.items() if is_number(cell)) > counts.total()


def holds_fractions(cells: Sequence[str]) -> bool:
    """Whether any cell is a number, or a bound on one, other than a plain whole number."""
    return any(is_number(cell) and whole_number(cell) is None for cell in set(cells))


def is_counting(cells: Sequence[str]) -> bool:
    """Whether the cells merely count up from 0 or 1."""
    return any(all(cell == str(n) for n, cell in enumerate(cells, start)) for start in (0, 1))


def whole_number(cell: str) -> int | None:
    """The value of "7", "+7.0", "7,0" or "7E+00", and None for other numbers and for text."""
    if cell.isdecimal() and len(cell) < 50:
        return int(cell)
    match = _match(cell)
    if match is None or match["bound"]:
        return None
    try:
        value = Decimal(match["digits"].replace(",", ".") + (match["power"] or ""))
    except InvalidOperation:
        return None
    return int(value) if value.adjusted() < 50 and value == value.to_integral_value() else None


def read_numbers(
    place: str, cells: Sequence[str], decimal: str | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's value, NaN where it has none, and its bound: "<", "<=", ">", ">=" or ""."""
    matches = {cell: match for cell in dict.fromkeys(cells) if (match := _match(cell))}
    decimal = decimal or _decimal_mark(place, (match["digits"] for match in matches.values()))
    values = {cell: _value(match, decimal) for cell, match in matches.items()}
    bounds = {cell: match["bound"].lstrip("=~") for cell, match in matches.items()}
    return (
        np.array([values.get(cell, math.nan) for cell in cells], float),
        np.array([bounds.get(cell, "") for cell in cells], str),
    )


def _match(cell: str) -> re.Match[str] | None:
    if len(cell) > 50 or SUPERSCRIPT.search(cell):
        return None
    text = "".join(unicodedata.normalize("NFKC", cell).translate(SIGNS).split())
    return NUMBER.fullmatch(text) or NUMBER.fullmatch(ACCOUNTING.sub(r"-\1\2", text))


def _marks(digits: str) -> list[str]:
    """The decimal marks under which these digits are a number."""
    return [mark for mark, form in WRITTEN_WITH.items() if form.fullmatch(digits)]


def _decimal_mark(place: str, numbers: Iterable[str]) -> str:
    """A comma or a point. "1,234" can be read both ways, so the rest of its column decides."""
    marks = {digits: _marks(digits) for digits in numbers}
    proven = {fits[0] for fits in marks.values() if len(fits) == 1}
    doubtful = [digits for digits, fits in marks.items() if len(fits) == 2 and "," in digits]
    if doubtful and len(proven) != 1:
        raise InputError(
            f"{place}: the comma in '{doubtful[0]}' could mark decimals or thousands. "
            "Write numbers as in 1234.5, or set the import option 'decimal' "
            "(--read decimal=, or --read decimal=.)."
        )
    return "," if proven == {","} else "."


def _value(match: re.Match[str], decimal: str) -> float:
    digits = match["digits"]
    marks = _marks(digits)
    if not marks:
        return math.nan
    mark = decimal if decimal in marks else marks[0]
    digits = digits.replace("," if mark == "." else ".", "").replace(",", ".")
    value = float(digits + (match["power"] or ""))
    return value if math.isfinite(value) else math.nan
