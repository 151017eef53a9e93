"""Results that all visitors share. Keys go by content, sizes are bounded, nothing is pickled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
import pandas as pd
import streamlit as st

from pxgl_core.data.dataset import Dataset
from pxgl_core.explain.attribution import Explanation
from pxgl_core.explain.perturbation import Perturbation
from pxgl_core.explain.robustness import Probe, Response
from pxgl_core.runs.files import read_dataset
from pxgl_core.runs.run import Run, open_run
from pxgl_core.runs.shelf import Shelved, content_key, unshelve
from pxgl_core.runs.store import StoredRun

Function = TypeVar("Function", bound=Callable[..., Any])

KEPT_SECONDS = 1800
PROBED_EDGES = 8000  # in all the graphs that a slider recounts
KEYS: dict[Any, Callable[[Any], Any]] = {
    Run: lambda run: (str(run.stored.folder), len(run.folds)),
    StoredRun: lambda stored: str(stored.folder),
    Dataset: content_key,
    Perturbation: repr,
    np.ndarray: lambda array: array.tobytes(),  # Streamlit would hash only a sample of a long one
}


def shared(entries: int, doing: str = "") -> Callable[[Function], Function]:
    """Cache a function. If it takes a while, the page says what it is `doing`."""
    remember = st.cache_resource(
        max_entries=entries, ttl=KEPT_SECONDS, show_spinner=doing or False, hash_funcs=KEYS
    )
    return cast(Any, remember)


@shared(6, "Opening the run")
def opened(stored: StoredRun, folds_done: int) -> Run:
    run = open_run(stored)
    _ = run.finding  # found here, behind the spinner, and once for all visitors
    return run


@shared(3, "Opening the dataset")
def run_data(stored: StoredRun) -> Shelved:
    return Shelved(read_dataset(stored.folder), stored.record().source)


@shared(3, "Opening the dataset")
def shelved(key: str) -> Shelved:
    return unshelve(key)


@shared(24, "Explaining the prediction")
def explanation(run: Run, graph: int, toward: str | None) -> Explanation:
    return run.explain(graph, toward)


@shared(64, "Testing every subgraph")
def distinctive(run: Run, group: str | np.ndarray, pattern: str | None, most: int) -> pd.DataFrame:
    return run.distinctive(group, patterns=pattern and [pattern], most=most)


@shared(32, "Reading the graphs as they are")
def probe(run: Run, graph: int | None) -> tuple[Probe, Response]:
    """One graph, or a sample of the held-out ones; and what resampling alone does to them."""
    most = int(np.clip(PROBED_EDGES / max(run.dataset.edge_counts.mean(), 1), 40, 200))
    found = Probe(run, most=most) if graph is None else Probe(run, [graph])
    return found, found.floor()


@shared(128, "Counting the changed graphs afresh")
def response(run: Run, graph: int | None, perturbation: Perturbation, seed: int) -> Response:
    return probe(run, graph)[0].respond(perturbation, seed)
