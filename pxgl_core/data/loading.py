"""The one way in: a name, a path or Python objects become a `Dataset`."""

import os
from collections.abc import Iterable
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any
from zipfile import is_zipfile

from pxgl_core.data.built_in import BUILT_IN, open_built_in
from pxgl_core.data.catalogue import entries, local_sets
from pxgl_core.data.classes import with_target
from pxgl_core.data.columns import quoted
from pxgl_core.data.dataset import Dataset, Note
from pxgl_core.data.opening import open_path
from pxgl_core.data.options import ImportOptions, with_overrides
from pxgl_core.data.source import Source
from pxgl_core.data.targets import choose_target
from pxgl_core.data.teaching import TEACHING_SETS, generate
from pxgl_core.errors import InputError
from pxgl_core.folders import home
from pxgl_core.progress import Progress, silent


def load(
    source: Any,
    *,
    target: str | None = None,
    threshold: float | None = None,
    options: ImportOptions | None = None,
    labels: Iterable[Any] | None = None,
    unlabelled: bool = False,
    like: Dataset | None = None,
    progress: Progress = silent,
) -> Dataset:
    """Read graphs or molecules.

    `source` is the name of a TU, built-in or teaching set; the path of a file, zip or folder; a
    list of networkx graphs, PyG data or SMILES, whose classes may come in `labels`; or a `Dataset`.
    `target` names the column of classes, or of numbers to cut at `threshold`.

    Graphs without a class are skipped and listed in the dataset's notes. With `unlabelled`, which
    is for predicting and counting, they stay, and a target that is unclear is left out. Labels
    and attributes come from the same columns as in `like`, the dataset that a model was trained on.
    """
    options = with_overrides(options, target=target, threshold=threshold)
    options = _reading_like(like, options) if like else options
    if labels is not None and isinstance(source, str | os.PathLike | Dataset):
        raise InputError("`labels` goes with a list of graphs or SMILES. For a file, use `target`.")
    if isinstance(source, str) and source.lower() in TEACHING_SETS:
        source = generate(source.lower())
    if isinstance(source, Dataset):
        if options.target or options.threshold is not None:
            raise InputError(
                f"{source.name} has its classes already. Leave out --target and --threshold."
            )
        return source
    opened = open_source(source, options, labels, progress)
    if opened.problem:
        raise InputError(opened.problem)
    column = choose_target(opened, unlabelled)
    dataset, records = opened.read(progress)
    if column:
        dataset = with_target(dataset, records, opened, column, unlabelled)
    elif not unlabelled:
        told = Note("info", opened.place, "No classes were read, so only unsupervised runs apply.")
        dataset = replace(dataset, notes=(*dataset.notes, told))
    progress("Reading graphs", 1.0)
    return dataset


def _reading_like(known: Dataset, options: ImportOptions) -> ImportOptions:
    attributes = options.node_attributes or known.attribute_names or None
    return with_overrides(options, label_columns=known.label_columns, node_attributes=attributes)


def open_source(
    source: Any,
    options: ImportOptions,
    labels: Iterable[Any] | None = None,
    progress: Progress = silent,
) -> Source:
    """Find what `source` names, downloading it if need be, and hand it to its reader."""
    if isinstance(source, str | os.PathLike):
        text = os.fspath(source).strip()
        # Unlike `Path.exists`, this says no to text that cannot be a path at all.
        if text and os.path.exists(os.path.expanduser(text)):  # noqa: PTH110, PTH111
            return open_path(Path(text), options)
        if text.lower() in BUILT_IN:
            return open_built_in(text.lower(), options)
        if path := _tu_set(text.lower(), progress):
            return open_path(path, options)
        raise _unknown(text)
    from pxgl_core.data.readers.objects import open_objects

    return open_objects(source, labels, options)


def _tu_set(name: str, progress: Progress) -> Path | None:
    path = local_sets().get(name)
    damaged = path and path.parent == home("datasets") and not (path.is_dir() or is_zipfile(path))
    if (path is None or damaged) and name in entries():
        from pxgl_core.data.download import download

        return download(entries()[name].name, progress)
    return path


def _unknown(text: str) -> InputError:
    names = {name: name for name in (*TEACHING_SETS, *BUILT_IN)}
    names |= {key: path.name.removesuffix(".zip") for key, path in local_sets().items()}
    names |= {key: entry.name for key, entry in entries().items()}
    close = get_close_matches(text.lower(), names)
    close = close or [name for name in names if text and text.lower() in name][:3]
    remedy = (
        f"Did you mean {quoted(names[name] for name in close)}?"
        if close
        else f"Check the path, or try one of {quoted([*BUILT_IN, *TEACHING_SETS], 3)}."
    )
    return InputError(f"There is no file or dataset called '{text[:200]}'. {remedy}")
