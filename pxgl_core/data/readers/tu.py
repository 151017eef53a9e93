"""The TUDataset layout: NAME_A.txt, NAME_graph_indicator.txt and optional files beside them."""

import re
from collections.abc import Sequence
from functools import partial

import numpy as np

from pxgl_core.data import limits
from pxgl_core.data.build import Labels, build_dataset
from pxgl_core.data.columns import quoted
from pxgl_core.data.dataset import Note
from pxgl_core.data.files import File
from pxgl_core.data.labels import encode
from pxgl_core.data.numbers import holds_fractions, is_number
from pxgl_core.data.options import ImportOptions
from pxgl_core.data.readers.tu_matrix import read_matrix, refuse_rows
from pxgl_core.data.readers.tu_readme import Legend, read_legend
from pxgl_core.data.source import Reading, Source
from pxgl_core.errors import InputError
from pxgl_core.progress import Progress

PARTS = "A|graph_indicator|(?:graph|node|edge)_(?:labels|attributes)"
PART = re.compile(rf"(.*)_({PARTS})\.txt", re.I)


def is_tu(files: Sequence[File]) -> bool:
    parts = {match[2].lower() for file in files if (match := PART.fullmatch(file.place))}
    return "graph_indicator" in parts or ("a" in parts and len(parts) > 1)


def open_tu(place: str, files: Sequence[File], options: ImportOptions) -> Source:
    name, parts = _parts(place, files)
    readmes = [file.text() for file in files if "readme" in file.stem.lower()]
    legend = read_legend("\n".join(readmes))
    properties = {}
    if file := parts.get("graph_labels"):
        properties["graph_labels"] = [legend.name("graph", line) for line in _lines(file)]
    if file := parts.get("graph_attributes"):
        numbers = read_matrix(file, np.float64, limits.NODES).T.tolist()
        for column, values in enumerate(numbers):
            title = "graph_attributes" if len(numbers) == 1 else f"graph_attributes_{column}"
            properties[title] = [repr(value) for value in values]
    records = {len(values) for values in properties.values()}
    if len(records) > 1:
        raise InputError(
            f"{place}: {name}_graph_labels.txt and {name}_graph_attributes.txt differ in length. "
            "Each needs one line per graph."
        )
    return Source(
        place,
        "TU dataset",
        partial(_read, name, parts, legend, max(records, default=None)),
        options,
        properties,
        place_of=lambda record: f"{place}, graph id {record + 1}",
        classes=None if holds_fractions(properties.get("graph_labels", ())) else "graph_labels",
        preview=properties,
    )


def _parts(place: str, files: Sequence[File]) -> tuple[str, dict[str, File]]:
    """The set's name, and its files by the ending of theirs."""
    sets: dict[str, dict[str, File]] = {}
    for file in files:
        if match := PART.fullmatch(file.place):
            sets.setdefault(match[1], {})[match[2].lower()] = file
    if len(sets) > 1:
        raise InputError(f"{place} holds several TU sets: {quoted(sets)}. Give one at a time.")
    ((prefix, parts),) = sets.items()
    name = prefix.rpartition("/")[2]
    for part in ("A", "graph_indicator"):
        if part.lower() not in parts:
            raise InputError(
                f"{place} lacks {name}_{part}.txt. Give a zip or folder with all files of the set."
            )
    return name, parts


def _read(
    name: str, parts: dict[str, File], legend: Legend, records: int | None, progress: Progress
) -> Reading:
    progress("Reading graphs", 0.0)
    owners = _owners(parts["graph_indicator"], records)
    edges = _edges(parts["a"], owners)
    progress("Reading graphs", 0.5)
    node_labels = _labels(parts.get("node_labels"), legend, "node", len(owners))
    edge_labels = _labels(parts.get("edge_labels"), legend, "edge", len(edges))
    attributes = _attributes(parts.get("node_attributes"), len(owners))
    if (np.diff(owners) < 0).any():
        order = np.argsort(owners, kind="stable")
        edges, attributes = np.argsort(order)[edges], attributes[order]
        node_labels = node_labels and Labels(node_labels.codes[order], node_labels.names)
    sizes = np.bincount(owners, minlength=records or 0)
    place = parts["graph_indicator"].place
    limits.check_size(place, sizes, len(edges))
    kept = np.flatnonzero(sizes)
    # Without labels, a gap in the ids is only a way of numbering.
    empty = np.flatnonzero(sizes == 0).tolist() if records else []
    notes = [Note("skipped", f"{place}, graph id {i + 1}", "It has no nodes.") for i in empty]
    if empty and not sizes[-1]:
        _refuse_header(parts.get("graph_labels") or parts["graph_attributes"], len(empty))
    if loops := np.count_nonzero(edges[:, 0] == edges[:, 1]):
        notes.append(Note("changed", parts["a"].place, f"Self loops were dropped: {loops:,}."))
    if file := parts.get("edge_attributes"):
        notes.append(Note("info", file.place, "Edge attributes are not used."))
    named = len(legend.attribute_names) == attributes.shape[1]
    dataset = build_dataset(
        name,
        sizes[kept],
        edges,
        node_labels=node_labels,
        edge_labels=edge_labels,
        attributes=attributes,
        attribute_names=legend.attribute_names if named else (),
        notes=notes,
    )
    return dataset, kept.tolist()


def _refuse_header(file: File, empty_graphs: int) -> None:
    """A header would move every label to the next graph, and look like an empty last graph."""
    first, *rest = _lines(file)
    # pandas calls a column without a name "0".
    if (first == "0" and empty_graphs == 1) or not (is_number(first) or first in rest):
        raise InputError(
            f"{file.place}, line 1: {first[:60]!r} could be a header, as the last line has no "
            "graph. This file takes no header. Remove it, or else the last line."
        )


def _owners(file: File, records: int | None) -> np.ndarray:
    """The graph of each node, from 0."""
    owners = read_matrix(file, np.int32, limits.NODES, width=1)[:, 0]
    if not len(owners):
        raise InputError(f"{file.place} is empty. It needs one line per node, with its graph's id.")
    refuse_rows(file, owners < 1, "is not a graph id, as they start at 1")
    if records is not None:
        refuse_rows(file, owners > records, f"is past the {records:,} graphs that have a target")
    refuse_rows(file, owners > limits.NODES, "is too large for a graph id")
    return owners - 1


def _edges(file: File, owners: np.ndarray) -> np.ndarray:
    edges = read_matrix(file, np.int32, limits.EDGES, width=2)
    outside = (edges < 1) | (edges > len(owners))
    refuse_rows(file, outside[:, 0] | outside[:, 1], f"has a node id outside 1 to {len(owners)}")
    edges -= 1
    refuse_rows(file, owners[edges[:, 0]] != owners[edges[:, 1]], "joins two different graphs")
    return edges


def _labels(file: File | None, legend: Legend, kind: str, expected: int) -> Labels | None:
    if file is None:
        return None
    lines = _lines(file)
    _check_length(file, len(lines), expected, kind)
    if len({line.count(",") for line in set(lines)}) > 1:
        ragged = np.array([line.count(",") != lines[0].count(",") for line in lines])
        refuse_rows(file, ragged, "has another number of columns than the first line")
    return encode(lines, partial(legend.name, kind))


def _attributes(file: File | None, nodes: int) -> np.ndarray:
    if file is None:
        return np.zeros((nodes, 0))
    attributes = read_matrix(file, np.float32, limits.NODES)
    _check_length(file, len(attributes), nodes, "node")
    refuse_rows(file, ~np.isfinite(attributes).all(axis=1), "has a number that is not finite")
    return attributes


def _lines(file: File) -> list[str]:
    return list(filter(None, map(str.strip, file.text().splitlines())))


def _check_length(file: File, found: int, expected: int, kind: str) -> None:
    if found != expected:
        raise InputError(
            f"{file.place} has {found:,} lines for {expected:,} {kind}s. It needs one per {kind}."
        )
