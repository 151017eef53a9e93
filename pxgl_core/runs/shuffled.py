"""The control for a run: the same settings, with the classes dealt out at random."""

from contextlib import suppress
from dataclasses import replace

from pxgl_core.errors import InputError
from pxgl_core.runs.store import StoredRun, create_run, list_runs
from pxgl_core.training.plan import make_plan


def create_shuffled(stored: StoredRun) -> StoredRun:
    record, own = stored.record(), stored.plan()
    plan = make_plan(own.dataset, own.config.model_copy(update={"shuffle_labels": True}))
    if record.splits_file:
        plan = replace(plan, splits=own.splits)
    return create_run(plan, source=record.source, splits_file=record.splits_file)


def find_shuffled(stored: StoredRun) -> StoredRun | None:
    """The newest finished control of this run."""
    own = stored.record()
    wanted = own.fingerprint, own.source, own.config.model_copy(update={"shuffle_labels": True})
    for other in list_runs():
        with suppress(InputError):
            record = other.record()
            if (record.fingerprint, record.source, record.config) == wanted and (
                other.status().state == "done"
            ):
                return other
    return None
