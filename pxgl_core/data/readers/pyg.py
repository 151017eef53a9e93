"""PyTorch Geometric's `Data`. Its tensors are read as arrays, so torch is never imported here."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pxgl_core.data.build import Labels
from pxgl_core.data.dataset import Note, offsets
from pxgl_core.data.labels import cell_text, encode
from pxgl_core.data.options import ImportOptions
from pxgl_core.data.readers.network import Network, build_network
from pxgl_core.data.source import Columns, Reading, Source, stack_records
from pxgl_core.errors import InputError
from pxgl_core.progress import Progress

# How a tensor became labels, as `Dataset.label_columns` keeps it. Empty if it did not.
FORM = re.compile(r"((one-hot|integer) tensor of width \d+)?")


def open_pyg(name: str, graphs: Sequence[Any], options: ImportOptions) -> Source:
    sizes = [graph.num_nodes or 0 for graph in graphs]
    names = [cell_text(getattr(g, "name", None)) or f"Graph {n}" for n, g in enumerate(graphs)]
    properties = _targets([_array([] if graph.y is None else graph.y) for graph in graphs], sizes)

    def read(progress: Progress) -> Reading:
        edges = [_edges(f"{name}, graph {n}", graph, sizes[n]) for n, graph in enumerate(graphs)]
        x = _joined(name, "x", graphs, sizes)
        edge_attr = _joined(name, "edge_attr", graphs, [len(ends) for ends in edges])
        node_form, edge_form = _forms(x, edge_attr, options)
        featureless = options.label_columns[:1] == ("",) and not options.node_attributes
        if options.label_columns and options.node_attributes and x is not None:
            _check_width(name, "x", x, len(options.node_attributes))
        unused = edge_attr is not None and not edge_form
        ends = np.concatenate([e + start for e, start in zip(edges, offsets(sizes), strict=False)])
        dataset, kept = build_network(
            Network(name, name, names, sizes, ends, {}, {}),
            [Note("info", name, "Edge attributes are not used.")] if unused else [],
            node_labels=_categories(name, "x", x, node_form),
            edge_labels=_categories(name, "edge_attr", edge_attr, edge_form),
            attributes=None if node_form or featureless else x,
        )
        return replace(dataset, label_columns=(node_form, edge_form)), kept

    return Source(name, "graphs", read, options, properties, f"{name}, graph {{}}".format)


def _array(tensor: Any) -> np.ndarray:
    return np.asarray(tensor.detach().cpu().to_dense() if hasattr(tensor, "detach") else tensor)


def _targets(ys: Sequence[np.ndarray], sizes: Sequence[int]) -> Columns:
    """One column "y", or "y 0", "y 1" and so on. A `y` with a row per node is no graph's class."""
    given = [(y, size) for y, size in zip(ys, sizes, strict=True) if y.size]
    if all(y.shape[:1] == (size,) for y, size in given) and any(size > 1 for _, size in given):
        return {}
    return stack_records(
        [{f"y {n}" if y.size > 1 else "y": cell_text(x) for n, x in enumerate(y.flat)} for y in ys]
    )


def _edges(place: str, graph: Any, nodes: int) -> np.ndarray:
    if graph.edge_index is None and ("adj_t" in graph or "adj" in graph):
        raise InputError(f"{place} has its edges in a matrix. Give them as edge_index.")
    ends = _array(np.zeros((2, 0)) if graph.edge_index is None else graph.edge_index)
    if ends.size and (ends.ndim != 2 or len(ends) != 2 or ends.min() < 0 or ends.max() >= nodes):
        raise InputError(f"{place}: edge_index must be [2, edges], with nodes 0 to {nodes - 1}.")
    return ends.reshape(2, -1).T.astype(np.int64)


def _joined(name: str, key: str, graphs: Sequence[Any], rows: Sequence[int]) -> np.ndarray | None:
    """All graphs' features `[rows, width]`, or None where there are none."""
    if all(getattr(graph, key) is None for graph in graphs):
        return None
    parts: list[np.ndarray] = []
    for number, (graph, count) in enumerate(zip(graphs, rows, strict=True)):
        part = _array([] if getattr(graph, key) is None else getattr(graph, key))
        if len(part) != count or (parts and part.size != count * parts[0].shape[1]):
            raise InputError(
                f"{name}, graph {number}: {key} has the shape {part.shape}. "
                f"It needs {count} rows, as wide as in the other graphs."
            )
        if count:
            parts.append(part.reshape(count, part.size // count))
    return np.concatenate(parts) if parts and parts[0].size else None


def _forms(
    x: np.ndarray | None, edge_attr: np.ndarray | None, options: ImportOptions
) -> tuple[str, str]:
    """Those of a known dataset come first, since a few graphs may pass for another form."""
    nodes, edges = (
        known if known is not None and FORM.fullmatch(known) else _form(features)
        for features, known in zip(
            (x, edge_attr), (*options.label_columns, None, None), strict=False
        )
    )
    return "" if options.node_attributes else nodes, edges


def _form(features: np.ndarray | None) -> str:
    if features is None:
        return ""
    integer, width = np.issubdtype(features.dtype, np.integer), features.shape[1]
    if _is_one_hot(features):
        return f"one-hot tensor of width {width}"
    return f"integer tensor of width {width}" if integer else ""


def _categories(name: str, key: str, features: np.ndarray | None, form: str) -> Labels | None:
    """One-hot rows are labelled by their column, and rows of integers by their values."""
    if features is None or not form:
        return None
    kind, *_, width = form.split()
    _check_width(name, key, features, int(width))
    if kind == "one-hot" and _is_one_hot(features):
        features = features.argmax(axis=1, keepdims=True)
    elif kind == "one-hot" or not np.isfinite(features).all() or (features % 1).any():
        raise InputError(f"{name}: {key} must have {kind} rows, as in the training data.")
    return encode(["/".join(map(str, row)) for row in features.astype(np.int64).tolist()])


def _is_one_hot(features: np.ndarray) -> bool:
    return bool(((features == 0) | (features == 1)).all() and (features.sum(axis=1) == 1).all())


def _check_width(name: str, key: str, features: np.ndarray, width: int) -> None:
    if features.shape[1] != width:
        raise InputError(
            f"{name}: {key} has the width {features.shape[1]}, but {width} in the training data. "
            "Encode it the same way."
        )
