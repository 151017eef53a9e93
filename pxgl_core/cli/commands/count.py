from typing import Annotated

import typer

from pxgl_core.cli import options
from pxgl_core.cli.output import print_json, print_table, progress_bar


def command(
    data: options.Data,
    patterns: options.Patterns = None,
    own: options.OwnPatterns = None,
    smarts: options.Smarts = None,
    exact: Annotated[bool, typer.Option("--exact", help="Never estimate; may be slow.")] = False,
    target: options.Target = None,
    threshold: options.Threshold = None,
    read: options.Read = None,
    json: options.Json = False,
) -> None:
    """Count each pattern in each graph."""
    import pandas as pd

    from pxgl_core.patterns.families import SEVEN
    from pxgl_core.runs.api import count

    chosen = options.chosen_patterns(patterns, SEVEN, own, smarts)
    with progress_bar() as progress:
        reading = options.reading(target, threshold, read)
        counts = count(data, chosen, exact=exact, progress=progress, **reading)
    estimated = counts.attrs["estimated"]
    if json:
        print_json({"counts": counts.to_dict("list"), "estimated": estimated})
        return
    summary = {
        "occurrences": counts.astype(float).sum().map("{:,.0f}".format),
        "graphs with one": (counts > 0).sum(),
        "graphs estimated": pd.Series(estimated).map(len),
    }
    print(f"{len(counts):,} graphs. Add --json for each graph's counts.")
    print_table(pd.DataFrame(summary).reset_index(names="pattern"))
