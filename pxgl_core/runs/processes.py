"""Start background work in a process that survives a page refresh and a server restart."""

import json
import os
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

from pxgl_core.folders import home

READY_SECONDS = 600  # how long a worker waits for a job before it gives its memory back

_ready: dict[Path, subprocess.Popen[bytes]] = {}  # by `PXGL_HOME`
_changing = threading.Lock()


def spawn(*arguments: str) -> subprocess.Popen[bytes]:
    """Hand a job to `pxgl_core.runs.worker`. Its errors go to `PXGL_HOME/worker.log`."""
    with _changing:
        worker = _ready.pop(home(), None)
    if worker is None or worker.poll() is not None:
        worker = _new_worker()
    _tell(worker, arguments)
    return worker


def keep_ready() -> None:
    """Have a worker load its libraries now, which takes longer than a small run does."""
    with _changing:
        if (folder := home()) not in _ready:
            _ready[folder] = worker = _new_worker("--ready")
            timer = threading.Timer(READY_SECONDS, _dismiss, [folder, worker])
            timer.daemon = True
            timer.start()


def _dismiss(folder: Path, worker: subprocess.Popen[bytes]) -> None:
    with _changing:
        if _ready.get(folder) is worker:
            _tell(_ready.pop(folder), ())


def _tell(worker: subprocess.Popen[bytes], arguments: tuple[str, ...]) -> None:
    assert worker.stdin
    with suppress(OSError), worker.stdin:  # if it has died, the job shows as interrupted
        worker.stdin.write(json.dumps(arguments).encode())


def _new_worker(*options: str) -> subprocess.Popen[bytes]:
    with (home() / "worker.log").open("ab") as log:
        process = subprocess.Popen(
            [sys.executable, "-m", "pxgl_core.runs.worker", *options],
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            cwd=home(),
            env=os.environ | {"PXGL_HOME": str(home())},
            # Each system's way to keep Ctrl-C in the terminal from reaching the worker.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
    threading.Thread(target=process.wait, daemon=True).start()  # leaves no zombie behind
    return process
