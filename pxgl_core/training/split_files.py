"""Splits that a user gives in a file."""

import json
from pathlib import Path

import numpy as np

from pxgl_core.data.dataset import NO_CLASS, Dataset
from pxgl_core.errors import InputError
from pxgl_core.training.splits import Split, hold_back

SPELLINGS = {"val": "validation", "valid": "validation", "training": "train", "testing": "test"}


def read_splits(path: Path, dataset: Dataset, groups: np.ndarray, seed: int) -> list[Split]:
    """Read a JSON list of `{"train", "validation", "test"}`, each a list of graph numbers.

    The first two may sit inside `"model_selection"`, as in Errica et al. (2020). Without
    `"validation"`, part of `"train"` serves; without `"train"`, all that is not tested does.
    """
    try:
        folds = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise InputError(f"{path.name} cannot be read as JSON splits: {error}") from None
    if not isinstance(folds, list) or not folds:
        raise InputError(f'{path.name} must hold a list of folds such as {{"test": [0, 5, 9]}}.')
    rng, splits = np.random.default_rng(seed), []
    known, named = np.flatnonzero(dataset.targets != NO_CLASS), set[int]()
    for number, fold in enumerate(folds):
        place = f"{path.name}, fold {number}"
        try:
            lists = fold | fold.get("model_selection", [{}])[0]
            lists = {SPELLINGS.get(key.lower(), key.lower()): value for key, value in lists.items()}
        except (TypeError, AttributeError, LookupError):
            raise InputError(f"{place}: expected lists named train, validation, test.") from None
        for key in lists.keys() - {*Split._fields, "model_selection"}:
            if isinstance(lists[key], list):
                raise InputError(f"{place}: name the list {key!r} train, validation or test.")
        train, validation, test = (_graphs(place, key, lists, dataset) for key in Split._fields)
        if "train" not in lists:
            train = np.setdiff1d(known, np.concatenate([validation, test]))
        if not len(validation):
            train, validation = hold_back(train, dataset.targets, groups, rng)
        split = Split(train, validation, test)
        listed = np.concatenate(split)
        if len(np.unique(listed)) < len(listed):
            twice = np.argmax(np.bincount(listed))
            raise InputError(f"{place}: graph {twice} is listed twice. List each graph once.")
        if not all(map(len, split)):
            raise InputError(f"{place} needs graphs to train on and a list named test.")
        if len(np.unique(dataset.targets[train])) < 2:
            raise InputError(f"{place}: the training graphs are all of one class. Mix in another.")
        splits.append(split)
        named.update(number for key in Split._fields for number in lists.get(key, []))
    if _skipped(dataset) and len(named) < len(known):
        raise InputError(
            f"{path.name} could be numbering rows or graphs.{_skipped(dataset)} List every graph "
            "in some fold, or take the skipped rows out of the data."
        )
    return splits


def _skipped(dataset: Dataset) -> str:
    count = sum(note.kind == "skipped" for note in dataset.notes)
    return f" Rows skipped in {dataset.name}, which get no number: {count}." if count else ""


def _graphs(place: str, key: str, lists: dict, dataset: Dataset) -> np.ndarray:
    numbers = lists.get(key, [])
    for number in numbers if isinstance(numbers, list) else [str(numbers)]:
        if type(number) is not int or not 0 <= number < len(dataset):
            raise InputError(
                f"{place}: {key} lists {number!r}, but the graphs of {dataset.name} are numbered "
                f"0 to {len(dataset) - 1}.{_skipped(dataset)}"
            )
        if dataset.targets[number] == NO_CLASS:
            raise InputError(f"{place}: graph {number} has no class. Take it out of {key}.")
    return np.array(numbers, np.int64)
