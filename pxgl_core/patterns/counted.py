"""A dataset together with its censuses, which are cached on disk by content."""

import hashlib
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
from scipy import sparse

from pxgl_core.data.dataset import Dataset
from pxgl_core.folders import atomic_write, home
from pxgl_core.patterns.census import Census, take_censuses
from pxgl_core.patterns.occurrences import BUDGET
from pxgl_core.patterns.pattern import Pattern
from pxgl_core.progress import Progress, silent

CACHE_VERSION = 2
ARRAY_FIELDS = [field.name for field in fields(Census) if field.name != "counts"]


@dataclass(frozen=True, eq=False)
class Counted:
    dataset: Dataset
    patterns: tuple[Pattern, ...]
    censuses: tuple[Census, ...]
    budget: int | None
    seed: int  # 0, except to see how much the sampling alone matters
    # [nodes, labels], added to the one-hot labels by a model that reads real-valued features.
    label_noise: sparse.csr_array | None = None

    def __getitem__(self, name: str) -> Census:
        return self.censuses[[pattern.name for pattern in self.patterns].index(name)]


def count_patterns(
    dataset: Dataset,
    patterns: Sequence[Pattern],
    *,
    budget: int | None = BUDGET,
    seed: int = 0,
    cache: bool = True,
    progress: Progress = silent,
) -> Counted:
    """Take each pattern's census, or read it from the cache."""
    paths = {each: _cache_path(dataset, each, budget, seed) for each in patterns if cache}
    known = {pattern: census for pattern, path in paths.items() if (census := _read(path))}
    if missing := [pattern for pattern in patterns if pattern not in known]:
        for pattern, census in take_censuses(dataset, missing, budget, seed, progress):
            known[pattern] = census
            if cache:
                _write(paths[pattern], census)
    censuses = tuple(known[pattern] for pattern in patterns)
    return Counted(dataset, tuple(patterns), censuses, budget, seed)


def _cache_path(dataset: Dataset, pattern: Pattern, budget: int | None, seed: int) -> Path:
    content = (CACHE_VERSION, dataset.fingerprint, pattern.model_dump_json(), budget, seed)
    return (
        home("cache", "census") / f"{hashlib.sha256(repr(content).encode()).hexdigest()[:32]}.npz"
    )


def _read(path: Path) -> Census | None:
    """A missing or damaged entry is simply counted again."""
    damage = (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile)
    with suppress(*damage), path.open("rb") as file, np.load(file) as stored:
        arrays = {name: stored[name] for name in ARRAY_FIELDS}
        counts = sparse.csr_array(
            (stored["data"], stored["indices"], stored["indptr"]),
            shape=(len(arrays["exact"]), len(arrays["keys"])),
        )
        return Census(counts=counts, **arrays)
    return None


def _write(path: Path, census: Census) -> None:
    """A full disk costs the cache entry, not the work."""
    arrays = {name: getattr(census, name) for name in ARRAY_FIELDS}
    counts = census.counts
    with suppress(OSError), atomic_write(path) as scratch:
        np.savez(scratch, data=counts.data, indices=counts.indices, indptr=counts.indptr, **arrays)
