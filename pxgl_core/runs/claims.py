"""Who is working on something, told through files, so that any process can ask."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeVar

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from pxgl_core.errors import InputError

START_SECONDS = 60  # a worker that has not taken its lock by then never will

State = Literal["idle", "waiting", "running", "done", "failed", "cancelled", "interrupted"]


class JobStatus(BaseModel):
    state: State = "waiting"
    stage: str = "Starting"
    fraction: float = 0.0  # of the whole work
    error: str = ""

    @property
    def active(self) -> bool:
        return self.state in ("waiting", "running")


Kind = TypeVar("Kind", bound=JobStatus)


class Busy(InputError):
    """Another process is doing this work."""


class Cancelled(InputError):
    """The user stopped the work, or deleted its folder."""


@dataclass(frozen=True)
class Claim:
    """A lock that a worker holds for as long as it lives, and a flag that asks it to stop."""

    lock: Path
    flag: Path

    @property
    def held(self) -> bool:
        try:
            if self.lock.exists():
                with FileLock(self.lock, blocking=False):
                    pass
        except Timeout:
            return True
        return False

    @contextmanager
    def hold(self, refusal: str) -> Iterator[None]:
        if not self.lock.parent.is_dir():  # taking the lock would bring the folder back
            raise Cancelled(f"{self.lock.parent.name} has been deleted.")
        try:
            # A page that asks whether the lock is held takes it for a moment.
            holding = FileLock(self.lock).acquire(timeout=2)
        except Timeout:
            raise Busy(refusal) from None
        with holding:
            yield

    def cancel(self) -> None:
        with suppress(FileNotFoundError):
            self.flag.touch()

    def withdraw_cancel(self) -> None:
        self.flag.unlink(missing_ok=True)

    def check(self) -> None:
        if self.flag.exists() or not self.flag.parent.is_dir():
            raise Cancelled("It was cancelled. What had finished is kept.")

    def read_status(self, path: Path, kind: type[Kind]) -> Kind | None:
        """Work whose process has died is `interrupted`, whatever it last wrote."""
        alive = self.held  # asked before and after, since a worker may end or begin meanwhile
        try:
            status = kind.model_validate_json(path.read_bytes())
            age = time.time() - path.stat().st_mtime
        except (OSError, ValidationError):
            return None
        starting = status.state == "waiting" and age < START_SECONDS
        if status.active and not (alive or starting or self.held):
            return status.model_copy(update={"state": "interrupted"})
        return status
