"""Train a stored run, here or in a worker process, and keep its status up to date."""

from pxgl_core.errors import InputError
from pxgl_core.models.kernel_weights import EVIDENCE_STEPS
from pxgl_core.patterns.counted import count_patterns
from pxgl_core.progress import Progress, silent
from pxgl_core.runs import files
from pxgl_core.runs.claims import Cancelled
from pxgl_core.runs.processes import spawn
from pxgl_core.runs.records import Status, Summary
from pxgl_core.runs.reporter import Reporter
from pxgl_core.runs.run import Run
from pxgl_core.runs.store import StoredRun, disk_error
from pxgl_core.training.fold import Fold
from pxgl_core.training.parallel import fit_folds
from pxgl_core.training.plan import Plan


def start_training(stored: StoredRun) -> None:
    """Train, or resume, in a process of its own that outlives this one."""
    status = stored.status()
    if status.state not in ("running", "done"):
        if not status.active:
            stored.claim.withdraw_cancel()
        stored.write_status(Status(folds_done=stored.folds_done()))
        spawn("train", stored.id)


def train_stored(stored: StoredRun, progress: Progress = silent, plan: Plan | None = None) -> Run:
    """Fit the folds that are not on disk yet. `plan` spares reading it back."""
    with stored.claim.hold(f"The run {stored.id} is already being trained."):
        reporter = Reporter(stored, progress)
        try:
            return _train(stored, plan or stored.plan(), reporter)
        except (Cancelled, KeyboardInterrupt):
            reporter.end(state="cancelled")
            raise
        except Exception as error:
            failure = disk_error(error) if isinstance(error, OSError) else error
            if isinstance(error, MemoryError):
                failure = InputError("The run needs more memory. Choose fewer patterns or graphs.")
            reporter.end(state="failed", error=str(failure) or type(failure).__name__)
            raise failure from error.__cause__


def _train(stored: StoredRun, plan: Plan, reporter: Reporter) -> Run:
    config, total = plan.config, len(plan.splits)
    reporter.counting("Counting patterns (the first run ever also compiles the counter)", 0)
    counted = count_patterns(
        plan.dataset, config.patterns, budget=config.budget, progress=reporter.counting
    )
    folds = {n: stored.fold(n) for n in range(total) if stored.fold_path(n).exists()}
    reporter.begin_folds(
        total, set(folds), config.epochs if config.method == "gnn" else EVIDENCE_STEPS
    )

    def keep(number: int, fold: Fold) -> None:
        stored.claim.check()
        files.write_arrays(stored.fold_path(number), fold.arrays())
        folds[number] = fold
        reporter.fold_done(number)

    clusters = next((fold.probabilities.shape[1] for fold in folds.values()), None)
    missing = [number for number in range(total) if number not in folds]
    fit_folds(plan, counted, missing, keep, reporter.epoch, clusters=clusters)
    reporter.update(stage="Weighing the evidence", fraction=0.99, seconds_left=None)
    run = Run(plan.dataset, config, tuple(folds[n] for n in range(total)), plan.groups, stored)
    summary = Summary(
        metrics=run.metrics, weights=run.importance["lambda"].to_dict(), finding=run.finding
    )
    reporter.end(state="done", stage="Done", fraction=1.0, summary=summary)
    return run
