"""Python objects: networkx graphs, PyTorch Geometric data, and SMILES strings."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import networkx as nx

from pxgl_core.data.labels import cell_text
from pxgl_core.data.options import ImportOptions
from pxgl_core.data.readers.networkx_graphs import open_networkx
from pxgl_core.data.readers.pyg import open_pyg
from pxgl_core.data.source import Reading, Source
from pxgl_core.data.targets import holds_fractions
from pxgl_core.errors import InputError
from pxgl_core.progress import Progress


def open_objects(objects: Any, labels: Iterable[Any] | None, options: ImportOptions) -> Source:
    single = isinstance(objects, nx.Graph) or _is_pyg(objects) or not _can_iterate(objects)
    items = [objects] if single else list(objects)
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
    if labels is not None:
        properties["label"] = list(map(cell_text, labels))
        if (count := len(properties["label"])) != len(items):
            raise InputError(f"There are {count} labels for {len(items)} graphs. Give one each.")
    classes = next((key for key in ("label", "y") if key in properties), None)
    if classes and holds_fractions(properties[classes]):
        options = source.options.model_copy(update={"target": options.target or classes})
        return replace(source, properties=properties, options=options)
    return replace(source, properties=properties, classes=classes)


def _can_iterate(objects: Any) -> bool:
    return isinstance(objects, Iterable) or hasattr(objects, "__getitem__")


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
