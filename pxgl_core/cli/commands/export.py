from pathlib import Path
from typing import Annotated

import typer

from pxgl_core.cli.options import Json, RunName
from pxgl_core.cli.output import print_written


def command(
    run: RunName,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", help="RUN.pxgl by default.")
    ] = None,
    json: Json = False,
) -> None:
    """Write a run, with its graphs, to one file that any PXGL can open."""
    from pxgl_core.runs.exchange import SUFFIX
    from pxgl_core.runs.run import open_run

    opened = open_run(run)
    path = opened.export(output or opened.id + SUFFIX)
    print_written(path, json)
