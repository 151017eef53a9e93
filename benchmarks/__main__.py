"""`python -m benchmarks [PART...]`: PXGL and its peers, one after the other on the same cores."""

import platform
import sys
from importlib import import_module
from typing import Annotated

import typer

from benchmarks.measure import EPOCHS, Comparison, Options
from pxgl_core.cli.output import print_json
from pxgl_core.cores import usable_cores
from pxgl_core.errors import InputError

USUAL = ("PROTEINS", "NCI1")
PLANTED = tuple(f"planted-{pattern}" for pattern in ("cycle", "clique", "wheel", "star"))
PARTS = {  # each is a function of that name: its module, and its datasets
    "census": ("training", USUAL),
    "plain": ("training", USUAL),
    "gin": ("training", USUAL),
    "graphlet": ("kernels", USUAL),
    "subtree": ("kernels", USUAL),
    "reading": ("reading", ("NCI1", "COLLAB")),
    "scaling": ("scaling", ("NCI1",)),
    "explain": ("explainers", PLANTED),
}


def main(
    parts: Annotated[list[str] | None, typer.Argument(help=f"Of {', '.join(PARTS)}.")] = None,
    datasets: Annotated[str, typer.Option(help="These instead of each part's own.")] = "",
    sample: Annotated[
        int | None, typer.Option(min=1, help="Time slow peers on this many graphs, and scale up.")
    ] = None,
    epochs: Annotated[
        int, typer.Option(min=1, max=EPOCHS, help="Time this many of a peer's, and scale up.")
    ] = EPOCHS,
    fits: Annotated[int, typer.Option(min=1, help="80/10/10 splits to average over.")] = 1,
    graphs: Annotated[int | None, typer.Option(min=30, help="Shrink the data, to try out.")] = None,
    json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Print a Markdown table, row by row. The census is cold and compiled code is warm."""
    if unknown := [part for part in parts or () if part not in PARTS]:
        raise typer.BadParameter(
            f"There is no part {unknown[0]!r}. Choose from {', '.join(PARTS)}."
        )
    import_module("benchmarks.ours").warm_up()
    options, rows, skipped = Options(graphs, sample, epochs, fits), [], []
    machine = f"{usable_cores()} cores, {platform.platform()}, Python {platform.python_version()}"
    stream = sys.stderr if json else sys.stdout
    shrunk = f" The data is cut to {graphs} graphs, except for reading." if graphs else ""
    print(f"{machine}. Times are in seconds.{shrunk}\n", file=stream)
    print(
        "| Work | Data | Against | PXGL | Peer | Ratio | Notes |\n" + "|---" * 7 + "|", file=stream
    )
    for part in parts or PARTS:
        module, usual = PARTS[part]
        measure = getattr(import_module(f"benchmarks.{module}"), part)
        for name in datasets.split(",") if datasets else usual:
            try:
                for comparison in measure(name, options):
                    rows.append(comparison.row())
                    print(_line(comparison), file=stream, flush=True)
            except InputError as error:
                skipped.append(f"{part} on {name} was not measured. {error}")
    if json:
        print_json({"machine": machine, "options": vars(options), "rows": rows, "skipped": skipped})
    if skipped:
        print("", *skipped, sep="\n", file=sys.stderr)
        raise typer.Exit(1)


def _line(found: Comparison) -> str:
    mark = "≈" * bool(found.scaled)
    notes = [f"Peer scaled up from {found.scaled}."] * bool(found.scaled) + [found.note]
    peer, ratio = _rounded(found.theirs), _rounded(found.theirs / found.ours)
    cells = (*found[:3], _rounded(found.ours), mark + peer, f"{mark}{ratio}×", " ".join(notes))
    return f"| {' | '.join(cell.strip() for cell in cells)} |"


def _rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


if __name__ == "__main__":
    typer.run(main)
