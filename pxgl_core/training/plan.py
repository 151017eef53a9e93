"""From data and settings to what is to be trained."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from pxgl_core.data.dataset import NO_CLASS, Dataset
from pxgl_core.data.duplicates import duplicate_groups
from pxgl_core.errors import InputError
from pxgl_core.models.config import Config
from pxgl_core.training.split_files import read_splits
from pxgl_core.training.splits import Split, check_trainable, make_splits


@dataclass(frozen=True, eq=False)
class Plan:
    """What is to be trained, checked and with its splits drawn."""

    dataset: Dataset
    config: Config
    splits: tuple[Split, ...]
    groups: np.ndarray  # equal for duplicate graphs


def make_plan(dataset: Dataset, config: Config, splits: str | Path | None = None) -> Plan:
    groups = together = duplicate_groups(dataset)
    check_trainable(dataset, config, groups)
    _check_labels(dataset, config)
    if any(pattern.smarts for pattern in config.patterns) or config.scaffolds:
        from pxgl_core.data.molecules import is_molecular, scaffold_groups

        if not is_molecular(dataset):
            raise InputError(f"Scaffold splits and SMARTS need molecules; {dataset.name} has none.")
        together = scaffold_groups(dataset) if config.scaffolds else groups
    if config.shuffle_labels:
        dataset = replace(dataset, targets=shuffled_targets(dataset, config.seed))
    if splits is None:
        return Plan(dataset, config, tuple(make_splits(dataset, config, together)), groups)
    if not config.supervised:
        raise InputError("An unsupervised run fits all graphs, so it takes no splits file.")
    given = read_splits(Path(splits), dataset, groups, config.seed)
    return Plan(dataset, config, tuple(given), groups)


def shuffled_targets(dataset: Dataset, seed: int) -> np.ndarray:
    targets, known = dataset.targets.copy(), dataset.targets != NO_CLASS
    targets[known] = np.random.default_rng([seed, 1]).permutation(targets[known])
    return targets


def _check_labels(dataset: Dataset, config: Config) -> None:
    for pattern in config.patterns:
        wanted = {label for example in pattern.examples for label in example.labels if label}
        for label in sorted(wanted - set(dataset.node_label_names)):
            near = sorted(dataset.node_label_names, key=lambda name: not name.startswith(label))
            raise InputError(
                f"The pattern {pattern.name!r} asks for the label {label!r}, which no node of "
                f"{dataset.name} has. Its labels include {', '.join(near[:8]) or 'none'}."
            )
