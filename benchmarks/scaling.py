"""Time and peak memory of a census and one fit, on a dataset and on ten times as many graphs."""

import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np

from benchmarks import ours
from benchmarks.measure import Comparison, Options, timed
from pxgl_core.data.dataset import Dataset
from pxgl_core.explain.perturbation import Perturbation, perturb
from pxgl_core.models.config import configure

FACTOR = 10
VARIATION = Perturbation(change_labels=0.05)
LOOK_SECONDS = 0.01


def scaling(name: str, options: Options) -> Iterator[Comparison]:
    """The "peer" is PXGL on the larger set, so the ratio is the growth."""
    dataset = options.load(name)
    larger = enlarged(dataset)
    peer = f"itself on {len(larger):,} graphs"
    for method in ("gnn", "egk"):
        (seconds, idle, peak), (more_seconds, more_idle, higher) = (
            _in_fresh_process(data, method) for data in (dataset, larger)
        )
        yield Comparison(f"Growth of {method} time", name, peer, seconds, more_seconds)
        note = f"Before the work began, the processes held {idle:.0f} and {more_idle:.0f} MB."
        yield Comparison(f"Growth of {method} peak MB", name, peer, peak, higher, note=note)


def enlarged(dataset: Dataset) -> Dataset:
    """Copies with some labels redrawn, so that the number of distinct subgraphs grows too."""
    return perturb(dataset, np.tile(np.arange(len(dataset)), FACTOR), VARIATION).dataset


def _in_fresh_process(dataset: Dataset, method: str) -> tuple[float, float, float]:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_measure, dataset, method).result()


def _measure(dataset: Dataset, method: str) -> tuple[float, float, float]:
    """Seconds, then resident megabytes before the work and at their peak."""
    import psutil

    ours.warm_up()
    (split,), process, finished = ours.splits_of(dataset), psutil.Process(), threading.Event()
    readings = [process.memory_info().rss]

    def watch() -> None:
        while not finished.wait(LOOK_SECONDS):
            readings.append(process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    seconds, _ = timed(ours.census_and_fit, dataset, configure(method=method), split)
    finished.set()
    return seconds, readings[0] / 1e6, max(readings) / 1e6
