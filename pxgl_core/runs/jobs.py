"""Work that a page starts in a worker process and then asks about, through files alone."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from pxgl_core.progress import Progress, silent
from pxgl_core.runs import files
from pxgl_core.runs.claims import Cancelled, Claim, JobStatus
from pxgl_core.runs.processes import spawn

WRITE_SECONDS = 0.2


@dataclass(frozen=True)
class Job:
    folder: Path
    name: str

    def status(self) -> JobStatus:
        status = self._claim.read_status(self._path("json"), JobStatus)
        return status or JobStatus(state="running" if self._claim.held else "idle")

    def start(self, *arguments: str) -> None:
        """Spawn the worker with these arguments, unless the job is under way."""
        if not self.status().active:
            self._claim.withdraw_cancel()
            self._write(JobStatus())
            spawn(*arguments)

    def cancel(self) -> None:
        if self.status().active:
            self._claim.cancel()

    @contextmanager
    def running(self, progress: Progress = silent) -> Iterator[Progress]:
        """Hold the job, and record how it goes. The progress yielded raises if it is cancelled."""
        written = 0.0

        def report(stage: str, fraction: float) -> None:
            nonlocal written
            progress(stage, fraction)
            if time.monotonic() - written > WRITE_SECONDS:
                self._claim.check()
                written = time.monotonic()
                self._write(JobStatus(state="running", stage=stage, fraction=fraction))

        refusal = f"Another process is working on the {self.name} in {self.folder.name}."
        with self._claim.hold(f"{refusal} Wait for it."):
            try:
                if self.status().state != "waiting":
                    self._claim.withdraw_cancel()
                self._write(JobStatus(state="running"))
                yield report
                self._write(JobStatus(state="done", stage="Done", fraction=1))
            except (Cancelled, KeyboardInterrupt):
                self._write(JobStatus(state="cancelled"))
                raise
            except Exception as error:
                self._write(JobStatus(state="failed", error=str(error) or type(error).__name__))
                raise

    @property
    def _claim(self) -> Claim:
        return Claim(self._path("lock"), self._path("cancel"))

    def _write(self, status: JobStatus) -> None:
        with suppress(OSError):  # the folder is gone, or on Windows a reader blocks the rename
            files.write_json(self._path("json"), status.model_dump())

    def _path(self, suffix: str) -> Path:
        return self.folder / f"job-{self.name}.{suffix}"
