from pathlib import Path
from typing import Annotated

import typer

from pxgl_core.cli.options import Json
from pxgl_core.cli.output import print_json, print_table, progress_bar, records


def command(
    file: Annotated[
        str, typer.Argument(help="A TOML file, or a shipped study such as paper-supervised.")
    ],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="The folder for tables and finished cells."),
    ] = None,
    jobs: Annotated[
        int | None, typer.Option(help="Cells at once: one per core by default.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster instead.")
    ] = None,
    splits: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Use the splits in FOLDER/DATASET.json.")
    ] = None,
    datasets: Annotated[str, typer.Option(help="Only these datasets, such as MUTAG,NCI1.")] = "",
    only: Annotated[str, typer.Option(help="Only these configurations, such as gnn,egk.")] = "",
    fresh: Annotated[bool, typer.Option("--fresh", help="Compute finished cells again.")] = False,
    json: Json = False,
) -> None:
    """Run datasets × configurations × seeds, and write the tables. Run it again to resume."""
    from pxgl_core.runs.studies.runner import make_request, run_study

    request = make_request(
        file,
        output,
        datasets=_names(datasets),
        only=_names(only),
        splits=splits,
        jobs=jobs,
        scheduler=scheduler,
        fresh=fresh,
    )
    with progress_bar() as progress:
        results = run_study(request, progress)
    if json:
        tables = {name: records(table) for name, table in results.tables().items()}
        print_json({"study": results.name, "folder": str(request.folder)} | tables)
    else:
        for metric in results.metrics["metric"].unique()[:1]:
            print(f"{metric.capitalize()}: mean ± standard deviation (standard error)")
            print_table(results.overview(metric))
        for row in results.problems.itertuples():
            print(
                f"{row.configuration} on {row.dataset}, seed {row.seed}: {row.state}. {row.reason}"
            )
        print(f"All tables are in {request.folder}")
    if results.failed:
        raise typer.Exit(1)


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]
