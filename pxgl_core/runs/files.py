"""The files of a run: JSON and safetensors, each written whole or not at all."""

import json
import zlib
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from pxgl_core.data.dataset import Dataset, Note
from pxgl_core.errors import InputError
from pxgl_core.folders import atomic_write
from pxgl_core.models.model import Arrays
from pxgl_core.patterns.graphs import is_simple

OFFSETS = ("node_offsets", "edge_offsets")
CODES = ("neighbours", "node_labels", "edge_labels", "targets")
NAMES = (
    *("node_label_names", "edge_label_names", "class_names"),
    *("graph_names", "attribute_names", "smiles", "label_columns"),
)


def damaged(path: Path, reason: object) -> InputError:
    return InputError(
        f"The file {path.name} of run {path.parent.name} is missing or damaged ({reason}). "
        "Import the run again, or delete it and train anew."
    )


def write_json(path: Path, content: Any) -> None:
    with atomic_write(path) as scratch:
        scratch.write_text(json.dumps(content), encoding="utf-8")


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise damaged(path, type(error).__name__) from None


def write_arrays(path: Path, arrays: Arrays) -> None:
    arrays = {name: np.asarray(array, order="C") for name, array in arrays.items()}
    with atomic_write(path) as scratch:
        scratch.write_bytes(save(arrays | {"checksum": _checksum(arrays)}))


def read_arrays(path: Path) -> Arrays:
    try:
        arrays = {name: np.array(array) for name, array in load(path.read_bytes()).items()}
    except (OSError, SafetensorError, KeyError, ValueError) as error:
        raise damaged(path, type(error).__name__) from None
    if not np.array_equal(arrays.pop("checksum", ()), _checksum(arrays)):
        raise damaged(path, "its checksum is wrong")
    return arrays


def _checksum(arrays: Arrays) -> np.ndarray:
    checksum = 0
    for name, array in sorted(arrays.items()):
        checksum = zlib.crc32(f"{name} {array.dtype} {array.shape}".encode(), checksum)
        checksum = zlib.crc32(array.reshape(-1).view(np.uint8).data, checksum)
    return np.array([checksum], np.int64)


def write_dataset(folder: Path, dataset: Dataset) -> None:
    arrays = {name: getattr(dataset, name) for name in (*OFFSETS, *CODES)}
    narrow = {
        name: array.astype(np.min_scalar_type(-1 - int(array.max(initial=0))))
        for name, array in arrays.items()
    }
    write_arrays(folder / "dataset.safetensors", narrow | {"attributes": dataset.attributes})
    text = {
        name: getattr(dataset, name) for name in ("name", "target_column", "degree_labels", *NAMES)
    }
    write_json(folder / "dataset.json", text | {"notes": list(map(asdict, dataset.notes))})


def read_dataset(folder: Path) -> Dataset:
    arrays, text = read_arrays(folder / "dataset.safetensors"), read_json(folder / "dataset.json")
    try:
        stored: dict[str, Any] = {name: arrays[name].astype(np.int64) for name in OFFSETS}
        stored |= {name: arrays[name].astype(np.int32) for name in CODES}
        stored |= {name: tuple(map(str, text[name])) for name in NAMES}
        dataset = Dataset(
            name=str(text["name"]),
            target_column=str(text["target_column"]),
            attributes=arrays["attributes"].astype(np.float32),
            degree_labels=bool(text["degree_labels"]),
            notes=tuple(Note(**note) for note in text["notes"]),
            **stored,
        )
        if _is_consistent(dataset):
            return dataset
    except (LookupError, TypeError, ValueError):
        pass
    raise damaged(folder / "dataset.json", "it does not describe the stored graphs")


def _is_consistent(dataset: Dataset) -> bool:
    """Compiled code trusts these arrays, and an imported run may come from anywhere."""
    nodes, arcs = len(dataset.node_labels), len(dataset.neighbours)

    def spans(offsets: np.ndarray, total: int) -> bool:
        return offsets[0] == 0 and offsets[-1] == total and bool((np.diff(offsets) >= 0).all())

    def within(codes: np.ndarray, low: int, names: tuple[str, ...]) -> bool:
        return codes.ndim == 1 and bool(((codes >= low) & (codes < max(len(names), 1))).all())

    if not (
        spans(dataset.node_offsets, nodes)
        and spans(dataset.edge_offsets, arcs)
        and len(dataset.edge_offsets) - 1 == nodes == len(dataset.attributes)
        and len(dataset.edge_labels) == arcs
        and len(dataset.targets) == len(dataset.graph_names) == len(dataset)
        and len(dataset.smiles) in (0, len(dataset))
        and within(dataset.node_labels, 0, dataset.node_label_names)
        and within(dataset.edge_labels, 0, dataset.edge_label_names)
        and within(dataset.targets, -1, dataset.class_names)
    ):
        return False
    return is_simple(dataset.node_offsets, dataset.edge_offsets, dataset.neighbours)
