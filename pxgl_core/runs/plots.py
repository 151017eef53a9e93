"""UMAP and t-SNE for a run, computed in a worker and kept with the run.

They are slow, and two of numba's parallel calls at once can abort a whole server.
"""

import threading
from contextlib import suppress
from pathlib import Path

import numpy as np

from pxgl_core.errors import InputError
from pxgl_core.explain.projections import METHODS, Projection, project
from pxgl_core.runs import files
from pxgl_core.runs.claims import Busy
from pxgl_core.runs.jobs import Job
from pxgl_core.runs.run import Run

MOST_WORKERS = 2

_started: set[Job] = set()  # by this process, which has not seen their results yet
_starting = threading.Lock()


def projections(run: Run, fold: int = 0, method: str = "umap") -> dict[str, Projection]:
    """The projections that are ready, by space. Starts a worker for the rest, and never waits."""
    spaces = run.embeddings(fold)
    if method == "pca" or method not in METHODS:
        return {name: project(spaces[name], method) for name in spaces.names}
    job = _job(run, fold, method)
    with _starting:
        status = job.status()  # read first, so that "done" never comes with results missing
        found = (_read(_path(run, fold, method, place)) for place in range(len(spaces.names)))
        ready = {name: plane for name, plane in zip(spaces.names, found, strict=True) if plane}
        if status.active:
            return ready
        ours = job in _started
        _started.discard(job)
        if len(ready) == len(spaces.names):
            return ready
        if ours and status.state != "done":
            reason = status.error or "its worker stopped"
            raise InputError(f"The {method} projection failed: {reason}. PCA is shown instead.")
        if sum(other.status().active for other in _started) < MOST_WORKERS:
            job.start("project", run.id, str(fold), method)
            _started.add(job)
    return ready


def compute_projections(run: Run, fold: int, method: str) -> None:
    """g first, then each z. Does nothing if another process is at it."""
    with suppress(Busy), _job(run, fold, method).running() as report:
        spaces = run.embeddings(fold)
        for place, name in enumerate(spaces.names):
            report(f"Projecting {name}", place / len(spaces.names))
            if not _read(path := _path(run, fold, method, place)):
                found = project(spaces[name], method)
                used = np.array(METHODS.index(found.method))
                files.write_arrays(path, {"method": used, "coordinates": found.coordinates})


def _read(path: Path) -> Projection | None:
    with suppress(InputError):
        arrays = files.read_arrays(path)
        return Projection(METHODS[int(arrays["method"])], arrays["coordinates"])
    return None


def _job(run: Run, fold: int, method: str) -> Job:
    return Job(run.stored.folder, f"{method}-{fold}")


def _path(run: Run, fold: int, method: str, place: int) -> Path:
    return run.stored.folder / f"cache-{fold}-{method}-{place}"
