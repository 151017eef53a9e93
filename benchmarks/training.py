"""The census and one fit, against the plain implementation and against GIN."""

from collections.abc import Iterator

import numpy as np

from benchmarks import ours
from benchmarks.measure import EPOCHS, Comparison, Options, sample_of, scaled_from, typical
from benchmarks.plain_model import fit_plain, pack
from benchmarks.plain_samplers import sample_all
from pxgl_core.data.convert import to_networkx
from pxgl_core.data.dataset import Dataset
from pxgl_core.models.config import configure
from pxgl_core.training import baselines_pyg as pyg
from pxgl_core.training.controls import Problem
from pxgl_core.training.splits import Split

FIT = "Census and one fit"


def census(name: str, options: Options) -> Iterator[Comparison]:
    dataset = options.load(name)
    sample = sample_of(dataset, options.sample)
    yield Comparison(
        "Census, all patterns",
        name,
        "networkx sampling of Q = 10",
        typical(ours.census, dataset, configure())[0],
        _sampling(sample)[0] * len(dataset) / len(sample),
        scaled_from(dataset, sample),
    )


def plain(name: str, options: Options) -> Iterator[Comparison]:
    dataset = options.load(name)
    sample = sample_of(dataset, options.sample)
    sampling, samples = _sampling(sample)
    packing, packed = typical(pack, sample, samples)
    splits = ours.splits_of(sample, options.fits)
    fit_plain(packed, sample.targets, Split(*(part[:4] for part in splits[0])), 1)  # warms up
    fits = [typical(fit_plain, packed, sample.targets, split, options.epochs) for split in splits]
    training, their_accuracy = np.mean(fits, axis=0)
    theirs = (sampling + packing + training * EPOCHS / options.epochs) * len(dataset) / len(sample)
    seconds, accuracy = _our_fits(dataset, ours.splits_of(dataset, options.fits))
    scaled = scaled_from(dataset, sample, options.epochs)
    note = _accuracies(accuracy, None if scaled else their_accuracy, options)
    yield Comparison(FIT, name, "the plain implementation", seconds, theirs, scaled, note)


def gin(name: str, options: Options) -> Iterator[Comparison]:
    dataset = options.load(name)
    splits = ours.splits_of(dataset, options.fits)

    def fit(split: Split, epochs: int) -> float:
        problem = Problem(split, dataset.targets, len(dataset.class_names))
        model = pyg.fit_network("gin", batches, problem, 0, epochs)
        predicted = pyg.probabilities(model, batches, split.test).argmax(axis=1)
        return float(np.mean(predicted == dataset.targets[split.test]))

    fits = []
    for split in splits:
        batches = pyg.Batches(dataset, split.train)
        fit(split._replace(train=split.train[:8]), 1)  # warms up
        fits.append(typical(fit, split, options.epochs))
    training, their_accuracy = np.mean(fits, axis=0)
    seconds, accuracy = _our_fits(dataset, splits)
    scaled = scaled_from(dataset, dataset, options.epochs)
    note = _accuracies(accuracy, None if scaled else their_accuracy, options)
    theirs = training * EPOCHS / options.epochs
    yield Comparison(FIT, name, "PyG's GIN", seconds, theirs, scaled, note)


def _sampling(dataset: Dataset) -> tuple[float, list]:
    """Making the networkx graphs is off the clock, as reading is for PXGL."""
    return typical(sample_all, [to_networkx(dataset, graph) for graph in range(len(dataset))])


def _our_fits(dataset: Dataset, splits: tuple[Split, ...]) -> tuple[float, float]:
    """Mean seconds and test accuracy. Each fit pays for a census of its own."""
    fits = (typical(ours.census_and_fit, dataset, configure(), split) for split in splits)
    means = np.mean([(seconds, fit.metrics["accuracy"]["mean"]) for seconds, fit in fits], axis=0)
    return float(means[0]), float(means[1])


def _accuracies(own: float, theirs: float | None, options: Options) -> str:
    peer = "; the peer was not trained in full" if theirs is None else f" against {theirs:.3f}"
    return f"Test accuracy over {options.fits} split{'s' * (options.fits > 1)}: {own:.3f}{peer}."
