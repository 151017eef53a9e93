"""A run's baselines and its stability estimate: slow, made on request, and kept with the run."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import pandas as pd
from pydantic import TypeAdapter, ValidationError

from pxgl_core.explain.stability import RETRAININGS, Stability, estimate_stability, why_no_stability
from pxgl_core.folders import atomic_write
from pxgl_core.progress import Progress, silent
from pxgl_core.runs.claims import JobStatus
from pxgl_core.runs.jobs import Job
from pxgl_core.training.baselines import Baseline, baseline_names, baseline_table, score_baseline
from pxgl_core.training.plan import Plan

if TYPE_CHECKING:
    from pxgl_core.runs.run import Run

Result = TypeVar("Result", Baseline, Stability)
Names = str | Iterable[str] | None


class BaselinesSoFar(NamedTuple):
    status: JobStatus
    table: pd.DataFrame  # the run itself, then the baselines that are ready; see `baseline_table`
    missing: list[str]


class StabilitySoFar(NamedTuple):
    status: JobStatus
    result: Stability | None


def poll_baselines(run: "Run", only: Names = None, *, start: bool = False) -> BaselinesSoFar:
    """What is ready, without waiting. With `start`, a worker takes on the rest."""
    job, names = Job(run.stored.folder, "baselines"), baseline_names(run.config, only)
    status = job.status()  # read first, so that "done" never comes with results missing
    ready = {name: _read(_baseline_path(run, name), Baseline) for name in names}
    missing = [name for name, result in ready.items() if result is None]
    if start and missing:
        job.start("baselines", run.id, *missing)
        status = job.status()
    return BaselinesSoFar(status, baseline_table(run, filter(None, ready.values())), missing)


def poll_stability(run: "Run", *, start: bool = False) -> StabilitySoFar:
    """The estimate if it is ready, without waiting. With `start`, a worker makes it."""
    if reason := why_no_stability(run.config):
        return StabilitySoFar(JobStatus(state="failed", error=reason), None)
    job = Job(run.stored.folder, "stability")
    status, result = job.status(), _read(_stability_path(run, RETRAININGS), Stability)
    if start and result is None:
        job.start("stability", run.id)
        status = job.status()
    return StabilitySoFar(status, result)


def cancel_extra(run: "Run", name: str) -> None:
    """Stop the worker on "baselines" or "stability". Finished baselines are kept."""
    Job(run.stored.folder, name).cancel()


def compute_baselines(run: "Run", only: Names = None, progress: Progress = silent) -> pd.DataFrame:
    names, results = baseline_names(run.config, only), list[Baseline]()
    plan = Plan(run.dataset, run.config, tuple(fold.split for fold in run.folds), run.groups)
    with Job(run.stored.folder, "baselines").running(progress) as report:

        def overall(stage: str, fraction: float) -> None:
            report(stage, (len(results) + fraction) / len(names))

        for name in names:
            path = _baseline_path(run, name)
            results.append(
                _read(path, Baseline)
                or _keep(path, score_baseline(name, plan, overall, clusters=len(run.outcomes)))
            )
    return baseline_table(run, results)


def compute_stability(
    run: "Run", retrainings: int = RETRAININGS, progress: Progress = silent
) -> Stability:
    path = _stability_path(run, retrainings)
    with Job(run.stored.folder, "stability").running(progress) as report:
        return _read(path, Stability) or _keep(path, estimate_stability(run, retrainings, report))


def _baseline_path(run: "Run", name: str) -> Path:
    """A run that is still training has fewer folds, and a user's pattern may have any name."""
    digest = hashlib.sha256(name.encode()).hexdigest()[:12]
    return run.stored.folder / f"cache-baseline-{len(run.folds)}-{digest}.json"


def _stability_path(run: "Run", retrainings: int) -> Path:
    return run.stored.folder / f"cache-stability-{retrainings}.json"


def _read(path: Path, kind: type[Result]) -> Result | None:
    with suppress(OSError, ValidationError):
        return TypeAdapter(kind).validate_json(path.read_bytes())
    return None


def _keep(path: Path, result: Result) -> Result:
    with atomic_write(path) as scratch:
        scratch.write_bytes(TypeAdapter(type(result)).dump_json(result))
    return result
