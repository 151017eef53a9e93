"""Results go to standard output, and progress to standard error."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rich import box
from rich.console import Console
from rich.progress import BarColumn, TaskProgressColumn, TextColumn, TimeElapsedColumn
from rich.progress import Progress as Bars
from rich.table import Table
from rich.text import Text

from pxgl_core.progress import Progress

if TYPE_CHECKING:
    import pandas as pd


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on a terminal; elsewhere a line for each stage."""
    console, stages = Console(stderr=True), set()
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn())
    hidden = not console.is_terminal
    with Bars(
        *columns, TimeElapsedColumn(), console=console, transient=True, disable=hidden
    ) as bars:
        task = bars.add_task("Starting", total=1.001)

        def report(stage: str, fraction: float) -> None:
            bars.update(task, description=stage, completed=fraction)
            if hidden and stage not in stages:
                stages.add(stage)
                console.out(stage, highlight=False)

        yield report


def print_json(content: dict[str, Any]) -> None:
    print(json.dumps(content, default=lambda value: value.tolist()))


def print_written(path: Path, as_json: bool) -> None:
    if as_json:
        print_json({"file": str(path)})
    else:
        print(f"Written to {path}")


def records(table: "pd.DataFrame") -> list[dict[str, Any]]:
    """A table's rows for JSON, with null where a number is missing."""
    return json.loads(table.to_json(orient="records", double_precision=15))


def print_table(table: "pd.DataFrame") -> None:
    """Cells are shown as text, never read as markup."""
    shown = Table(box=box.SIMPLE_HEAD)
    for name in table.columns:
        numeric = table[name].dtype.kind in "iuf"
        shown.add_column(Text(str(name)), justify="right" if numeric else "left", overflow="fold")
    for row in table.itertuples(index=False):
        shown.add_row(*(Text(f"{x:.3f}" if isinstance(x, float) else str(x)) for x in row))
    Console().print(shown)
