"""The worker process.

It reads one job from standard input, as a JSON list of words: `train RUN`,
`project RUN FOLD METHOD`, `baselines RUN NAME...`, `stability RUN` or `study REQUEST`. With
`--ready` it first loads what training needs. It ends if the input closes without a job.
"""

import json
import sys
from contextlib import suppress
from importlib import import_module

from pxgl_core.errors import InputError
from pxgl_core.runs.plots import compute_projections
from pxgl_core.runs.run import open_run
from pxgl_core.runs.store import find_run
from pxgl_core.runs.trainer import train_stored

TRAINING_LIBRARIES = ("sklearn.linear_model", "pxgl_core.training.fit_gnn")


def main(job: str, subject: str, *options: str) -> None:
    with suppress(InputError):  # the job's status carries the message, or the run is gone
        if job == "train":
            train_stored(find_run(subject)).embeddings()  # ready for the first visit to the plots
        elif job == "baselines":
            open_run(subject).baselines(options)
        elif job == "stability":
            open_run(subject).stability()
        elif job == "study":
            # Imported here, so that a training does not wait for it.
            from pxgl_core.runs.studies.runner import Request, run_study

            run_study(Request.model_validate_json(subject))
        else:
            compute_projections(open_run(subject), int(options[0]), options[1])


if __name__ == "__main__":
    for library in TRAINING_LIBRARIES if "--ready" in sys.argv else ():
        import_module(library)
    if words := json.loads(sys.stdin.read() or "[]"):
        main(*words)
