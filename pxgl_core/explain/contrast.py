"""The subgraphs that most set a class, a cluster or any selection of graphs apart."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import gammaln

from pxgl_core.errors import InputError
from pxgl_core.patterns.census import Census
from pxgl_core.patterns.counted import Counted
from pxgl_core.patterns.describe import describe

FEWEST_HOLDERS = 3
SAME_GRAPHS = 0.85  # two subgraphs held by nearly the same graphs tell one story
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
    duplicates: np.ndarray | None = None,
) -> pd.DataFrame:
    """Subgraphs that are commoner in `selection` than in `others` (by default, all the rest).

    `inside` and `outside` are the shares of graphs that hold it `at_least` so many times. The order
    is by information value: their `difference` times the logarithm of the `odds_ratio`.
    `p_value` is Fisher's one-sided test, with Bonferroni's correction for all subgraphs tested.
    Graphs with one number in `duplicates` count once in it.
    """
    chosen = _mask(selection, len(counted.dataset))
    rest = (1 - chosen) * (1 if others is None else _mask(others, len(chosen)))
    sizes = chosen.sum(), rest.sum()
    wanted = [m for m, p in enumerate(counted.patterns) if patterns is None or p.name in patterns]
    if not (all(sizes) and wanted):
        return pd.DataFrame(columns=COLUMNS)
    labels = counted.dataset.node_labels
    surprise = np.log(len(labels) / np.bincount(labels).clip(1))
    tested = pd.concat([_candidates(counted, m, chosen, rest, surprise) for m in wanted])
    # Ties go to the narrower pattern, then to the bare shape.
    ranked = tested[tested["worth"] > 0].sort_values(
        ["worth", "breadth", "labelled"], ascending=[False, True, True]
    )
    found = _one_per_story(counted, ranked.head(60 * most).reset_index(drop=True), most)
    subgraphs = [
        describe(counted, *entry) for entry in zip(found["m"], found["column"], strict=True)
    ]
    groups = np.arange(len(chosen)) if duplicates is None else duplicates
    sides = [np.flatnonzero(side) for side in (chosen, rest)]
    sides = [side[np.unique(groups[side], return_index=True)[1]] for side in sides]
    p_values = [
        _fisher(*(held[side].sum() for side in sides), *map(len, sides))
        for held in _holders(counted, found)
    ]
    return found.assign(
        pattern=[counted.patterns[m].name for m in found["m"]],
        name=[subgraph.name for subgraph in subgraphs],
        at_least=list(map(round, found["at_least"])),
        p_value=np.minimum(np.array(p_values) * len(tested), 1),
        subgraph=subgraphs,
    )[COLUMNS].reset_index(drop=True)


def _mask(graphs: Sequence[int] | np.ndarray, count: int) -> np.ndarray:
    """From graph numbers, or from one truth value per graph."""
    graphs, mask = np.asarray(graphs), np.zeros(count)
    if graphs.dtype == bool and graphs.shape == mask.shape:
        return graphs * 1.0
    if graphs.size and (graphs.dtype.kind not in "iu" or graphs.min() < 0 or graphs.max() >= count):
        raise InputError(f"Select graphs by their numbers, from 0 to {count - 1}.")
    mask[graphs.astype(int)] = 1
    return mask


def _holders(counted: Counted, candidates: pd.DataFrame) -> np.ndarray:
    """Who reaches each candidate's threshold: `[candidates, graphs]`."""
    holders = np.zeros((len(candidates), len(counted.dataset)), bool)
    for held, m, row in zip(holders, candidates["m"], candidates["row"], strict=True):
        marks = marks_of(counted.censuses[m])[2]
        held[marks.indices[slice(*marks.indptr[row : row + 2])]] = True
    return holders


def _candidates(
    counted: Counted, m: int, chosen: np.ndarray, rest: np.ndarray, surprise: np.ndarray
) -> pd.DataFrame:
    census = counted.censuses[m]
    columns, thresholds, marks = marks_of(census)
    a, b = marks @ chosen, marks @ rest
    inside, outside = a / chosen.sum(), b / rest.sum()
    odds = (a + 0.5) * (rest.sum() - b + 0.5) / ((b + 0.5) * (chosen.sum() - a + 0.5))
    labelled = ~census.is_shape[columns]
    return pd.DataFrame(
        {"m": m, "row": np.arange(len(columns)), "column": columns}
        | {"at_least": thresholds, "inside": inside, "outside": outside}
        | {"difference": inside - outside, "odds_ratio": odds}
        | {"worth": (np.maximum(inside - outside, 0) * np.log(odds)).round(9)}
        | {"breadth": len(columns), "labelled": labelled}
        | {"detail": _detail(counted, m, columns, surprise) * labelled}
    )


def _detail(counted: Counted, m: int, columns: np.ndarray, surprise: np.ndarray) -> np.ndarray:
    """How much each subgraph's node labels say: more nodes, and rarer labels, say more."""
    dataset, census = counted.dataset, counted.censuses[m]
    if counted.patterns[m].family == "subtree":
        return np.zeros(len(columns))
    nodes = census.example_nodes[columns]
    labels = dataset.node_labels[dataset.node_offsets[census.example_graphs[columns], None] + nodes]
    return (surprise[labels] * (nodes >= 0)).sum(axis=1).round(9)


def _one_per_story(counted: Counted, ranked: pd.DataFrame, most: int) -> pd.DataFrame:
    """Keep one of each set of subgraphs that nearly the same graphs hold.

    A labelled fragment gives way to the most detailed one that is nearly as telling, so that a
    group such as N(=O)–O is shown whole rather than as its part N=O.
    """
    holders = _holders(counted, ranked)
    bits, sizes = np.packbits(holders, axis=1), holders.sum(axis=1)
    worth, detail = ranked["worth"].to_numpy(), ranked["detail"].to_numpy()
    untold, kept = np.ones(len(ranked), bool), list[int]()

    def like(entry: int) -> np.ndarray:
        shared = np.bitwise_count(bits & bits[entry]).sum(axis=1)
        return shared >= SAME_GRAPHS * (sizes + sizes[entry] - shared)

    while untold.any() and len(kept) < most:
        leader = int(untold.argmax())
        rivals = untold & like(leader) & (worth >= SAME_GRAPHS * worth[leader])
        kept.append(int((detail * rivals).argmax()) if detail[leader] else leader)
        untold &= ~like(leader) & ~like(kept[-1])
    return ranked.loc[kept]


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
