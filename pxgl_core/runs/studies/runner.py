"""Run a study, here or in a worker process. Each finished cell is kept, so it can resume."""

from collections.abc import Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, ValidationError

from pxgl_core.cores import usable_cores
from pxgl_core.errors import InputError
from pxgl_core.folders import home, write_output
from pxgl_core.progress import Progress, silent
from pxgl_core.runs.claims import JobStatus
from pxgl_core.runs.jobs import Job
from pxgl_core.runs.store import slug
from pxgl_core.runs.studies.cells import Cell, CellResult, compute_cell, make_cells
from pxgl_core.runs.studies.definition import read_study
from pxgl_core.runs.studies.executors import on_one_core, open_executor
from pxgl_core.runs.studies.tables import Outcome, Results

POLL_SECONDS = 0.5


class Request(BaseModel):
    """What to run, and where. All paths are absolute, since a worker starts elsewhere."""

    source: Path
    folder: Path
    datasets: list[str] = []
    only: list[str] = []
    splits: Path | None = None
    jobs: int = 1
    scheduler: str | None = None
    fresh: bool = False


class StudySoFar(NamedTuple):
    status: JobStatus
    results: Results | None  # of the cells that have finished


def make_request(
    source: str | Path,
    folder: str | Path | None = None,
    *,
    datasets: Iterable[str] = (),
    only: Iterable[str] = (),
    splits: str | Path | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    fresh: bool = False,
) -> Request:
    """Check a study file or a shipped study's name, and make its folder.

    That is `PXGL_HOME/studies/NAME` by default. With `fresh`, kept cells are computed again.
    """
    study = read_study(source)
    listed = {data.title.lower() for data in study.contents.datasets}
    names = [
        str(Path(name).resolve()) if name.lower() not in listed and Path(name).exists() else name
        for name in datasets
    ]
    only = list(only)
    study.part(names, only)
    if jobs is not None and jobs < 1:
        raise InputError(f"A study needs at least one job, not {jobs}.")
    folder = Path(folder or home("studies") / slug(study.name)).resolve()
    try:
        (folder / "cells").mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder} cannot be made: {error.strerror}. Choose another.") from None
    return Request(
        source=study.path,
        folder=folder,
        datasets=names,
        only=only,
        splits=Path(splits).resolve() if splits else None,
        jobs=jobs or usable_cores(),
        scheduler=scheduler,
        fresh=fresh,
    )


def start_study(request: Request) -> None:
    """Run, or resume, in a process that outlives this one. Ask `poll_study` how it goes."""
    Job(request.folder, "study").start("study", request.model_dump_json())


def poll_study(folder: Path) -> StudySoFar:
    """Never waits."""
    status, results = Job(folder, "study").status(), None
    with suppress(OSError, ValidationError):
        results = Results.model_validate_json((folder / "results.json").read_bytes())
    return StudySoFar(status, results)


def cancel_study(folder: Path) -> None:
    Job(folder, "study").cancel()


def run_study(request: Request, progress: Progress = silent) -> Results:
    """The tables in the folder are rewritten after each cell. A failed cell is tried next time."""
    with Job(request.folder, "study").running(progress) as report:
        study, cells = read_study(request.source).part(request.datasets, request.only), []
        for data in study.contents.datasets:
            report(f"Reading {data.title}", 0)
            cells += [(cell.key, cell) for cell in make_cells(study, data, request.splits)]
        outcomes = [_outcome(request, key, cell) for key, cell in cells]
        results = Results(
            name=study.name, description=study.contents.description, outcomes=outcomes
        )
        results.write(request.folder)
        pending = {
            key: cell for (key, cell), o in zip(cells, outcomes, strict=True) if not o.result
        }
        if not pending:
            return results
        with closing(_compute(request, pending, report)) as finished:
            for key, result, error in finished:
                if result:
                    write_output(_cell_path(request, key), result.model_dump_json().encode())
                for (own, _), outcome in zip(cells, results.outcomes, strict=True):
                    if own == key:
                        outcome.result, outcome.error = result, error
                results.write(request.folder)
        return results


def _compute(
    request: Request, cells: dict[str, Cell], progress: Progress
) -> Generator[tuple[str, CellResult | None, str], None, None]:
    """Each cell's key with its result or its error, as they finish."""
    waiting, running = list(cells), dict[Future[CellResult], str]()
    with open_executor(request.jobs, request.scheduler) as (executor, room):
        while waiting or running:
            # Few cells are submitted at a time, since each carries its dataset.
            for _ in range(min(room() - len(running), len(waiting))):
                cell = cells[key := waiting.pop(0)]
                running[executor.submit(on_one_core, compute_cell, cell.plan, cell.baseline)] = key
            done = len(cells) - len(waiting) - len(running)
            oldest = cells[next(iter(running.values()))]
            stage = f"{done} of {len(cells)} cells done; {oldest.configuration} on {oldest.dataset}"
            progress(stage, done / len(cells))
            for future in wait(running, POLL_SECONDS, FIRST_COMPLETED).done:
                try:
                    result, reason = future.result(), ""
                except InputError as error:
                    result, reason = None, str(error)
                except Exception as error:
                    result, reason = None, f"{type(error).__name__}: {error}"
                yield running.pop(future), result, reason


def _outcome(request: Request, key: str, cell: Cell) -> Outcome:
    """With the kept result, if there is a sound one."""
    path, result = _cell_path(request, key), None
    if request.fresh:
        path.unlink(missing_ok=True)
    with suppress(OSError, ValidationError):
        result = CellResult.model_validate_json(path.read_bytes())
    seed = cell.plan.config.seed
    return Outcome(dataset=cell.dataset, configuration=cell.configuration, seed=seed, result=result)


def _cell_path(request: Request, key: str) -> Path:
    return request.folder / "cells" / f"{key}.json"
