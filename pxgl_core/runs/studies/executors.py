"""Where cells run: in processes on this machine, or on a Dask cluster."""

import multiprocessing
import os
import signal
import threading
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

from threadpoolctl import threadpool_limits

from pxgl_core.errors import InputError

CONNECT_SECONDS = 10


def on_one_core(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call in a worker process. Sums then round alike whatever the number of jobs."""
    _limit_process()
    threadpool_limits(1)  # OpenMP's limit is per thread
    return function(*arguments)


@cache
def _limit_process() -> None:
    os.environ["PXGL_CORES"] = "1"
    # Imported now, so that their thread pools come under the limit.
    import sklearn.cluster  # noqa: F401
    import torch

    torch.set_num_threads(1)


class SeparateProcesses(ThreadPoolExecutor):
    """A process per job. Unlike in a process pool, one that dies takes only its own task along."""

    def __init__(self, jobs: int) -> None:
        super().__init__(jobs)
        self._pools: dict[int, tuple[ProcessPoolExecutor, int]] = {}
        self._stopping = False

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        return super().submit(self._call, function, *args, **kwargs)

    def stop(self) -> None:
        """End the processes, whatever they are doing."""
        self._stopping = True
        self.shutdown(wait=False, cancel_futures=True)
        for _, process_id in list(self._pools.values()):
            with suppress(OSError):
                os.kill(process_id, signal.SIGTERM)
        self.shutdown()
        for pool, _ in self._pools.values():
            pool.shutdown()

    def _call(self, function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        thread = threading.get_ident()
        try:
            if thread not in self._pools:
                pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _follow_parent)
                self._pools[thread] = pool, pool.submit(os.getpid).result()
            if self._stopping:
                raise InterruptedError
            return self._pools[thread][0].submit(function, *args, **kwargs).result()
        except BrokenProcessPool:
            self._pools.pop(thread, None)
            raise InputError(
                "Its process ended, perhaps for want of memory. Use fewer jobs."
            ) from None


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end with it."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def open_executor(jobs: int, scheduler: str | None) -> Iterator[tuple[Executor, Callable[[], int]]]:
    """An executor, and a function that says how many cells to keep submitted."""
    if scheduler is None:
        executor = SeparateProcesses(jobs)
        try:
            yield executor, lambda: jobs
        finally:
            executor.stop()
        return
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler needs Dask. Install it with pxgl[cluster].") from None
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {scheduler} ({error}). Start one with `dask scheduler`."
        ) from None

    def room() -> int:
        try:
            return sum(client.nthreads().values()) + 1
        except Exception as error:  # Dask has no one class for a lost connection
            raise InputError(
                f"The Dask scheduler at {scheduler} was lost ({error}). Finished cells are kept: "
                "run the study again."
            ) from None

    with client, warnings.catch_warnings():
        # Each cell carries its graphs, so that it can start over on any worker.
        warnings.filterwarnings("ignore", "Sending large graph")
        yield client.get_executor(pure=False), room
