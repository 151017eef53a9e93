"""The import step: what PXGL makes of a file, for the user to confirm or correct."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from pxgl_core.data.columns import named_column
from pxgl_core.data.loading import open_source
from pxgl_core.data.numbers import is_numeric
from pxgl_core.data.options import ImportOptions, with_overrides
from pxgl_core.data.source import Kind
from pxgl_core.data.targets import (
    default_target,
    measurements,
    needs_threshold,
    target_candidates,
)

PREVIEW_ROWS = 20


@dataclass(frozen=True)
class Proposal:
    kind: Kind
    preview: pd.DataFrame  # the first rows, as text
    rows: int
    columns: tuple[str, ...]
    sheets: tuple[str, ...]  # empty unless there are several
    options: ImportOptions  # for `load`; its target is None where the user has to choose
    target_candidates: tuple[str, ...]
    numeric_targets: tuple[str, ...]  # the candidates that can be cut at a threshold
    continuous_targets: tuple[str, ...]  # those that must be
    problem: str | None  # why the file cannot be read until sheet or columns are chosen


def propose(path: str | Path, options: ImportOptions | None = None) -> Proposal:
    """Look at a file without building its graphs. What `options` sets is kept."""
    source = open_source(path, options or ImportOptions())
    candidates = target_candidates(source)
    target = source.options.target
    if target:
        target = named_column(source.place, source.properties, target)
        candidates += [] if target in candidates else [target]
    elif target is None:
        target = default_target(source)
    numeric = [column for column in candidates if is_numeric(source.properties[column])]
    return Proposal(
        kind=source.kind,
        preview=pd.DataFrame({key: cells[:PREVIEW_ROWS] for key, cells in source.preview.items()}),
        rows=max(map(len, source.preview.values()), default=0),
        columns=tuple(source.preview),
        sheets=source.sheets,
        options=with_overrides(source.options, target=target),
        target_candidates=tuple(candidates),
        numeric_targets=tuple(numeric),
        continuous_targets=tuple(column for column in numeric if needs_threshold(source, column)),
        problem=source.problem,
    )


def target_values(
    path: str | Path, target: str, options: ImportOptions | None = None
) -> np.ndarray:
    """A numeric target's values for a histogram, without gaps. ">10000" counts as 10000."""
    source = open_source(path, with_overrides(options, target=target))
    values, _ = measurements(source, named_column(source.place, source.properties, target))
    return values[~np.isnan(values)]
