"""A file with one edge of one graph on each line, and perhaps a weight or a dictionary after it."""

import ast
import csv
import re
from itertools import takewhile
from typing import NamedTuple

import networkx as nx

from pxgl_core.data import columns
from pxgl_core.data.columns import plain
from pxgl_core.data.files import File
from pxgl_core.data.labels import identifiers
from pxgl_core.data.numbers import is_number
from pxgl_core.data.readers.rows import QUOTED, RULE, WORD
from pxgl_core.data.readers.table import TITLE_ROWS
from pxgl_core.errors import InputError

COMMENT = re.compile(r"^\s*([#%]|sep=).*|\s#\s.*")
SPACED_WITH_DECIMAL_COMMA = re.compile(r"([^\s,;]+ +){2}-?\d+,\d+")
# A bar with a space elsewhere on the line belongs to a name, as in "sp|P04637 sp|Q00987".
BARRED = re.compile(r"[^\s|]+( ?\| ?[^\s|]+)+|\|.*\|")
TWO_NUMBERS = re.compile(r"\d+( +|,)[\d.]+")  # what mixed separators leave in one cell


class Line(NamedTuple):
    number: int
    text: str
    cells: list[str]  # at least two, of which the second is empty for a node alone
    values: str  # a dictionary as networkx writes it, or nothing


def read_edge_list(file: File) -> list[nx.Graph]:
    texts = enumerate(file.text().splitlines(), 1)
    every = (_split(number, text) for number, text in texts if not RULE.fullmatch(text.strip()))
    names, lines = _below_header(file.place, [line for line in every if any(line.cells)])
    sources, targets = (identifiers([line.cells[end] for line in lines]) for end in (0, 1))
    graph, seen = nx.MultiGraph(), set()
    for line, source, target in zip(lines, sources, targets, strict=True):
        too_long = sum(map(bool, line.cells)) > max(4, 2 + len(names))
        bare = (end for end in (source, target) if f'"{end}"' not in line.text)
        if not source or too_long or any(map(TWO_NUMBERS.fullmatch, bare)):
            raise InputError(
                f"{file.place}, line {line.number}: {line.text[:60]!r} is not an edge. "
                "Give two nodes on each line and a weight at most, with one kind of separator."
            )
        if not target:
            graph.add_node(source)
        elif source == target or (target, source) not in seen:  # the way back is no new edge
            seen.add((source, target))
            named = zip(names, line.cells[2:], strict=False)
            values = dict(ast.literal_eval(line.values) if line.values else named)
            graph.add_edges_from([(source, target, values)])
    return [graph]


def _split(number: int, text: str) -> Line:
    """Each line has its own separator, since these files are often typed or pasted together."""
    ends, brace, values = COMMENT.sub("", text).strip().partition("{")
    ends = ends.rstrip(" \t,;")
    bare = QUOTED.sub("_", ends)
    marks = [mark for mark in "\t;," if mark in bare] or (["|"] if BARRED.fullmatch(bare) else [])
    if marks and not SPACED_WITH_DECIMAL_COMMA.fullmatch(bare):
        aligned = re.sub(r"[,;]?\s*\t\s*", "\t", ends.strip("|") if marks == ["|"] else ends)
        cells = next(csv.reader([aligned], delimiter=marks[0], skipinitialspace=True))
    else:
        cells = WORD.findall(ends)
    cells = [cell.strip().strip('"') for cell in cells]
    return Line(number, text, cells + [""] * (2 - len(cells)), brace + values)


def _below_header(place: str, lines: list[Line]) -> tuple[list[str], list[Line]]:
    """The names of the columns after the ends, and the lines without titles and headers."""
    for position, header in enumerate(lines[:TITLE_ROWS]):
        ends = header.cells[:2]
        if tuple(map(plain, ends)) not in columns.END_PAIRS:
            continue
        # Further down, "i j" or "source target" may as well be an edge.
        nodes = {cell for line in lines if line.cells != header.cells for cell in line.cells[:2]}
        if position == 0 or (len(ends[0]) > 1 and nodes.isdisjoint(ends)):
            below = [line for line in lines[position:] if line.cells != header.cells]
            return header.cells[2:], below
    # Words above nodes that are all numbers are a title or a header of unusual names.
    words = len(list(takewhile(lambda line: not is_number(line.cells[0]), lines)))
    numbered = lines[words:]
    if 0 < words < len(numbered) and all(_joins_numbers(line) for line in numbered):
        last = lines[words - 1]
        if not is_number(last.cells[1]):
            return ["weight"], numbered
        if all(line.cells[0] != last.cells[0] for line in lines[: words - 1]):
            raise InputError(
                f"{place}, line {last.number}: {last.text[:60]!r} could be a title or an edge. "
                "Start a title with '#', or put the header 'source target' above the edges."
            )
    return ["weight"], lines


def _joins_numbers(line: Line) -> bool:
    return all(map(is_number, filter(None, line.cells[:2])))
