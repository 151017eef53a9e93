"""The subgraphs that most set a class, a cluster or any selection of graphs apart."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import gammaln

from pxgl_core.patterns.census import Census
from pxgl_core.patterns.counted import Counted
from pxgl_core.patterns.describe import describe

FEWEST_HOLDERS = 3
SAME_GRAPHS = 0.9  # two subgraphs held by nearly the same graphs tell one story
COLUMNS = [
    *("pattern", "name", "at_least", "inside", "outside", "difference", "odds_ratio", "p_value"),
    *("column", "subgraph"),
]

_marks: WeakKeyDictionary[Census, tuple[np.ndarray, np.ndarray, sparse.csr_array]]
_marks = WeakKeyDictionary()


def marks_of(census: Census) -> tuple[np.ndarray, np.ndarray, sparse.csr_array]:
    """Columns worth testing, each one's threshold, and who reaches it `[columns, graphs]`.

    The threshold is one occurrence or, for a subgraph that most graphs hold, more than the median.
    It is set without looking at any selection, so the tests stay valid.
    """
    if census not in _marks:
        graphs = census.counts.shape[0]
        holders = np.bincount(census.counts.indices, minlength=len(census.keys))
        columns = np.flatnonzero(holders >= FEWEST_HOLDERS)
        counts = sparse.csr_array(census.counts[:, columns].T)
        thresholds, common = np.ones(len(columns)), np.flatnonzero(2 * holders[columns] > graphs)
        for row in common:
            values = counts[[row]].toarray()[0]
            above = np.floor(np.median(values)) + 1
            # Where few graphs exceed the median, reaching it parts them more evenly.
            evener = np.mean(values < above - 1) > np.mean(values >= above)
            thresholds[row] = above - evener
        counts.data = (counts.data >= np.repeat(thresholds, np.diff(counts.indptr))) * 1.0
        counts.eliminate_zeros()
        _marks[census] = columns, thresholds, counts
    return _marks[census]


def distinctive_subgraphs(
    counted: Counted,
    selection: Sequence[int] | np.ndarray,
    others: Sequence[int] | np.ndarray | None = None,
    *,
    patterns: Sequence[str] | None = None,
    most: int = 10,
) -> pd.DataFrame:
    """Subgraphs that are commoner in `selection` than in `others` (by default, all the rest).

    `inside` and `outside` are the shares of graphs that hold it `at_least` so many times.
    `p_value` is Fisher's one-sided test, with Bonferroni's correction for all subgraphs tested.
    """
    chosen, rest = np.zeros((2, len(counted.dataset)))
    rest[slice(None) if others is None else np.asarray(others, int)] = 1
    chosen[np.asarray(selection, int)] = 1
    rest *= 1 - chosen
    sizes = chosen.sum(), rest.sum()
    found = _candidates(counted, patterns, chosen, rest) if all(sizes) else pd.DataFrame()
    rows: list[dict[str, object]] = []
    told: list[np.ndarray] = []
    for entry in found.head(60 * most).itertuples():
        if entry.z <= 0 or len(rows) == most:
            break
        columns, thresholds, marks = marks_of(counted.censuses[entry.m])
        holders = np.zeros(len(chosen), bool)
        holders[marks.indices[slice(*marks.indptr[entry.row : entry.row + 2])]] = True
        if any((holders & seen).sum() >= SAME_GRAPHS * (holders | seen).sum() for seen in told):
            continue
        told.append(holders)
        a, b, subgraph = entry.a, entry.b, describe(counted, entry.m, columns[entry.row])
        values = (
            *(counted.patterns[entry.m].name, subgraph.name, int(thresholds[entry.row])),
            *(a / sizes[0], b / sizes[1], a / sizes[0] - b / sizes[1]),
            (a + 0.5) * (sizes[1] - b + 0.5) / ((b + 0.5) * (sizes[0] - a + 0.5)),
            min(_fisher(a, b, *sizes) * len(found), 1.0),
            *(int(columns[entry.row]), subgraph),
        )
        rows.append(dict(zip(COLUMNS, values, strict=True)))
    return pd.DataFrame(rows, columns=COLUMNS)


def _candidates(
    counted: Counted, patterns: Sequence[str] | None, chosen: np.ndarray, rest: np.ndarray
) -> pd.DataFrame:
    """All tested subgraphs, most telling first. Ties go to narrow patterns, then to shapes."""
    tables = []
    for m, (pattern, census) in enumerate(zip(counted.patterns, counted.censuses, strict=True)):
        if patterns is None or pattern.name in patterns:
            columns, _, marks = marks_of(census)
            a, b = marks @ chosen, marks @ rest
            pooled = (a + b) / (chosen.sum() + rest.sum())
            z = (a / chosen.sum() - b / rest.sum()) / np.sqrt(pooled * (1 - pooled) + 1e-12)
            order = {"breadth": len(columns), "labelled": ~census.is_shape[columns]}
            rows = {"m": m, "row": np.arange(len(columns)), "a": a, "b": b, "z": z.round(9)}
            tables.append(pd.DataFrame(rows | order))
    if not tables:
        return pd.DataFrame()
    return pd.concat(tables).sort_values(
        ["z", "breadth", "labelled"], ascending=[False, True, True]
    )


def _fisher(a: float, b: float, inside: float, outside: float) -> float:
    """The chance that `a` or more of the `a + b` holders fall inside."""

    def log_choose(n: float, k: np.ndarray | float) -> np.ndarray:
        return gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)

    hits = np.arange(a, min(a + b, inside) + 1)
    ways = log_choose(inside, hits) + log_choose(outside, a + b - hits)
    return float(np.exp(ways - log_choose(inside + outside, a + b)).sum())


def graphs_holding(counted: Counted, pattern: str, column: int, at_least: int = 1) -> np.ndarray:
    """The graphs with this subgraph, those with most of it first."""
    counts = counted[pattern].counts[:, [column]].toarray()[:, 0]
    return np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= at_least)]
