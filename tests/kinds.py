"""One small trained run of every kind, shared by all tests."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import pxgl_core as pxgl

KINDS = {
    "gnn": {},
    "egk": {"method": "egk"},
    "gnn-paper": {"preset": "paper", "epochs": 15},
    "egk-paper": {"method": "egk", "preset": "paper"},
    "gnn-clusters": {"supervised": False, "epochs": 10},
    "egk-clusters": {"method": "egk", "supervised": False},
    "gnn-attributes": {},
    "egk-attributes": {"method": "egk"},
}
every_kind = pytest.mark.parametrize("kind", KINDS)


def with_attributes(dataset):
    """Adds two attributes, one of which leans toward the class."""
    values = np.random.default_rng(0).normal(size=(len(dataset.node_labels), 2))
    values[:, 0] += dataset.targets[dataset.graph_of_node]
    return replace(dataset, attributes=values.astype(np.float32), attribute_names=("u", "v"))


@cache
def trained(kind):
    dataset = pxgl.generate("planted-cycle", graphs=90)
    dataset = with_attributes(dataset) if "attributes" in kind else dataset
    return pxgl.train(dataset, folds=3, **KINDS[kind])
