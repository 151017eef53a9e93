from typing import Annotated

import typer

from pxgl_core.cli.options import Json
from pxgl_core.cli.output import print_json, progress_bar


def command(
    data: Annotated[
        list[str] | None, typer.Argument(help="Datasets to fetch, count and train on as well.")
    ] = None,
    share: Annotated[bool, typer.Option("--share", help="Let visitors see these runs.")] = False,
    umap: Annotated[bool, typer.Option(help="Compute UMAP plots too.")] = True,
    json: Json = False,
) -> None:
    """Get this machine ready for a lecture, so that nothing waits or needs a network."""
    from pxgl_core.runs import sharing
    from pxgl_core.runs.lecture import prepare

    with progress_bar() as progress:
        runs = prepare(data or [], umap=umap, progress=progress)
    for stored in runs if share else ():
        sharing.share(stored)
    if json:
        print_json({"runs": [stored.id for stored in runs]})
    else:
        print("Ready:", *(f"  {stored.record().name} ({stored.id})" for stored in runs), sep="\n")
