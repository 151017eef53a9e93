"""Python objects: networkx graphs, PyTorch Geometric data, and SMILES strings."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import networkx as nx

from pxgl_core.data.labels import cell_text
from pxgl_core.data.numbers import holds_fractions
from pxgl_core.data.options import ImportOptions
from pxgl_core.data.readers.networkx_graphs import open_networkx
from pxgl_core.data.readers.pyg import open_pyg
from pxgl_core.data.source import Reading, Source
from pxgl_core.errors import InputError
from pxgl_core.progress import Progress


def open_objects(objects: Any, labels: Iterable[Any] | None, options: ImportOptions) -> Source:
    items = _items(objects)
    if not items:
        raise InputError("The list is empty. Give at least one graph or molecule.")
    if all(isinstance(item, nx.Graph) for item in items):
        if options.node_label is None and all(map(_has_node_labels, items)):
            options = options.model_copy(update={"node_label": "label"})
        source = open_networkx("Graphs", "The list of graphs", items, options)
    elif all(map(_is_pyg, items)):
        name = getattr(objects, "name", None)
        source = open_pyg(name if isinstance(name, str) else "Graphs", items, options)
    elif all(isinstance(item, str) or not cell_text(item) for item in items):
        source = _open_smiles(list(map(cell_text, items)), options)
    else:
        found = ", ".join(sorted({type(item).__name__ for item in items}))
        raise InputError(
            f"PXGL cannot read {found}. Give a name, a path, or a list of one kind: "
            "networkx graphs, PyTorch Geometric data or SMILES strings."
        )
    properties = dict(source.properties)
    if isinstance(labels, Mapping):
        raise InputError("`labels` is a dictionary. Give a list, in the order of the graphs.")
    if labels is not None:
        properties["label"] = list(map(cell_text, labels))
        if (count := len(properties["label"])) != len(items):
            raise InputError(f"There are {count} labels for {len(items)} graphs. Give one each.")
    classes = next((key for key in ("label", "y") if key in properties), None)
    measured = classes is not None and holds_fractions(properties[classes])
    options = source.options
    if options.target is None and (measured or labels is not None):
        options = options.model_copy(update={"target": classes})
    return replace(
        source, properties=properties, options=options, classes=None if measured else classes
    )


def _items(objects: Any) -> list[Any]:
    """The single graphs or molecules, with PyG's batches taken apart."""
    # Iterating over these would give nodes, keys or the names of columns.
    keyed = isinstance(objects, nx.Graph | Mapping) or hasattr(objects, "columns")
    iterable = isinstance(objects, Iterable) or hasattr(objects, "__getitem__")
    items: list[Any] = []
    for item in objects if iterable and not keyed and not _is_pyg(objects) else [objects]:
        items += item.to_data_list() if hasattr(item, "to_data_list") else [item]
    return items


def _is_pyg(item: Any) -> bool:
    return any(
        kind.__module__ == "torch_geometric.data.data" and kind.__name__ == "Data"
        for kind in type(item).__mro__
    )


def _has_node_labels(graph: nx.Graph) -> bool:
    return bool(graph) and all("label" in values for _, values in graph.nodes(data=True))


def _open_smiles(texts: Sequence[str], options: ImportOptions) -> Source:
    place_of = "SMILES {}".format

    def read(progress: Progress) -> Reading:
        from pxgl_core.data.readers.chemistry import parse_smiles, read_molecules

        return read_molecules("Molecules", texts, parse_smiles, texts, place_of, (), progress)

    return Source("The list of SMILES", "molecule table", read, options, place_of=place_of)
