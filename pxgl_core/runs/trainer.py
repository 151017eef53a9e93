"""Train a stored run, here or in a worker process, and keep its status up to date."""

import threading
import time
from contextlib import suppress

from filelock import FileLock, Timeout

from pxgl_core.errors import InputError
from pxgl_core.models.kernel_weights import EVIDENCE_STEPS
from pxgl_core.patterns.counted import count_patterns
from pxgl_core.progress import Progress, silent
from pxgl_core.runs import files
from pxgl_core.runs.processes import spawn
from pxgl_core.runs.records import Status, Summary
from pxgl_core.runs.run import Run
from pxgl_core.runs.store import StoredRun, disk_error
from pxgl_core.training.fold import Fold
from pxgl_core.training.plan import Plan, fit_folds
from pxgl_core.training.task import Epoch

WRITE_SECONDS = 0.15
COUNTING_SHARE = 0.15


class Cancelled(InputError):
    """The user stopped the run."""


def start_training(stored: StoredRun) -> None:
    """Train, or resume, in a process of its own that outlives this one."""
    status = stored.status()
    if status.state not in ("running", "done"):
        if not status.active:
            (stored.folder / "cancel").unlink(missing_ok=True)
        stored.write_status(Status(folds_done=stored.folds_done()))
        spawn("train", stored.id)


def train_stored(stored: StoredRun, progress: Progress = silent, plan: Plan | None = None) -> Run:
    """Fit the folds that are not on disk yet. `plan` spares reading it back."""
    lock = FileLock(stored.folder / "lock")
    try:
        lock.acquire(timeout=2)  # a page that asks whether the run is alive holds it for a moment
    except Timeout:
        raise InputError(f"The run {stored.id} is already being trained.") from None
    reporter = _Reporter(stored, progress)
    try:
        return _train(stored, plan or stored.plan(), reporter)
    except (Cancelled, KeyboardInterrupt):
        reporter.end(state="cancelled")
        raise
    except Exception as error:
        failure = disk_error(error) if isinstance(error, OSError) else error
        if isinstance(error, MemoryError):
            failure = InputError("The run needs more memory. Choose fewer patterns or graphs.")
        reporter.end(state="failed", error=str(failure) or type(failure).__name__)
        raise failure from error.__cause__
    finally:
        lock.release()


def _train(stored: StoredRun, plan: Plan, reporter: "_Reporter") -> Run:
    config, total = plan.config, len(plan.splits)
    reporter.counting("Counting patterns (the first run ever also compiles the counter)", 0)
    counted = count_patterns(
        plan.dataset, config.patterns, budget=config.budget, progress=reporter.counting
    )
    folds = {n: stored.fold(n) for n in range(total) if stored.fold_path(n).exists()}
    reporter.begin_folds(
        total, set(folds), config.epochs if config.method == "gnn" else EVIDENCE_STEPS
    )

    def keep(number: int, fold: Fold) -> None:
        reporter.check()
        files.write_arrays(stored.fold_path(number), fold.arrays())
        folds[number] = fold
        reporter.fold_done(number)

    clusters = next((fold.probabilities.shape[1] for fold in folds.values()), None)
    missing = [number for number in range(total) if number not in folds]
    fit_folds(plan, counted, missing, keep, reporter.epoch, clusters=clusters)
    reporter.update(stage="Weighing the evidence", fraction=0.99, seconds_left=None)
    run = Run(plan.dataset, config, tuple(folds[n] for n in range(total)), plan.groups, stored)
    summary = Summary(
        metrics=run.metrics, weights=run.importance["lambda"].to_dict(), finding=run.finding
    )
    reporter.end(state="done", stage="Done", fraction=1.0, summary=summary)
    return run


class _Reporter:
    """Turns what the folds report, from any thread, into one status."""

    def __init__(self, stored: StoredRun, progress: Progress) -> None:
        self.stored, self.progress = stored, progress
        self.status = Status(state="running", folds_done=stored.folds_done())
        self.started, self.written = time.monotonic(), 0.0
        self.guard = threading.RLock()
        self.histories: dict[int, list[list[float | None]]] = {}

    def check(self) -> None:
        if (self.stored.folder / "cancel").exists() or not self.stored.folder.is_dir():
            raise Cancelled(f"The run {self.stored.id} was cancelled.")

    def update(self, *, force: bool = True, **changes: object) -> None:
        with self.guard:
            now = time.monotonic()
            self.status = self.status.model_copy(update=changes | {"seconds": now - self.started})
            if force or now - self.written > WRITE_SECONDS:
                self.check()
                self.written = now
                self.progress(self.status.stage, self.status.fraction)
                # On Windows a reader can block the rename; the next update makes up for it.
                with suppress(PermissionError):
                    self.stored.write_status(self.status)

    def end(self, **changes: object) -> None:
        final = changes | {"seconds": time.monotonic() - self.started, "seconds_left": None}
        with suppress(OSError):  # then the released lock tells that the run has stopped
            self.stored.write_status(self.status.model_copy(update=final))

    def counting(self, stage: str, fraction: float) -> None:
        self.update(stage=stage, fraction=COUNTING_SHARE * fraction, force=False)

    def begin_folds(self, total: int, done: set[int], most_epochs: int) -> None:
        self.total, self.done, self.resumed, self.most_epochs = total, done, len(done), most_epochs
        self.folds_started = time.monotonic()
        self.update(stage="Preparing the models", fraction=COUNTING_SHARE)

    def epoch(self, number: int, epoch: Epoch) -> None:
        with self.guard:
            history = self.histories.setdefault(number, [])
            history.append([epoch.loss, epoch.validation, *epoch.weights])
            self._advance(force=len(history) == 1)

    def fold_done(self, number: int) -> None:
        with self.guard:
            self.done.add(number)
            self._advance(force=True)

    def _advance(self, force: bool) -> None:
        running = {n: len(rows) for n, rows in self.histories.items() if n not in self.done}
        finished = [len(rows) for n, rows in self.histories.items() if n in self.done]
        expected = 1.2 * (sum(finished) / len(finished) if finished else self.most_epochs) + 1
        done = len(self.done) + sum(min(epochs / expected, 0.9) for epochs in running.values())
        fresh, left = done - self.resumed, None
        if fresh > 0.2:
            left = (time.monotonic() - self.folds_started) * (self.total - done) / fresh
        live = min(running, default=self.status.live_fold)
        self.update(
            stage=f"Training fold {min(len(self.done) + 1, self.total)} of {self.total}",
            fraction=max(
                self.status.fraction, COUNTING_SHARE + (0.99 - COUNTING_SHARE) * done / self.total
            ),
            seconds_left=left,
            folds_done=next(n for n in range(self.total + 1) if n not in self.done),
            live_fold=live,
            history=self.histories.get(live, []),
            force=force,
        )
