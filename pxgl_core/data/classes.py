"""From the target column's cells to the classes of a dataset."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pxgl_core.data.build import Labels
from pxgl_core.data.columns import plain, quoted
from pxgl_core.data.dataset import NO_CLASS, Dataset, Note
from pxgl_core.data.labels import encode, meaning
from pxgl_core.data.numbers import is_missing, is_number, present
from pxgl_core.data.source import Source
from pxgl_core.data.targets import measurements
from pxgl_core.errors import InputError

RELATIONS = {"<", "<=", "≤", ">", ">=", "≥"}


def with_target(
    dataset: Dataset, records: Sequence[int], source: Source, column: str, unlabelled: bool
) -> Dataset:
    """Give graphs their classes. Those without one are skipped unless `unlabelled`."""
    threshold = source.options.threshold
    cells = [source.properties[column][record] for record in records]
    if threshold is None:
        classes, notes = _classes(cells, source, column)
        told = f"The classes come from '{column}'."
    else:
        values, bounds = measurements(source, column)
        classes = _cut(values[records], bounds[records], threshold)
        notes = _unread_qualifiers(source)
        told = f"The classes are '{column}' cut at {threshold:g}."
    if column != source.classes or threshold is not None:
        notes.append(Note("info", source.place, told))
    known = classes.codes != NO_CLASS
    notes += [
        Note(
            "info" if unlabelled else "skipped",
            source.place_of(records[graph]),
            _why_no_class(cells[graph], column),
        )
        for graph in np.flatnonzero(~known).tolist()
    ]
    labelled = replace(dataset, targets=classes.codes, class_names=classes.names)
    if column != source.classes:
        labelled = replace(labelled, target_column=column)
    if not unlabelled and not known.all():
        if not known.any():
            raise InputError(
                f"{source.place}: no graph has a usable value of '{column}'. "
                "Fill that column, or choose another with --target."
            )
        labelled = labelled.subset(np.flatnonzero(known))
    return replace(labelled, notes=(*dataset.notes, *notes))


def _unread_qualifiers(source: Source) -> list[Note]:
    """Databases give a measurement's bound and unit in columns of their own."""
    notes = []
    for column, cells in source.properties.items():
        values = {cell.strip("'") for cell in present(cells)}
        if values & RELATIONS or (plain(column).endswith(("unit", "units")) and len(values) > 1):
            reason = f"'{column}' ({quoted(sorted(values), 5)}) was not applied to the numbers."
            notes.append(Note("info", source.place, f"{reason} Filter or convert such rows first."))
    return notes


def _cut(values: np.ndarray, bounds: np.ndarray, threshold: float) -> Labels:
    """Two classes. A bound such as ">10" gets one only if all that it allows lies on one side."""
    high = (values >= threshold) & np.isin(bounds, ["", ">", ">="])
    low = (values < threshold) & np.isin(bounds, ["", "<="])
    low |= (values <= threshold) & (bounds == "<")
    codes = np.select([low, high], [0, 1], NO_CLASS).astype(np.int32)
    return Labels(codes, (f"< {threshold:g}", f"≥ {threshold:g}"))


def _classes(cells: Sequence[str], source: Source, column: str) -> tuple[Labels, list[Note]]:
    if column == source.classes:  # not typed by hand, so even "na" is a class
        name_of = {cell: cell for cell in cells if cell}
    else:
        name_of = _commonest_spellings(present(cells))
    known = np.array([cell in name_of for cell in cells], bool)
    classes = encode([name_of[cell] for cell in cells if cell in name_of])
    codes = np.full(len(cells), NO_CLASS, np.int32)
    codes[known] = classes.codes
    notes = [
        Note("changed", f"{source.place}, column '{column}'", f"'{cell}' was read as '{name}'.")
        for cell, name in name_of.items()
        if cell != name
    ]
    return Labels(codes, classes.names), notes


def _commonest_spellings(values: Sequence[str]) -> dict[str, str]:
    """One name for "Active" and "active", or for "1" and "1.0"."""
    spellings: dict[str, str] = {}
    name_of = {}
    for cell, _ in Counter(values).most_common():
        name_of[cell] = spellings.setdefault(meaning(cell), cell)
    return name_of


def _why_no_class(cell: str, column: str) -> str:
    if is_missing(cell):
        return f"It has no value of '{column}'."
    if is_number(cell):
        return f"'{cell}' in '{column}' could lie on either side of the threshold."
    return f"'{cell}' in '{column}' is not a number."
