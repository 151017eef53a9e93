"""A study's results as tables, in CSV and Markdown."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pydantic import BaseModel

from pxgl_core.folders import write_output
from pxgl_core.runs.studies.cells import CellResult
from pxgl_core.spreadsheet import to_csv
from pxgl_core.training.metrics import summarise

ROW = ["dataset", "configuration"]
PERCENT = ("accuracy", "balanced_accuracy", "auroc", "nmi")


class Outcome(BaseModel):
    """A cell with its names. Without a result or an error, it has yet to finish."""

    dataset: str
    configuration: str
    seed: int
    result: CellResult | None = None
    error: str = ""


class Results(BaseModel):
    name: str
    description: str
    outcomes: list[Outcome]

    @property
    def metrics(self) -> pd.DataFrame:
        """A row per dataset, configuration and metric, over all folds of all seeds."""
        rows = []
        for names, results in self._grouped():
            scores = [fold for result in results for fold in result.scores]
            seconds = np.mean([result.seconds for result in results])
            for metric, score in summarise(scores).items():
                folds = sum(metric in fold for fold in scores)
                spread = (score["std"], score["std"] / folds**0.5)
                rows.append((*names, metric, score["mean"], *spread, folds, len(results), seconds))
        columns = ["metric", "mean", "std", "standard_error", "folds", "seeds", "seconds"]
        return pd.DataFrame(rows, columns=ROW + columns)

    @property
    def patterns(self) -> pd.DataFrame:
        """Means over seeds. `agreement` is the share of seeds that gave the commonest verdict."""
        rows = []
        for names, results in self._grouped():
            for pattern in results[0].patterns:
                found = [result.patterns[pattern] for result in results]
                verdict, votes = Counter(one.verdict for one in found).most_common(1)[0]
                means = np.mean([(one.weight, one.shapley) for one in found], axis=0)
                rows.append((*names, pattern, *means, verdict, votes / len(found)))
        columns = ["pattern", "lambda", "shapley", "verdict", "agreement"]
        return pd.DataFrame(rows, columns=ROW + columns)

    @property
    def separation(self) -> pd.DataFrame:
        """How often held-out neighbours share a class, in g and in each pattern's z."""
        rows = []
        for names, results in self._grouped():
            means = summarise([result.separation for result in results])
            rows += [(*names, space, score["mean"]) for space, score in means.items()]
        return pd.DataFrame(rows, columns=[*ROW, "space", "separation"])

    @property
    def problems(self) -> pd.DataFrame:
        """The cells that failed, and the baselines that do not suit a dataset."""
        rows = [
            (o.dataset, o.configuration, o.seed, "failed" if o.error else "skipped", reason)
            for o in self.outcomes
            if (reason := o.error or (o.result and o.result.note))
        ]
        return pd.DataFrame(rows, columns=[*ROW, "seed", "state", "reason"])

    @property
    def failed(self) -> int:
        return sum(bool(outcome.error) for outcome in self.outcomes)

    def tables(self) -> dict[str, pd.DataFrame]:
        names = ("metrics", "patterns", "separation", "problems")
        return {name: getattr(self, name) for name in names}

    def overview(self, metric: str) -> pd.DataFrame:
        """Configurations down and datasets across, as "mean ± std (standard error)"."""
        rows = self.metrics.query("metric == @metric")
        factor, digits = (100, 1) if metric in PERCENT else (1, 3)
        form = f"{{:.{digits}f}} ± {{:.{digits}f}} ({{:.{digits}f}})"
        values = factor * rows[["mean", "std", "standard_error"]].to_numpy()
        return _wide(rows, ["configuration"], "dataset", [form.format(*row) for row in values])

    def markdown(self) -> str:
        metrics, patterns, apart = self.metrics, self.patterns, self.separation
        sections = {
            f"{metric}{', in percent' * (metric in PERCENT)}": self.overview(metric)
            for metric in metrics["metric"].unique()
        }
        timed = metrics.drop_duplicates(ROW)
        sections["Seconds per seed, on one core, without the census"] = _wide(
            timed, ["configuration"], "dataset", timed["seconds"].map("{:.1f}".format)
        )
        for title, column, form in (
            ("Mean λ", "lambda", "{:.3f}"),
            ("Shapley values", "shapley", "{:.4f}"),
            ("Verdicts", "verdict", "{}"),
        ):
            sections[title] = _wide(patterns, ROW, "pattern", patterns[column].map(form.format))
        sections["How well g and each z separate held-out classes"] = _wide(
            apart, ROW, "space", apart["separation"].map("{:.3f}".format)
        )
        sections["Cells without scores"] = self.problems
        finished = sum(outcome.result is not None for outcome in self.outcomes)
        parts = [
            f"# {_as_text(self.name)}",
            _as_text(self.description),
            f"{finished} of {len(self.outcomes)} cells have finished. Scores are the mean ± the "
            "standard deviation over all folds and seeds, with the standard error in brackets.",
        ]
        for title, table in sections.items():
            if len(table):
                parts += [f"## {title[0].upper()}{title[1:].replace('_', ' ')}", _markdown(table)]
        return "\n\n".join(filter(None, parts)) + "\n"

    def write(self, folder: Path) -> None:
        for name, table in self.tables().items():
            write_output(folder / f"{name}.csv", to_csv(table))
        write_output(folder / "results.md", self.markdown().encode())
        write_output(folder / "results.json", self.model_dump_json().encode())

    def _grouped(self) -> list[tuple[tuple[str, str], list[CellResult]]]:
        groups: dict[tuple[str, str], list[CellResult]] = {}
        for outcome in self.outcomes:
            if outcome.result and outcome.result.scores:
                names = (outcome.dataset, outcome.configuration)
                groups.setdefault(names, []).append(outcome.result)
        return list(groups.items())


def _wide(rows: pd.DataFrame, down: list[str], across: str, texts: Iterable[str]) -> pd.DataFrame:
    """A pivot that keeps the study's own order."""
    cells: dict[tuple[str, ...], dict[str, str]] = {}
    for names, column, text in zip(rows[down].to_numpy(), rows[across], texts, strict=True):
        cells.setdefault(tuple(names), {})[column] = text
    columns = list(rows[across].unique())
    lines = [(*names, *(row.get(column, "") for column in columns)) for names, row in cells.items()]
    return pd.DataFrame(lines, columns=down + columns)


def _markdown(table: pd.DataFrame) -> str:
    header, *body = (map(_as_text, row) for row in (table.columns, *table.to_numpy()))
    lines = (header, ["---"] * table.shape[1], *body)
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _as_text(cell: Any) -> str:
    return re.sub(r"([\\`*_\[\]<>|#&~$!])", r"\\\1", " ".join(str(cell).split()))
