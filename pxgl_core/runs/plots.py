"""UMAP and t-SNE for a run, computed in a worker and kept with the run.

They are slow, and two of numba's parallel calls at once can abort a whole server.
"""

import subprocess
import threading
from contextlib import suppress
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout

from pxgl_core.errors import InputError
from pxgl_core.explain.projections import METHODS, Projection, project
from pxgl_core.runs import files
from pxgl_core.runs.processes import spawn
from pxgl_core.runs.run import Run
from pxgl_core.runs.store import is_held

MOST_WORKERS = 2

_workers: dict[Path, subprocess.Popen[bytes]] = {}
_starting = threading.Lock()


def projections(run: Run, fold: int = 0, method: str = "umap") -> dict[str, Projection]:
    """The projections that are ready, by space. Starts a worker for the rest, and never waits."""
    spaces = run.embeddings(fold)
    if method == "pca" or method not in METHODS:
        return {name: project(spaces[name], method) for name in spaces.names}
    ready = {}
    for place, name in enumerate(spaces.names):
        with suppress(InputError):
            arrays = files.read_arrays(_path(run, fold, method, place))
            used = METHODS[int(arrays.pop("method"))]
            ready[name] = Projection(used, **arrays)
    lock = _path(run, fold, method, "lock")
    with _starting:
        busy = [path for path, worker in _workers.items() if worker.poll() is None]
        if len(ready) == len(spaces.names) or lock in busy or len(busy) >= MOST_WORKERS:
            return ready
        if lock in _workers and _workers.pop(lock).returncode:
            raise InputError(f"The {method} projection failed; see worker.log in PXGL_HOME.")
        if not is_held(lock):
            _workers[lock] = spawn("project", run.id, str(fold), method)
    return ready


def compute_projections(run: Run, fold: int, method: str) -> None:
    """g first, then each z. Does nothing if another process is at it."""
    spaces = run.embeddings(fold)
    with suppress(Timeout), FileLock(_path(run, fold, method, "lock"), timeout=1):
        for place, name in enumerate(spaces.names):
            path = _path(run, fold, method, place)
            try:
                files.read_arrays(path)
            except InputError:
                found = project(spaces[name], method)
                used = np.array(METHODS.index(found.method))
                files.write_arrays(path, vars(found) | {"method": used})


def _path(run: Run, fold: int, method: str, part: int | str) -> Path:
    return run.stored.folder / f"cache-{fold}-{method}-{part}"
