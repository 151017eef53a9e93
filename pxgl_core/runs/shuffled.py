"""The control for a run: the same settings, with the classes dealt out at random."""

from dataclasses import replace

from pxgl_core.runs.store import StoredRun, create_run
from pxgl_core.training.plan import make_plan


def create_shuffled(stored: StoredRun) -> StoredRun:
    record, own = stored.record(), stored.plan()
    plan = make_plan(own.dataset, own.config.model_copy(update={"shuffle_labels": True}))
    if record.splits_file:
        plan = replace(plan, splits=own.splits)
    return create_run(plan, source=record.source, splits_file=record.splits_file)
