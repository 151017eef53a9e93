"""The run and the dataset that the address names, as far as this visitor may see them."""

from collections import Counter
from contextlib import suppress

import streamlit as st

from app.shell import access, cache
from pxgl_core.errors import InputError
from pxgl_core.runs.lesson import RUNS, lesson_dataset
from pxgl_core.runs.sharing import is_shared
from pxgl_core.runs.shelf import Shelved
from pxgl_core.runs.shuffled import with_true_classes
from pxgl_core.runs.store import StoredRun, find_run, list_runs


def may_see(stored: StoredRun) -> bool:
    return access.is_owner() or is_shared(stored)


def runs() -> list[StoredRun]:
    return list(filter(may_see, list_runs()))


def run_names() -> dict[str, str]:
    """By id, newest first. Runs of one name are told apart by the end of their id."""
    names = {}
    for stored in runs():
        try:
            names[stored.id] = stored.record().name
        except InputError:
            names[stored.id] = f"{stored.id} (unreadable)"
    uses = Counter(names.values())
    return {key: name + f" ({key[-4:]})" * (uses[name] > 1) for key, name in names.items()}


def stored_run() -> StoredRun | None:
    with suppress(InputError):
        stored = find_run(st.query_params.get("run", ""))
        return stored if may_see(stored) else None
    return None


def dataset() -> Shelved:
    """The dataset chosen on the Data page, or else the run's, or else the example's."""
    if access.is_owner() and (key := st.query_params.get("data")):
        try:
            return cache.shelved(key)
        except InputError as error:
            st.warning(str(error))
    with suppress(InputError):
        if (stored := stored_run()) and (true := with_true_classes(stored, runs())):
            return cache.run_data(true)
    return Shelved(lesson_dataset("example"), RUNS["example"].teaching_set)
