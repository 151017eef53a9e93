"""One call from data to a run, or to counts."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from pxgl_core.data.loading import load
from pxgl_core.data.options import with_overrides
from pxgl_core.models.config import configure
from pxgl_core.patterns.counted import count_patterns
from pxgl_core.patterns.families import SEVEN
from pxgl_core.patterns.occurrences import BUDGET
from pxgl_core.patterns.pattern import Pattern, parse_patterns
from pxgl_core.progress import Progress, silent
from pxgl_core.runs.recipe import source_of
from pxgl_core.runs.run import Run
from pxgl_core.runs.store import create_run
from pxgl_core.runs.trainer import train_stored
from pxgl_core.training.plan import make_plan

READING = ("target", "threshold", "labels", "options")


def train(
    data: Any,
    *,
    splits: str | Path | None = None,
    name: str = "",
    progress: Progress = silent,
    **settings: Any,
) -> Run:
    """Train on anything that `load` takes, and store the run.

    `settings` are the fields of `Config`, and the keywords of `load` that say how to read `data`.
    """
    reading = {key: settings.pop(key) for key in READING if key in settings}
    config = configure(**settings)
    dataset = load(data, unlabelled=not config.supervised, progress=progress, **reading)
    plan = make_plan(dataset, config, splits)
    source = ""
    if isinstance(data, str | os.PathLike):
        cut = {key: reading.get(key) for key in ("target", "threshold")}
        source = source_of(Path(data), with_overrides(reading.get("options"), **cut))
    stored = create_run(plan, name=name, source=source, splits_file=Path(splits or "").name)
    return train_stored(stored, progress, plan)


def count(
    data: Any,
    patterns: str | Iterable[str | Pattern] = SEVEN,
    *,
    exact: bool = False,
    progress: Progress = silent,
    **reading: Any,
) -> pd.DataFrame:
    """Occurrences of each pattern in each graph. `attrs["estimated"]` lists the inexact ones."""
    chosen, options = parse_patterns(patterns), reading.get("options")
    keep_all = with_overrides(options, target=reading.get("target")).target is None
    dataset = load(data, unlabelled=keep_all, progress=progress, **reading)
    counted = count_patterns(dataset, chosen, budget=None if exact else BUDGET, progress=progress)
    # Python's integers, since a large hub has more stars than 64 bits can count.
    table = pd.DataFrame({p.name: list(map(round, counted[p.name].totals)) for p in chosen})
    table.attrs["estimated"] = {
        p.name: (~counted[p.name].exact).nonzero()[0].tolist() for p in chosen
    }
    return table.rename_axis("graph")
