"""Tables as CSV that a spreadsheet opens safely."""

import re

import pandas as pd

NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


def to_csv(table: pd.DataFrame) -> bytes:
    """Without the index. Text that a spreadsheet would run as a formula gets a leading quote."""
    safe = table.rename(columns=_as_text)
    for place, kind in enumerate(safe.dtypes):
        if kind.kind not in "biuf":
            safe.isetitem(place, safe.iloc[:, place].map(_as_text))
    return safe.to_csv(index=False).encode()


def _as_text(cell: object) -> object:
    if not isinstance(cell, str) or NUMBER.fullmatch(cell):
        return cell
    return f"'{cell}" if re.match(r"[\t\r]|\s*[-+=@]", cell) else cell
