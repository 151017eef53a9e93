"""The worker process: `train RUN`, or `project RUN FOLD METHOD`."""

import sys
from contextlib import suppress

from pxgl_core.errors import InputError
from pxgl_core.runs.plots import compute_projections
from pxgl_core.runs.run import open_run
from pxgl_core.runs.store import find_run
from pxgl_core.runs.trainer import train_stored


def main(job: str, run_id: str, *options: str) -> None:
    with suppress(InputError):  # the run's status carries the message, or the run is gone
        if job == "train":
            train_stored(find_run(run_id)).embeddings()  # ready for the first visit to the plots
        else:
            run = open_run(run_id)
            compute_projections(run, int(options[0]), options[1])


if __name__ == "__main__":
    main(*sys.argv[1:])
