"""Fit a plan's folds, side by side where there are cores and memory for it."""

import threading
import warnings
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController

from pxgl_core.cores import usable_cores
from pxgl_core.models.config import Config
from pxgl_core.patterns.counted import Counted
from pxgl_core.training.fit_kernel import MOST_EXACT
from pxgl_core.training.fold import Fold, fit_fold
from pxgl_core.training.plan import Plan
from pxgl_core.training.task import Epoch, Meanwhile, when_asked

MOST_FOLDS_AT_ONCE = 5
ENTRIES_AT_ONCE = 12_000_000  # census entries in all running folds together, which bounds memory
# A GNN's products on fewer entries gain little from a second thread, and crawl if it must queue.
ENTRIES_PER_THREAD = 3_000_000


def fit_folds(
    plan: Plan,
    counted: Counted,
    numbers: Iterable[int],
    on_fold: Callable[[int, Fold], None],
    on_epoch: Callable[[int, Epoch], None] = lambda number, epoch: None,
    *,
    clusters: int | None = None,
) -> None:
    """Hand each of these folds to `on_fold` as it finishes.

    Without supervision the number of clusters is `clusters`, the configured one, the number of
    classes, or else what the first fold suggests. Classes are not used in any other way.
    """
    config, numbers, stopping = plan.config, list(numbers), threading.Event()
    classes = len(plan.dataset.class_names)
    clusters = clusters or config.clusters or (classes if classes > 1 else None)

    def fit(number: int, meanwhile: Meanwhile = when_asked) -> Fold:
        def report(epoch: Epoch) -> None:
            if stopping.is_set():
                raise InterruptedError
            on_epoch(number, epoch)

        split = plan.splits[number]
        return fit_fold(
            counted, config, split, number, clusters=clusters, on_epoch=report, meanwhile=meanwhile
        )

    if numbers and not config.supervised and clusters is None:
        first = fit(numbers[0])
        on_fold(numbers.pop(0), first)
        clusters = max(first.probabilities.shape[1], 2)
    cores = usable_cores()
    entries = sum(census.counts.nnz for census in counted.censuses)
    if config.method == "egk":
        entries += min(len(plan.dataset), MOST_EXACT) ** 2 // 5
    room = ENTRIES_AT_ONCE // max(entries, 1)
    workers = max(1, min(cores, len(plan.splits), MOST_FOLDS_AT_ONCE, room))
    share = algebra = max(cores // workers, 1)
    if config.method == "gnn":
        from pxgl_core.training.learner import STEP_GRAPHS

        in_step = entries * STEP_GRAPHS // max(len(plan.dataset), STEP_GRAPHS)
        # NumPy then has only small products, for which its threads would just hinder torch's.
        share, algebra = min(share, 1 + in_step // ENTRIES_PER_THREAD), 1
    libraries, unfinished = _thread_pools(config.method), set(numbers)

    def threads(count: int, each: int) -> ThreadPoolExecutor:
        return ThreadPoolExecutor(count, "fit", _limit_thread, (libraries, each, config))

    def meanwhile(work: Callable[[], Any]) -> Callable[[], Any]:
        """A fold that runs alone gets a second thread. Unlike torch's, it sleeps as it waits."""
        alone = workers == 1 or len(unfinished) == 1
        return spare.submit(work).result if alone and share == 1 < cores else work

    with (
        warnings.catch_warnings(action="ignore"),  # the filters are shared by all threads
        libraries.limit(limits={"blas": algebra, "openmp": share}),
        threads(1, 1) as spare,
        threads(workers, share) as pool,
    ):
        try:
            futures = {pool.submit(fit, number, meanwhile): number for number in numbers}
            for future in as_completed(futures):
                unfinished.remove(futures[future])
                on_fold(futures[future], future.result())
        finally:
            stopping.set()
            pool.shutdown(cancel_futures=True)


@cache
def _thread_pools(method: str) -> ThreadpoolController:
    """It controls only the libraries that are loaded when it is made."""
    import sklearn.linear_model  # noqa: F401

    if method == "gnn":
        import torch  # noqa: F401
    return ThreadpoolController()


def _limit_thread(libraries: ThreadpoolController, share: int, config: Config) -> None:
    """OpenMP's limit is per thread, and torch sets its own on first use."""
    if config.method == "gnn":
        import torch

        torch.get_num_threads()
    libraries.select(user_api="openmp").limit(limits=share)
