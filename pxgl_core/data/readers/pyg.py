"""PyTorch Geometric's `Data`. Its tensors are read as arrays, so torch is never imported here."""

from collections.abc import Sequence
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


def open_pyg(name: str, graphs: Sequence[Any], options: ImportOptions) -> Source:
    sizes = [graph.num_nodes or 0 for graph in graphs]
    names = [cell_text(getattr(g, "name", None)) or f"Graph {n}" for n, g in enumerate(graphs)]
    properties = _targets([_array([] if graph.y is None else graph.y) for graph in graphs], sizes)

    def read(progress: Progress) -> Reading:
        edges = [_edges(f"{name}, graph {n}", graph, sizes[n]) for n, graph in enumerate(graphs)]
        x = _joined(name, "x", graphs, sizes)
        edge_attr = _joined(name, "edge_attr", graphs, [len(ends) for ends in edges])
        node_labels = None if options.node_attributes else _categories(x)
        edge_labels = _categories(edge_attr)
        unused = edge_attr is not None and edge_labels is None
        ends = np.concatenate([e + start for e, start in zip(edges, offsets(sizes), strict=False)])
        return build_network(
            Network(name, name, names, sizes, ends, {}, {}),
            [Note("info", name, "Edge attributes are not used.")] if unused else [],
            node_labels=node_labels,
            edge_labels=edge_labels,
            attributes=None if node_labels else x,
        )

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


def _categories(features: np.ndarray | None) -> Labels | None:
    """One-hot rows are labelled by their column, and rows of integers by their values."""
    if features is None:
        return None
    if ((features == 0) | (features == 1)).all() and (features.sum(axis=1) == 1).all():
        features = features.argmax(axis=1, keepdims=True)
    elif not np.issubdtype(features.dtype, np.integer):
        return None
    return encode(["/".join(map(str, row)) for row in features.tolist()])
