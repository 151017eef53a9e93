"""Kernel matrices, against GraKeL."""

from collections.abc import Iterator
from importlib import import_module
from typing import Any

from benchmarks import ours
from benchmarks.measure import Comparison, Options, sample_of, scaled_from, typical
from pxgl_core.data.convert import to_networkx
from pxgl_core.data.dataset import Dataset
from pxgl_core.errors import InputError
from pxgl_core.models.config import configure
from pxgl_core.patterns.families import SEVEN


def graphlet(name: str, options: Options) -> Iterator[Comparison]:
    """GraKeL's time goes into sampling, so scaling it by the number of graphs is fair to it."""
    dataset = options.load(name)
    sample = sample_of(dataset, options.sample)
    kernel = _grakel().GraphletSampling(k=5, sampling={"n_samples": 200}, random_state=0)
    yield Comparison(
        "All seven kernel matrices",
        name,
        "GraKeL's graphlet kernel (5 nodes, 200 samples)",
        typical(ours.kernel_matrices, dataset, configure(method="egk", patterns=SEVEN))[0],
        typical(kernel.fit_transform, as_grakel(sample))[0] * len(dataset) / len(sample),
        scaled_from(dataset, sample),
    )


def subtree(name: str, options: Options) -> Iterator[Comparison]:
    dataset, config = options.load(name), configure(method="egk", patterns="subtree")
    depth = config.patterns[0].largest
    kernel = _grakel().WeisfeilerLehman(n_iter=depth)
    yield Comparison(
        "Subtree kernel matrix",
        name,
        f"GraKeL's WL kernel (depth {depth})",
        typical(ours.kernel_matrices, dataset, config)[0],
        typical(kernel.fit_transform, as_grakel(dataset))[0],
        note="Ours is a min-max kernel and GraKeL's an inner product.",
    )


def as_grakel(dataset: Dataset) -> list[Any]:
    graphs = (to_networkx(dataset, graph) for graph in range(len(dataset)))
    return [
        _grakel().Graph(
            {node: list(graph[node]) for node in graph},
            node_labels=dict(graph.nodes(data="label", default="")),
        )
        for graph in graphs
    ]


def _grakel() -> Any:
    try:
        return import_module("grakel")
    except ImportError as error:
        raise InputError(
            f"GraKeL cannot be imported ({error}). Install the extra `benchmarks`, on Python 3.11 "
            "or 3.12."
        ) from None
