"""From a column of a file to the classes of a dataset."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pxgl_core.data import columns
from pxgl_core.data.build import Labels
from pxgl_core.data.columns import named_column, plain, quoted
from pxgl_core.data.dataset import NO_CLASS, Dataset, Note
from pxgl_core.data.labels import encode, meaning
from pxgl_core.data.numbers import is_counting, is_missing, is_number, read_numbers, whole_number
from pxgl_core.data.source import Source
from pxgl_core.errors import InputError

FEW_CLASSES = 10
MOST_CLASSES = 100


def target_candidates(source: Source) -> list[str]:
    """The properties that could be a target: no identifiers or free text, and rarely constants."""
    possible = {
        column: values
        for column, cells in source.properties.items()
        if column != source.options.name
        and (values := _present(cells))
        and (column == source.classes or _is_target(column, values))
    }
    varying = [column for column, values in possible.items() if len(set(values)) > 1]
    return varying or list(possible)


def is_numeric(cells: Sequence[str]) -> bool:
    """Whether most of the values that a column has are numbers."""
    counts = Counter(_present(cells))
    return 2 * sum(count for cell, count in counts.items() if is_number(cell)) > counts.total()


def needs_threshold(source: Source, column: str) -> bool:
    """Whether a column holds measurements, not numbered classes."""
    values = _present(source.properties[column])
    if column == source.classes or not is_numeric(values):
        return False
    return not looks_like_classes(values) or (holds_fractions(values) and len(set(values)) > 2)


def holds_fractions(cells: Sequence[str]) -> bool:
    """Whether any cell is a number, or a bound on one, other than a plain whole number."""
    return any(is_number(cell) and whole_number(cell) is None for cell in set(cells))


def default_target(source: Source) -> str | None:
    """The target where there is no choice to make."""
    if source.classes in source.properties and source.options.threshold is None:
        return source.classes
    candidates = _fitting_candidates(source)
    return candidates[0] if len(candidates) == 1 else None


def choose_target(source: Source, unlabelled: bool) -> str | None:
    """The target column, or None for no classes. Refuses to guess among several."""
    options, place = source.options, source.place
    if options.target == "":
        return None
    if options.target:
        column: str | None = named_column(place, source.properties, options.target)
    else:
        column = default_target(source)
    if column is None:
        if unlabelled:
            return None
        if candidates := _fitting_candidates(source):
            raise InputError(
                f"{place} has several columns that could be the target: {quoted(candidates)}. "
                "Choose one with --target."
            )
        if options.threshold is not None:
            raise InputError(f"{place} has no numeric target to cut. Leave out --threshold.")
    elif options.threshold is None and needs_threshold(source, column):
        if unlabelled:
            return None
        low, middle, high = np.nanpercentile(measurements(source, column)[0], [0, 50, 100])
        raise InputError(
            f"{place}: '{column}' holds numbers from {low:g} to {high:g}, not classes. "
            f"Cut them into two classes with --threshold (the median is {middle:g})."
        )
    return column


def measurements(source: Source, column: str) -> tuple[np.ndarray, np.ndarray]:
    """A numeric column's values and bounds, as `read_numbers` gives them."""
    place, cells = f"{source.place}, column '{column}'", source.properties[column]
    values, bounds = read_numbers(place, cells, source.options.decimal)
    if not is_numeric(cells) or np.isnan(values).all():
        raise InputError(
            f"{place} holds {quoted(dict.fromkeys(cells), 4)}, not plain numbers. "
            "Leave out --threshold, or choose another column with --target."
        )
    return values, bounds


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
        classes, notes = cut(values[records], bounds[records], threshold), []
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


def cut(values: np.ndarray, bounds: np.ndarray, threshold: float) -> Labels:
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
        name_of = _commonest_spellings(_present(cells))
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


def _fitting_candidates(source: Source) -> list[str]:
    candidates = target_candidates(source)
    if source.options.threshold is None:
        return candidates
    numeric = [column for column in candidates if is_numeric(source.properties[column])]
    return [column for column in numeric if column != source.classes] or numeric


def _is_target(column: str, values: Sequence[str]) -> bool:
    name = plain(column)
    if name in columns.CLASS:
        return True
    if name in (*columns.NAME, *columns.ROW_NUMBER) or "smiles" in name or "inchi" in name:
        return False
    if not is_numeric(values) or name.endswith("id"):
        return looks_like_classes(values)
    return not is_counting(values) or len(values) < 3


def looks_like_classes(values: Sequence[str]) -> bool:
    """Whether values recur as classes do, and names or measurements do not."""
    spellings = set(values)
    distinct = len(
        spellings if len(spellings) > 10 * MOST_CLASSES else set(map(meaning, spellings))
    )
    few = distinct <= FEW_CLASSES and distinct <= max(2, 0.75 * len(values))
    return few or distinct <= min(MOST_CLASSES, len(values) / 5)


def _present(cells: Sequence[str]) -> list[str]:
    missing = {cell for cell in set(cells) if is_missing(cell)}
    return [cell for cell in cells if cell not in missing]
