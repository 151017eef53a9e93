"""Turns what a run's folds report, from any thread, into one status on disk."""

import threading
import time
from contextlib import suppress

from pxgl_core.progress import Progress
from pxgl_core.runs.records import Status
from pxgl_core.runs.store import StoredRun
from pxgl_core.training.task import Epoch

WRITE_SECONDS = 0.15
COUNTING_SHARE = 0.15


class Reporter:
    def __init__(self, stored: StoredRun, progress: Progress) -> None:
        self.stored, self.progress = stored, progress
        self.status = Status(state="running", folds_done=stored.folds_done())
        self.started, self.written = time.monotonic(), 0.0
        self.guard = threading.RLock()
        self.histories: dict[int, list[list[float | None]]] = {}

    def update(self, *, force: bool = True, **changes: object) -> None:
        with self.guard:
            now = time.monotonic()
            self.status = self.status.model_copy(update=changes | {"seconds": now - self.started})
            if force or now - self.written > WRITE_SECONDS:
                self.stored.claim.check()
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
