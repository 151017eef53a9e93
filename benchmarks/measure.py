"""What all benchmarks share: their options, a clock and the form of a result."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np

from pxgl_core.data.dataset import Dataset
from pxgl_core.data.loading import load

EPOCHS = 100  # that a peer network trains for
SHORT_SECONDS = 5

Value = TypeVar("Value")


@dataclass(frozen=True)
class Options:
    graphs: int | None = None  # shrinks the data for both sides
    sample: int | None = None  # a slow peer is timed on this many graphs, and scaled up
    epochs: int = EPOCHS  # a peer network is timed for this many, and scaled up
    fits: int = 1  # 80/10/10 splits to average over

    def load(self, name: str) -> Dataset:
        dataset = load(name)
        return sample_of(dataset, self.graphs)


class Comparison(NamedTuple):
    work: str
    dataset: str
    peer: str
    ours: float  # seconds, unless `work` names another unit
    theirs: float
    scaled: str = ""  # what the peer was really timed on, if its time is an extrapolation
    note: str = ""

    def row(self) -> dict[str, object]:
        return self._asdict() | {"ratio": self.theirs / self.ours}


def timed(work: Callable[..., Value], *arguments: object) -> tuple[float, Value]:
    started = time.perf_counter()
    value = work(*arguments)
    return time.perf_counter() - started, value


def typical(work: Callable[..., Value], *arguments: object) -> tuple[float, Value]:
    """`timed`, but the median of three if the work is so short that noise would decide."""
    seconds, value = timed(work, *arguments)
    more = [timed(work, *arguments)[0] for _ in range(2 * (seconds < SHORT_SECONDS))]
    return float(np.median([seconds, *more])), value


def sample_of(dataset: Dataset, most: int | None) -> Dataset:
    if most is None or most >= len(dataset):
        return dataset
    return dataset.subset(np.sort(np.random.default_rng(0).permutation(len(dataset))[:most]))


def scaled_from(dataset: Dataset, sample: Dataset, epochs: int = EPOCHS) -> str:
    graphs = [f"{len(sample):,} of {len(dataset):,} graphs"] * (len(sample) < len(dataset))
    return " and ".join(graphs + [f"{epochs} of {EPOCHS} epochs"] * (epochs != EPOCHS))
