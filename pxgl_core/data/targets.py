"""Which column of a file is the target, and whether it needs a threshold."""

from collections.abc import Sequence

import numpy as np

from pxgl_core.data import columns
from pxgl_core.data.columns import named_column, plain, quoted
from pxgl_core.data.labels import looks_like_classes
from pxgl_core.data.numbers import holds_fractions, is_counting, is_numeric, present, read_numbers
from pxgl_core.data.source import Source
from pxgl_core.errors import InputError


def target_candidates(source: Source) -> list[str]:
    """The properties that could be a target: no identifiers or free text, and rarely constants."""
    possible = {
        column: values
        for column, cells in source.properties.items()
        if column != source.options.name
        and (values := present(cells))
        and (column == source.classes or _is_target(column, values))
    }
    varying = [column for column, values in possible.items() if len(set(values)) > 1]
    return varying or list(possible)


def needs_threshold(source: Source, column: str) -> bool:
    """Whether a column holds measurements, not numbered classes."""
    values = present(source.properties[column])
    if column == source.classes or not is_numeric(values):
        return False
    return not looks_like_classes(values) or (holds_fractions(values) and len(set(values)) > 2)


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
