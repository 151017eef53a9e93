"""The TU datasets that can be asked for by name, and which of them are on this computer."""

import os
import tomllib
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from pxgl_core.folders import home

if TYPE_CHECKING:
    import pandas as pd


class Entry(NamedTuple):
    name: str
    field: str
    graphs: int
    classes: int
    mean_nodes: float
    mean_edges: float
    task: str


@cache
def entries() -> dict[str, Entry]:
    """The catalogue by lower-case name."""
    fields = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    found = {}
    for field, sets in fields.items():
        for name, (graphs, classes, nodes, edges, *other) in sets.items():
            task = other[0] if other else "classification" if classes else "regression"
            found[name.lower()] = Entry(name, field, graphs, classes, nodes, edges, task)
    return found


def local_sets() -> dict[str, Path]:
    """Zips and TU folders by lower-case name: those in `PXGL_DATA` first, then downloads."""
    listed = filter(None, os.environ.get("PXGL_DATA", "").split(os.pathsep))
    found: dict[str, Path] = {}
    for folder in (*(Path(folder).expanduser() for folder in listed), home("datasets")):
        for path in sorted(folder.glob("[!.]*.zip")):
            found.setdefault(path.stem.lower(), path)
        for path in sorted(folder.glob("*/*_graph_indicator.txt")):
            found.setdefault(path.parent.name.lower(), path.parent)
    return found


def catalogue() -> "pd.DataFrame":
    """One row per set, with the fields of `Entry` and `on_disk`. Regression sets have 0 classes."""
    import pandas as pd

    table = pd.DataFrame(entries().values())
    return table.assign(on_disk=table["name"].str.lower().isin(local_sets()))


def search(query: str) -> "pd.DataFrame":
    """The rows whose name, field or task holds every word of the query."""
    table = catalogue()
    text = (table["name"] + " " + table["field"] + " " + table["task"]).str.lower()
    return table[[all(word in row for word in query.lower().split()) for row in text]]
