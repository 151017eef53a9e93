"""Start background work in a process that survives a page refresh and a server restart."""

import os
import subprocess
import sys
import threading

from pxgl_core.folders import home


def spawn(*arguments: str) -> subprocess.Popen[bytes]:
    """Run `pxgl_core.runs.worker` with these arguments. Its errors go to `PXGL_HOME/worker.log`."""
    with (home() / "worker.log").open("ab") as log:
        process = subprocess.Popen(
            [sys.executable, "-m", "pxgl_core.runs.worker", *arguments],
            stdin=subprocess.DEVNULL,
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
