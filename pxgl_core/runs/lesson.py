"""The runs that the lesson shows. The first also greets a new user."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from filelock import FileLock

from pxgl_core.data.dataset import Dataset
from pxgl_core.data.teaching import TEACHING_SETS, generate
from pxgl_core.errors import InputError
from pxgl_core.folders import home
from pxgl_core.models.config import configure
from pxgl_core.patterns.counted import Counted
from pxgl_core.patterns.families import SEVEN
from pxgl_core.runs.store import StoredRun, create_run, find_run, list_runs
from pxgl_core.runs.trainer import start_training
from pxgl_core.training.plan import make_plan


class LessonRun(NamedTuple):
    name: str
    teaching_set: str
    preset: str = "default"


RUNS = {
    "example": LessonRun("Example: a planted ring", "planted-cycle"),
    "mystery": LessonRun("Lesson: the mystery set", "planted-wheel"),
    "paper": LessonRun("Lesson: the paper preset", "planted-cycle", "paper"),
}
MYSTERY = TEACHING_SETS[RUNS["mystery"].teaching_set]
FOLDS = 3


def lesson_dataset(role: str) -> Dataset:
    dataset = generate(RUNS[role].teaching_set)
    # The usual names would give the answer away.
    hidden = replace(dataset, name="mystery", class_names=("group 1", "group 2"))
    return hidden if role == "mystery" else dataset


def smallest_of_each_class(dataset: Dataset, each: int) -> list[int]:
    """Graphs that can be read from the back of a room."""
    order = np.argsort(dataset.node_counts, kind="stable")
    classes = range(len(dataset.class_names))
    return [int(graph) for c in classes for graph in order[dataset.targets[order] == c][:each]]


def with_every_pattern(counted: Counted) -> int:
    """The smallest graph that holds all the patterns."""
    complete = np.all([census.totals > 0 for census in counted.censuses], axis=0)
    return int(np.where(complete, counted.dataset.node_counts, np.inf).argmin())


def lesson_run(role: str) -> StoredRun | None:
    with suppress(OSError, InputError):
        return find_run((home("lesson") / role).read_text(encoding="utf-8"))
    return None


def make_lesson_run(role: str, *, afresh: bool = False) -> StoredRun:
    """The run for a role, created unless it exists. `afresh` makes another, to train it live."""
    with FileLock(home("lesson") / "lock"):
        stored = lesson_run(role)
        if stored is None or afresh:
            name, teaching_set, preset = RUNS[role]
            plan = make_plan(
                lesson_dataset(role), configure(preset=preset, patterns=SEVEN, folds=FOLDS)
            )
            stored = create_run(plan, name=name, source="" if role == "mystery" else teaching_set)
            (home("lesson") / role).write_text(stored.id, encoding="utf-8")
        return stored


def greet() -> None:
    """On the very first start, train the example. Deleting it later does not bring it back."""
    with FileLock(home("lesson") / "greeting"):
        if not (home("lesson") / "example").exists() and not list_runs():
            start_training(make_lesson_run("example"))
