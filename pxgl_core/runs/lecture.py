"""Everything slow that a lecture needs, done beforehand. What is done already is not repeated."""

from collections.abc import Iterable
from contextlib import suppress

import numpy as np

from pxgl_core.data.dataset import Dataset
from pxgl_core.data.loading import load
from pxgl_core.data.options import ImportOptions
from pxgl_core.errors import InputError
from pxgl_core.models.config import configure
from pxgl_core.progress import Progress, silent
from pxgl_core.runs import lesson
from pxgl_core.runs.plots import compute_projections
from pxgl_core.runs.recipe import source_of
from pxgl_core.runs.run import open_run
from pxgl_core.runs.store import StoredRun, create_run, list_runs
from pxgl_core.runs.trainer import train_stored
from pxgl_core.training.plan import make_plan


def prepare(
    data: Iterable[str], *, umap: bool = True, progress: Progress = silent
) -> list[StoredRun]:
    """The lesson's runs and a default run on each dataset, trained and with their plots."""
    datasets = {name: load(name, progress=progress) for name in data}
    # The dashboard opens on the newest run, which should be the example.
    runs = [lesson.make_lesson_run(role) for role in reversed(lesson.RUNS)]
    runs += [_default_run(dataset, name) for name, dataset in datasets.items()]
    for done, stored in enumerate(runs):

        def report(
            stage: str, fraction: float, name: str = stored.record().name, done: int = done
        ) -> None:
            progress(f"{name}: {stage}", (done + fraction) / len(runs))

        if stored.status().state != "done":
            stored.claim.withdraw_cancel()
            train_stored(stored, report)
        report("Preparing the pages", 1)
        run = open_run(stored)
        run.embeddings()
        # Used once, so that the code behind these pages is compiled too.
        run.faithfulness(0)
        run.perturb(drop_edges=0.1, most=5)
        if umap:
            compute_projections(run, 0, "umap")
    return runs


def _default_run(dataset: Dataset, name: str) -> StoredRun:
    config = configure(supervised=bool(dataset.class_names))
    for stored in list_runs():
        with suppress(InputError):
            record = stored.record()
            alike = (record.fingerprint, record.config) == (dataset.fingerprint, config)
            alike &= not record.splits_file
            if alike and np.array_equal(stored.plan().dataset.targets, dataset.targets):
                return stored
    return create_run(make_plan(dataset, config), source=source_of(name, ImportOptions()))
