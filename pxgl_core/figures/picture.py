"""A drawing of a graph as plain values, for a pyvis board or for the report."""

from dataclasses import dataclass
from typing import NamedTuple

from pxgl_core.figures.colours import FAINT, GREY


class Node(NamedTuple):
    number: int  # in its graph
    x: float
    y: float
    colour: str = FAINT
    label: str = ""
    title: str = ""  # on hover
    outline: str = ""
    faded: bool = False


class Edge(NamedTuple):
    a: int
    b: int
    colour: str = GREY
    width: float = 1.0
    strokes: int = 1  # 2 for a double bond
    dashed: bool = False


@dataclass(frozen=True)
class Picture:
    nodes: tuple[Node, ...] = ()
    edges: tuple[Edge, ...] = ()
    image: str = ""  # a data URI, shown in place of nodes and edges
    caption: str = ""
    note: str = ""
    remark: str = ""  # what the drawing leaves out
    icon: str = ""  # a data URI, shown before the caption
    colour: str = ""  # of a dot before the note
    value: str | None = None  # what a click on it reports
    chosen: bool = False
