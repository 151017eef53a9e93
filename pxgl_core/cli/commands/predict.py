import sys
from pathlib import Path
from typing import Annotated

import typer

from pxgl_core.cli.options import Json, Read, RunName, Target, Threshold, check_output, reading
from pxgl_core.cli.output import print_json, print_table, progress_bar, records
from pxgl_core.errors import InputError

MOST_SHOWN = 20


def command(
    run: RunName,
    data: Annotated[str | None, typer.Argument(help="A dataset's name, or a path.")] = None,
    smiles: Annotated[list[str] | None, typer.Option(help="A molecule, in place of DATA.")] = None,
    output: Annotated[Path | None, typer.Option("-o", "--output", help="Write a CSV.")] = None,
    target: Target = None,
    threshold: Threshold = None,
    read: Read = None,
    json: Json = False,
) -> None:
    """Score new graphs with the mean of a run's models."""
    from pxgl_core.folders import write_output
    from pxgl_core.runs.run import open_run
    from pxgl_core.spreadsheet import to_csv

    if (data is None) == (not smiles):
        raise InputError("Give either DATA or --smiles.")
    check_output(output, run, data)
    with progress_bar() as progress:
        progress("Scoring", 0)
        predictions = open_run(run).predict(smiles or data, **reading(target, threshold, read))
    table = predictions.table
    skipped = [note for note in predictions.counted.dataset.notes if note.kind == "skipped"]
    if output:
        write_output(output, to_csv(table))
    if predictions.trained.config.shuffle_labels:
        print("This run's classes were shuffled, so its predictions are noise.", file=sys.stderr)
    for note in skipped[:MOST_SHOWN]:
        print(f"Skipped {note.place}: {note.reason}", file=sys.stderr)
    if json:
        details = {"graphs": records(table), "skipped": list(map(vars, skipped))}
        print_json({"predictions": predictions.labels} | details)
        return
    table["probability"] = predictions.probabilities.max(axis=1)
    print_table(table[["name", "prediction", "probability", "unfamiliar", "nearest"]][:MOST_SHOWN])
    where = f"Written to {output}." if output else "Add -o FILE for all of them."
    print(f"{len(table):,} graphs scored, {len(skipped):,} skipped. {where}")
