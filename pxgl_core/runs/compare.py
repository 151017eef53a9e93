"""Runs side by side."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pandas as pd

from pxgl_core.errors import InputError
from pxgl_core.explain.importance import ABSENT
from pxgl_core.patterns.pattern import Pattern
from pxgl_core.runs.run import Run
from pxgl_core.runs.store import StoredRun


def differing_settings(runs: Sequence[Run]) -> pd.DataFrame:
    """A row per setting on which the runs differ, and a column per run, all as text."""
    table = pd.DataFrame(
        {"dataset": run.dataset.name, "splits file": run.stored.record().splits_file}
        | {name.replace("_", " "): str(value) for name, value in run.config}
        | {"patterns": ", ".join(pattern.name for pattern in run.config.patterns)}
        for run in runs
    ).T
    return table[table.nunique(axis=1) > 1]


def comparable_first(runs: Sequence[StoredRun], own: str | None) -> list[str]:
    """The readable runs' ids: `own`, then those that ask the same question of the same data."""
    kinds = {}
    for stored in runs:
        with suppress(InputError):
            record = stored.record()
            kinds[stored.id] = record.fingerprint, record.config.supervised
    data, supervised = kinds.get(own or "", (None, None))
    return sorted(
        kinds, key=lambda key: (key != own, kinds[key][0] != data, kinds[key][1] != supervised)
    )


def all_patterns(runs: Sequence[Run]) -> list[Pattern]:
    return list({p.name: p for run in runs for p in run.config.patterns}.values())


def same_test(runs: Sequence[Run]) -> bool:
    """Whether all were scored on the same graphs and classes, fold by fold."""
    first, *others = runs
    return all(
        run.dataset.fingerprint == first.dataset.fingerprint
        and run.config.supervised == first.config.supervised
        and np.array_equal(run.dataset.targets, first.dataset.targets)
        and np.array_equal(run.holder, first.holder)
        for run in others
    )


def changed_verdicts(runs: Sequence[Run]) -> tuple[int, int]:
    """How many of the patterns that all the runs have differ in verdict, out of how many."""
    verdicts = pd.concat([run.importance["verdict"] for run in runs], axis=1, join="inner")
    verdicts = verdicts[(verdicts != ABSENT).any(axis=1)]
    return int((verdicts.nunique(axis=1) > 1).sum()), len(verdicts)
