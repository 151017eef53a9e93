"""Runs on disk: a folder each, under `PXGL_HOME/runs`."""

import re
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from pydantic import ValidationError

from pxgl_core.errors import InputError
from pxgl_core.folders import home
from pxgl_core.models.model import nested, under
from pxgl_core.runs import files
from pxgl_core.runs.claims import Claim
from pxgl_core.runs.records import FORMAT, Record, Status
from pxgl_core.training.fold import Fold
from pxgl_core.training.plan import Plan
from pxgl_core.training.splits import Split

LIBRARIES = ("pxgl", "numpy", "scipy", "numba", "torch", "scikit-learn", "rdkit")


@dataclass(frozen=True)
class StoredRun:
    """One run's folder. Everything is read afresh, since a worker may be writing it."""

    folder: Path

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def claim(self) -> Claim:
        """Held by whoever trains the run."""
        return Claim(self.folder / "lock", self.folder / "cancel")

    def record(self) -> Record:
        path = self.folder / "run.json"
        if not self.folder.is_dir():
            raise InputError(f"The run {self.id} has been deleted.")
        content = files.read_json(path)
        found = content.get("format") if isinstance(content, dict) else None
        if isinstance(found, int) and found > FORMAT:
            raise InputError(
                f"The run {self.id} is stored in format {found}, and this PXGL reads up to "
                f"{FORMAT}. Update PXGL to open it."
            )
        try:
            return Record.model_validate(content)
        except ValidationError as error:
            raise files.damaged(path, error.errors()[0]["msg"]) from None

    def status(self) -> Status:
        if status := self.claim.read_status(self.folder / "status.json", Status):
            return status
        total, done = self.record().folds, self.folds_done()
        return Status(state="done" if done == total else "interrupted", folds_done=done)

    def write_status(self, status: Status) -> None:
        files.write_json(self.folder / "status.json", status.model_dump())

    def plan(self) -> Plan:
        record, arrays = self.record(), files.read_arrays(self.folder / "splits.safetensors")
        dataset = files.read_dataset(self.folder)
        if dataset.fingerprint != record.fingerprint:
            raise files.damaged(self.folder / "dataset.json", "its fingerprint has changed")
        splits = tuple(Split(**under(str(number), arrays)) for number in range(record.folds))
        return Plan(dataset, record.config, splits, arrays["groups"])

    def fold_path(self, number: int) -> Path:
        return self.folder / f"fold-{number}.safetensors"

    def fold(self, number: int) -> Fold:
        return Fold.from_arrays(files.read_arrays(self.fold_path(number)))

    def folds_done(self) -> int:
        done = 0
        while self.fold_path(done).exists():
            done += 1
        return done

    def rename(self, name: str) -> None:
        if not name.strip():
            raise InputError("A run's name cannot be empty.")
        record = self.record().model_copy(update={"name": name.strip()[:200]})
        files.write_json(self.folder / "run.json", record.model_dump(mode="json"))

    def cancel(self) -> None:
        """Ask the trainer to stop. Finished folds are kept."""
        self.claim.cancel()

    def delete(self) -> None:
        self.cancel()
        deadline = time.monotonic() + 5
        while self.claim.held and time.monotonic() < deadline:
            time.sleep(0.1)
        # Renamed first, so that no reader sees half a run.
        with suppress(FileNotFoundError):
            doomed = self.folder.rename(self.folder.with_name(f".deleted-{secrets.token_hex(4)}"))
            shutil.rmtree(doomed, ignore_errors=True)


@contextmanager
def new_folder() -> Iterator[StoredRun]:
    """A hidden folder to fill. `publish` it, or it is removed."""
    draft = home("runs") / f".new-{secrets.token_hex(4)}"
    try:
        draft.mkdir()
        yield StoredRun(draft)
    except OSError as error:
        raise disk_error(error) from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def publish(draft: StoredRun, run_id: str) -> StoredRun:
    return StoredRun(draft.folder.rename(draft.folder.with_name(run_id)))


def disk_error(error: OSError) -> InputError:
    return InputError(
        f"The run cannot be stored ({error.strerror or error}). Free some disk space, or set "
        "PXGL_HOME to another folder."
    )


def create_run(plan: Plan, *, name: str = "", source: str = "", splits_file: str = "") -> StoredRun:
    config, dataset = plan.config, plan.dataset
    traits = [
        config.method.upper(),
        *(["unsupervised"] * (not config.supervised)),
        *(["paper preset"] * (config.preset == "paper")),
        *(["shuffled classes"] * config.shuffle_labels),
    ]
    record = Record(
        name=name.strip() or f"{dataset.name} · {', '.join(traits)}",
        created=datetime.now(UTC),
        config=config,
        dataset=dataset.name,
        fingerprint=dataset.fingerprint,
        graphs=len(dataset),
        folds=len(plan.splits),
        source=source,
        splits_file=splits_file,
        versions={library: version(library) for library in LIBRARIES},
    )
    arrays = {"groups": plan.groups}
    for number, split in enumerate(plan.splits):
        arrays |= nested(str(number), split._asdict())
    with new_folder() as draft:
        files.write_json(draft.folder / "run.json", record.model_dump(mode="json"))
        files.write_dataset(draft.folder, dataset)
        files.write_arrays(draft.folder / "splits.safetensors", arrays)
        draft.write_status(Status())
        return publish(draft, f"{slug(dataset.name)}-{secrets.token_hex(3)}")


def slug(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", name.lower())[:24].strip("-") or "run"


def find_run(run_id: str) -> StoredRun:
    folder = home("runs") / run_id
    if not re.fullmatch(r"[a-z0-9-]{1,64}", run_id) or not folder.is_dir():
        raise InputError(f"There is no run {run_id!r}. It may have been deleted; see `pxgl runs`.")
    return StoredRun(folder)


def list_runs() -> list[StoredRun]:
    """Newest first. A damaged run is listed too, so that it can be deleted."""
    made = {}
    for folder in home("runs").glob("[!.]*/"):
        try:
            made[folder] = (folder / "splits.safetensors").stat().st_mtime
        except OSError:
            made[folder] = 0
    return [StoredRun(folder) for folder in sorted(made, key=made.__getitem__, reverse=True)]
