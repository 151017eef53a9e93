"""The control for a run: the same settings, with the classes dealt out at random."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

import numpy as np

from pxgl_core.errors import InputError
from pxgl_core.runs.store import StoredRun, create_run, list_runs
from pxgl_core.training.plan import make_plan, shuffled_targets


def create_shuffled(stored: StoredRun) -> StoredRun:
    record, own = stored.record(), stored.plan()
    plan = make_plan(own.dataset, own.config.model_copy(update={"shuffle_labels": True}))
    if record.splits_file:
        plan = replace(plan, splits=own.splits)
    return create_run(plan, source=record.source, splits_file=record.splits_file)


def find_shuffled(stored: StoredRun) -> StoredRun | None:
    """The newest finished control of this run."""
    if stored.record().config.shuffle_labels:
        return None
    for other in _twins(stored, list_runs()):
        with suppress(InputError):
            if other.status().state == "done" and _is_control(other, stored):
                return other
    return None


def with_true_classes(stored: StoredRun, among: Iterable[StoredRun]) -> StoredRun | None:
    """A control keeps only the shuffled classes, so the run that it checks stands in."""
    if not stored.record().config.shuffle_labels:
        return stored
    return next((other for other in _twins(stored, among) if _is_control(stored, other)), None)


def _twins(stored: StoredRun, among: Iterable[StoredRun]) -> Iterator[StoredRun]:
    """The runs whose settings differ only in whether the classes are shuffled."""
    own = stored.record()
    config = own.config.model_copy(update={"shuffle_labels": not own.config.shuffle_labels})
    wanted = own.fingerprint, own.splits_file, config
    for other in among:
        with suppress(InputError):
            record = other.record()
            if (record.fingerprint, record.splits_file, record.config) == wanted:
                yield other


@lru_cache(maxsize=64)
def _is_control(other: StoredRun, stored: StoredRun) -> bool:
    """The same graphs can be trained on several targets, which the fingerprint does not tell."""
    own, dealt = stored.plan(), other.plan().dataset.targets
    return np.array_equal(shuffled_targets(own.dataset, own.config.seed), dealt)
