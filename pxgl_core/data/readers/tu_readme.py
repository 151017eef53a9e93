"""The names of labels and attributes that a TU set's README gives."""

import re
from collections import defaultdict
from dataclasses import dataclass

HEADING = re.compile(
    r"(node|edge|class|graph) labels(:| were converted to integer values using this map:)", re.I
)
COMPONENT = re.compile(r"Component ([0-9]{1,3}):")
ENTRY = re.compile(r"([+-]?[0-9]+)\s+(\S.*)")
ATTRIBUTES = re.compile(r"^Node attributes:\s*\[(.*)\]", re.M)
VALENCES = re.compile(r"^Edge labels:\s*\[valence\]", re.M)
BONDS = {"1": "single", "2": "double", "3": "triple"}


@dataclass(frozen=True)
class Legend:
    names: dict[tuple[str, int], dict[str, str]]  # by "node", "edge" or "graph", and column
    attribute_names: tuple[str, ...]

    def name(self, kind: str, line: str) -> str:
        """The name for one line of a label file. Several columns join as "first/second"."""
        codes = [code.strip() for code in line.split(",")]
        return "/".join(
            self.names.get((kind, column), {}).get(code, code) for column, code in enumerate(codes)
        )


def read_legend(readme: str) -> Legend:
    """Read lists of "0  C" under "Node labels:", or under a sentence and "Component 0:"."""
    names: dict[tuple[str, int], dict[str, str]] = defaultdict(dict)
    kind, column = None, 0
    for line in filter(None, map(str.strip, readme.splitlines())):
        if heading := HEADING.fullmatch(line):
            kind, column = heading[1].lower().replace("class", "graph"), 0
        elif component := COMPONENT.fullmatch(line):
            column = int(component[1])
        elif kind and (entry := ENTRY.fullmatch(line)):
            names[kind, column][entry[1]] = entry[2]
        else:
            kind = None
    if VALENCES.search(readme):
        names["edge", 0] = {code: BONDS.get(name, name) for code, name in names["edge", 0].items()}
    listed = ATTRIBUTES.search(readme)
    return Legend(names, tuple(map(str.strip, listed[1].split(","))) if listed else ())
