from typing import Annotated

import typer

from pxgl_core.cli.options import Json, RunName
from pxgl_core.cli.output import print_json, print_table, progress_bar, records


def command(
    run: RunName,
    only: Annotated[
        str | None,
        typer.Option(
            help="Some of majority, size, histogram, wl, forest, uniform, single, gin and sage."
        ),
    ] = None,
    json: Json = False,
) -> None:
    """Score other models on a run's own splits."""
    from pxgl_core.runs.run import open_run

    with progress_bar() as progress:
        opened = open_run(run)
        table = opened.baselines(only, progress)
    if json:
        rows = dict(zip(table.index, records(table), strict=True))
        print_json({"run": opened.id, "model": rows.pop("run"), "baselines": rows})
        return
    scored, skipped = table[table["note"] == ""], table[table["note"] != ""]
    wanted = [
        "title",
        "accuracy",
        "accuracy_std",
        "balanced_accuracy",
        "auroc",
        "nmi",
        "silhouette",
    ]
    shown = scored[[name for name in wanted if name in scored]]
    print_table(shown.rename(columns={"title": "model", "accuracy_std": "±"}))
    for title, note in zip(skipped["title"], skipped["note"], strict=True):
        print(f"{title} is left out. {note}")
