"""Tables under the names that a reader knows, to show and to download."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from pxgl_core.data.dataset import Dataset
from pxgl_core.explain.projections import Projection, Spaces
from pxgl_core.figures.importance import PANELS
from pxgl_core.figures.words import METRICS
from pxgl_core.patterns.counted import Counted
from pxgl_core.runs.compare import all_patterns
from pxgl_core.runs.run import Run
from pxgl_core.training.baselines import fold_scores

SUBGRAPH_COLUMNS = {
    "pattern": "Pattern",
    "name": "Subgraph",
    "count": "Occurrences",
    "exact": "Counted exactly",
    "score": "Push",
    "at_least": "At least (times)",
    "inside": "Share in the group",
    "outside": "Share in the rest",
    "difference": "Difference",
    "odds_ratio": "Odds ratio",
    "p_value": "p (corrected)",
}


def evidence_table(run: Run) -> pd.DataFrame:
    titles = {pattern.name: pattern.title for pattern in run.config.patterns}
    table = run.importance.sort_values("shapley", ascending=False)
    names = {column: title for column, (title, _) in PANELS.items()}
    names |= {"beyond_control": "Gain beyond size and node features", "overlap": "Overlap"}
    names |= {
        f"{column}_{end}": f"{title}, {end}"
        for column, title in names.items()
        for end in ("low", "high")
    }
    names |= {"lambda_std": "λ, spread over folds", "share": "Share of contributions"}
    names |= {
        "alone_gain": "Gain alone",
        "closest": "Overlaps most with",
        "p_value": "p (corrected)",
    }
    front = pd.DataFrame({"Pattern": table.index.map(titles), "Verdict": table["verdict"]})
    rest = table.drop(columns="verdict").assign(closest=table["closest"].map(titles))
    return front.join(rest.rename(columns=names))


def subgraph_table(counted: Counted, table: pd.DataFrame) -> pd.DataFrame:
    titles = {pattern.name: pattern.title for pattern in counted.patterns}
    shown = table.drop(columns=["column", "subgraph"]).assign(pattern=table["pattern"].map(titles))
    return shown.rename(columns=SUBGRAPH_COLUMNS)


def graphs_table(run: Run, graphs: np.ndarray) -> pd.DataFrame:
    """Some graphs with their held-out predictions."""
    table = run.predictions.iloc[graphs].reset_index()
    table["fold"] = (table["fold"] + 1).where(table["fold"] >= 0).astype("Int64")
    table.insert(2, "nodes", run.dataset.node_counts[graphs])
    if run.dataset.smiles:
        table["SMILES"] = [run.dataset.smiles[graph] for graph in graphs]
    return table.rename(columns=lambda name: name[0].upper() + name[1:])


def points_table(
    run: Run, spaces: Spaces, planes: Mapping[str, Projection], graphs: np.ndarray
) -> pd.DataFrame:
    """Those of `graphs` that are plotted, with their coordinates in every plot."""
    rows = np.flatnonzero(np.isin(spaces.graphs, graphs))
    coordinates = {
        f"{name} {plane.method} {axis}": plane.coordinates[rows, n]
        for name, plane in planes.items()
        for n, axis in enumerate("xy")
    }
    return graphs_table(run, spaces.graphs[rows]).join(pd.DataFrame(coordinates))


def presence_table(counted: Counted) -> pd.DataFrame:
    """How common each pattern is in a dataset."""
    return pd.DataFrame(
        {
            "Pattern": pattern.title,
            "Share of graphs": float(np.mean(census.totals > 0)),
            "Median count": float(np.median(census.totals).round()),
            "Graphs estimated": int((~census.exact).sum()),
        }
        for pattern, census in zip(counted.patterns, counted.censuses, strict=True)
    )


def fold_table(run: Run) -> pd.DataFrame:
    """Each fold's scores and weights."""
    table = pd.DataFrame(fold_scores(run)).join(run.evidence.fold_weights.add_prefix("λ "))
    return table.set_axis(range(1, len(table) + 1)).reset_index(names="fold")


def frequencies_table(run: Run, holders: np.ndarray) -> pd.DataFrame:
    """How many graphs of each class or cluster are among `holders`."""
    held = np.isin(np.arange(len(run.dataset)), holders)
    members = [held[run.assigned == number] for number in range(len(run.outcomes))]
    return pd.DataFrame(
        {
            "Group": run.outcomes,
            "Graphs": [int(own.sum()) for own in members],
            "Share": [own.sum() / max(len(own), 1) for own in members],
        }
    )


def notes_table(dataset: Dataset) -> pd.DataFrame:
    """The rows that reading skipped or changed."""
    notes = [note for note in dataset.notes if note.kind in ("skipped", "changed")]
    return pd.DataFrame(map(vars, notes)).rename(columns=str.capitalize)


def scores_table(runs: Sequence[Run], titles: Sequence[str]) -> pd.DataFrame:
    """A row per run: each score's mean and its spread over folds."""
    return pd.DataFrame(
        {"Run": title}
        | {
            name: "{mean:.3f} ± {std:.3f}".format_map(run.metrics[metric])
            for metric, name in METRICS.items()
            if metric in run.metrics
        }
        for run, title in zip(runs, titles, strict=True)
    )


def baselines_table(table: pd.DataFrame) -> pd.DataFrame:
    names = METRICS | {"brier": "Brier score"}
    names |= {f"{metric}_std": f"{title} ±" for metric, title in names.items()}
    names |= {"title": "Model", "seconds": "Seconds", "note": "Note"}
    return table.replace("", None).dropna(axis=1, how="all").rename(columns=names)


def verdicts_table(runs: Sequence[Run], titles: Sequence[str]) -> pd.DataFrame:
    patterns = all_patterns(runs)
    verdicts = {
        title: [run.importance["verdict"].get(pattern.name, "") for pattern in patterns]
        for run, title in zip(runs, titles, strict=True)
    }
    return pd.DataFrame({"Pattern": [pattern.title for pattern in patterns]} | verdicts)
