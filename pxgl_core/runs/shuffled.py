"""The control for a run: the same settings, with the classes dealt out at random."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

import numpy as np

from pxgl_core.errors import InputError
from pxgl_core.models.config import Config
from pxgl_core.runs.store import StoredRun, create_run, list_runs
from pxgl_core.training.plan import make_plan, shuffled_targets


def create_shuffled(stored: StoredRun) -> StoredRun:
    record, own = stored.record(), stored.plan()
    plan = make_plan(own.dataset, _shuffling(own.config))
    if record.splits_file:
        plan = replace(plan, splits=own.splits)
    return create_run(plan, source=record.source, splits_file=record.splits_file)


def find_shuffled(stored: StoredRun) -> StoredRun | None:
    """The newest finished control of this run."""
    own = stored.record()
    wanted = own.fingerprint, own.splits_file, _shuffling(own.config)
    for other in list_runs():
        with suppress(InputError):
            record = other.record()
            alike = (record.fingerprint, record.splits_file, record.config) == wanted
            if alike and other.status().state == "done" and _is_control(other, stored):
                return other
    return None


def _shuffling(config: Config) -> Config:
    return config.model_copy(update={"shuffle_labels": True})


@lru_cache(maxsize=64)
def _is_control(other: StoredRun, stored: StoredRun) -> bool:
    """The same graphs can be trained on several targets, which the fingerprint does not tell."""
    own, dealt = stored.plan(), other.plan().dataset.targets
    return np.array_equal(shuffled_targets(own.dataset, own.config.seed), dealt)
