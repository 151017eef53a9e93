from pathlib import Path
from typing import Annotated

import typer

from pxgl_core.cli.options import Json, RunName, check_output
from pxgl_core.cli.output import print_written, progress_bar


def command(
    run: RunName,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", help="RUN.html by default.")
    ] = None,
    json: Json = False,
) -> None:
    """Write one HTML file that explains a run to a colleague, and opens offline."""
    from pxgl_core.figures.report import report_html
    from pxgl_core.folders import write_output
    from pxgl_core.runs.run import open_run

    check_output(output, run)
    with progress_bar() as progress:
        progress("Writing the report", 0)
        opened = open_run(run)
        path = output or Path(f"{opened.id}.html")
        write_output(path, report_html(opened).encode())
    print_written(path, json)
