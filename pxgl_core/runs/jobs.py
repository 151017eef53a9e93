"""Work that a page starts in a worker process and then asks about, through files alone."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from pxgl_core.errors import InputError
from pxgl_core.progress import Progress, silent
from pxgl_core.runs import files
from pxgl_core.runs.processes import spawn
from pxgl_core.runs.store import START_SECONDS, is_held

WRITE_SECONDS = 0.2


class JobStatus(BaseModel):
    state: Literal["idle", "waiting", "running", "done", "failed", "cancelled", "interrupted"]
    stage: str = ""
    fraction: float = 0.0
    error: str = ""

    @property
    def active(self) -> bool:
        return self.state in ("waiting", "running")


class Stopped(InputError):
    """The user stopped the job."""


@dataclass(frozen=True)
class Job:
    folder: Path
    name: str

    def status(self) -> JobStatus:
        """A job whose process has died is `interrupted`, whatever it last wrote."""
        path, alive = self._path("json"), is_held(self._path("lock"))
        try:
            status = JobStatus.model_validate_json(path.read_bytes())
            age = time.time() - path.stat().st_mtime
        except (OSError, ValidationError):
            return JobStatus(state="running" if alive else "idle")
        starting = status.state == "waiting" and age < START_SECONDS
        if status.active and not (alive or starting or is_held(self._path("lock"))):
            return status.model_copy(update={"state": "interrupted"})
        return status

    def start(self, *arguments: str) -> None:
        """Spawn the worker with these arguments, unless the job is under way."""
        if not self.status().active:
            self._path("cancel").unlink(missing_ok=True)
            self._write(JobStatus(state="waiting", stage="Starting"))
            spawn(*arguments)

    def cancel(self) -> None:
        if self.status().active:
            self._path("cancel").touch()

    @contextmanager
    def running(self, progress: Progress = silent) -> Iterator[Progress]:
        """Hold the job, and record how it goes. The progress yielded raises if it is cancelled."""
        lock, written = FileLock(self._path("lock")), 0.0
        try:
            lock.acquire(timeout=2)  # a page that asks about the job holds it for a moment
        except Timeout:
            raise InputError(
                f"Another process is working on the {self.name} in {self.folder.name}. Wait for it."
            ) from None

        def report(stage: str, fraction: float) -> None:
            nonlocal written
            progress(stage, fraction)
            if time.monotonic() - written > WRITE_SECONDS:
                if self._path("cancel").exists() or not self.folder.is_dir():
                    raise Stopped("It was cancelled. What had finished is kept.")
                written = time.monotonic()
                self._write(JobStatus(state="running", stage=stage, fraction=fraction))

        try:
            if self.status().state != "waiting":
                self._path("cancel").unlink(missing_ok=True)
            self._write(JobStatus(state="running", stage="Starting"))
            yield report
            self._write(JobStatus(state="done", stage="Done", fraction=1))
        except (Stopped, KeyboardInterrupt):
            self._write(JobStatus(state="cancelled"))
            raise
        except Exception as error:
            self._write(JobStatus(state="failed", error=str(error) or type(error).__name__))
            raise
        finally:
            lock.release()

    def _write(self, status: JobStatus) -> None:
        with suppress(OSError):  # the folder is gone, or on Windows a reader blocks the rename
            files.write_json(self._path("json"), status.model_dump())

    def _path(self, suffix: str) -> Path:
        return self.folder / f"job-{self.name}.{suffix}"
