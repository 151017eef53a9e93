"""What the points of an embedding can be coloured by."""

from typing import NamedTuple

import numpy as np

from pxgl_core.training.trained import NEVER_HELD_OUT, Trained

COUNT = "Count of "


class Colouring(NamedTuple):
    """Per graph, a place in `names` or -1; without names, the logarithm of 1 + an amount."""

    values: np.ndarray
    names: tuple[str, ...] = ()


def colour_choices(trained: Trained) -> list[str]:
    classes = ["Class"] * bool(trained.dataset.class_names)
    first = (
        [*classes, "Prediction", "Error"] if trained.config.supervised else [*classes, "Cluster"]
    )
    return [*first, "Size", *(COUNT + pattern.title for pattern in trained.config.patterns)]


def colouring(trained: Trained, choice: str) -> Colouring:
    dataset = trained.dataset
    if choice == "Class":
        return Colouring(dataset.targets, dataset.class_names)
    if choice == "Size":
        return Colouring(np.log1p(dataset.node_counts))
    if choice.startswith(COUNT):
        titles = [COUNT + pattern.title for pattern in trained.config.patterns]
        return Colouring(np.log1p(trained.counted.censuses[titles.index(choice)].totals))
    predicted = np.nan_to_num(trained.probabilities).argmax(axis=1)
    unknown = trained.holder == NEVER_HELD_OUT
    if choice == "Error":
        return Colouring(np.where(unknown, -1, predicted != dataset.targets), ("right", "wrong"))
    return Colouring(np.where(unknown, -1, predicted), trained.outcomes)
