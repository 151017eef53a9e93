"""A run as one file to send: a zip of its JSON and safetensors files."""

import hashlib
import re
import shutil
import zipfile
import zlib
from pathlib import Path

import numpy as np

from pxgl_core.errors import InputError
from pxgl_core.folders import home, output_file
from pxgl_core.runs.records import Status
from pxgl_core.runs.store import StoredRun, new_folder, publish, slug
from pxgl_core.training.trained import Trained

SUFFIX = ".pxgl"
MEMBER = re.compile(r"(run|status|dataset)\.json|(dataset|splits|fold-\d{1,3})\.safetensors")
MOST_BYTES = 4 << 30


def export_run(stored: StoredRun, path: str | Path) -> Path:
    if stored.status().state != "done":
        raise InputError(f"The run {stored.id} has not finished, so it cannot be exported.")
    with output_file(Path(path)) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        for file in sorted(stored.folder.iterdir()):
            if MEMBER.fullmatch(file.name):
                archive.write(file, file.name, zipfile.ZIP_DEFLATED, compresslevel=1)
    return Path(path)


def import_run(path: str | Path) -> StoredRun:
    """Add an exported run to the store. Importing one file twice gives the same run."""
    path = Path(path)
    faults = (OSError, EOFError, zipfile.BadZipFile, zlib.error, RuntimeError, ValueError)
    with new_folder() as draft:
        try:
            _unpack(path, draft.folder)
            with path.open("rb") as file:
                digest = hashlib.file_digest(file, "sha256").hexdigest()
            run_id = f"{slug(draft.record().dataset)}-{digest[:10]}"
            if (home("runs") / run_id).is_dir():
                return StoredRun(home("runs") / run_id)
            _check(draft)
        except InputError as error:
            reason = str(error).replace(f" of run {draft.id}", "").replace(f" {draft.id}", "")
            raise InputError(f"{path.name}: {reason}") from None
        except (*faults, LookupError, TypeError) as error:
            raise InputError(
                f"{path.name} is not a whole run exported by PXGL ({error}). Export it again."
            ) from None
        return publish(draft, run_id)


def _unpack(path: Path, folder: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        members = [member for member in archive.infolist() if MEMBER.fullmatch(member.filename)]
        if "run.json" not in archive.namelist():
            raise ValueError("it holds no run.json")
        if sum(member.file_size for member in members) > MOST_BYTES:
            raise InputError(f"It unpacks to more than the limit of {MOST_BYTES >> 30} GB.")
        for member in members:
            with archive.open(member) as source, (folder / member.filename).open("wb") as target:
                shutil.copyfileobj(source, target)


def _check(draft: StoredRun) -> None:
    """Read every file and use it once, so that a bad run fails now and not on some page."""
    plan = draft.plan()
    folds = tuple(draft.fold(number) for number in range(len(plan.splits)))
    trained = Trained(plan.dataset, plan.config, folds, plan.groups)
    if any(len(fold.readout.weights) != len(plan.config.patterns) for fold in folds):
        raise ValueError("its models do not match its patterns")
    if not all(np.isfinite(score["mean"]) for score in trained.metrics.values()):
        raise ValueError("its scores are not numbers")
    trained.model(0)
    if draft.status().state != "done":
        draft.write_status(Status(state="done", folds_done=len(folds)))
