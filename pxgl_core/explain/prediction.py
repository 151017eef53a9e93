"""Scores for new graphs, with the known graphs they are most like."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from pxgl_core.data.build import with_degree_labels
from pxgl_core.data.dataset import Dataset
from pxgl_core.errors import InputError
from pxgl_core.explain.attribution import Explanation, explain_graphs
from pxgl_core.models.minmax import minmax_kernel
from pxgl_core.models.model import mean_probabilities
from pxgl_core.models.views import View, aligned
from pxgl_core.patterns.census import take_census
from pxgl_core.patterns.counted import Counted
from pxgl_core.patterns.pattern import parse_pattern
from pxgl_core.training.trained import Trained

NEAREST = 3
UNUSUAL = 0.02  # a graph is flagged if it is lonelier than all but this share of the known ones
SIZE_MARGIN = 1.25
CHUNK_GRAPHS = 512


@dataclass(frozen=True, eq=False)
class Predictions:
    trained: Trained
    counted: Counted  # the new graphs
    probabilities: np.ndarray  # [graphs, outcomes]: the mean over the run's models
    nearest: np.ndarray  # [graphs, NEAREST]: numbers in the run's dataset
    similarity: np.ndarray  # to each of those, from 0 to 1
    unfamiliar: np.ndarray

    @property
    def labels(self) -> list[str]:
        return [self.trained.outcomes[best] for best in self.probabilities.argmax(axis=1)]

    @property
    def table(self) -> pd.DataFrame:
        new, known = self.counted.dataset, self.trained.dataset
        chances = zip(self.trained.outcomes, self.probabilities.T, strict=True)
        return pd.DataFrame(
            {
                "name": new.graph_names,
                **({"smiles": new.smiles} if new.smiles else {}),
                "prediction": self.labels,
                **{f"probability of {outcome}": column for outcome, column in chances},
                "unfamiliar": self.unfamiliar,
                "nearest": [known.graph_names[graph] for graph in self.nearest[:, 0]],
                "similarity": self.similarity[:, 0],
            }
        )

    def explain(self, graph: int) -> Explanation:
        self.counted.dataset.check_graph(graph)
        models, outcomes = self.trained.voters(), self.trained.outcomes
        return next(explain_graphs(models, self.counted, [graph], outcomes))


def predict(trained: Trained, dataset: Dataset) -> Predictions:
    dataset = _as_trained(dataset, trained.dataset)
    counted = trained.count(dataset)
    known = _neighbourhoods(trained.dataset)
    nearest, similarity = [], []
    for block in _similarities(_neighbourhoods(dataset), known):
        top = np.argpartition(-block, NEAREST, axis=1)[:, :NEAREST]
        order = np.argsort(-np.take_along_axis(block, top, axis=1), axis=1, kind="stable")
        nearest.append(np.take_along_axis(top, order, axis=1))
        similarity.append(np.take_along_axis(block, nearest[-1], axis=1))
    sample = np.random.default_rng(0).permutation(len(trained.dataset))[:CHUNK_GRAPHS]
    block = next(_similarities(known.take(sample), known))
    block[trained.groups[sample, None] == trained.groups] = 0
    lonely = np.vstack(similarity)[:, 0] < np.quantile(block.max(axis=1), UNUSUAL)
    sizes, usual = dataset.node_counts, trained.dataset.node_counts
    odd_size = (sizes > SIZE_MARGIN * usual.max()) | (SIZE_MARGIN * sizes < usual.min())
    return Predictions(
        trained,
        counted,
        mean_probabilities(trained.voters(), counted),
        np.vstack(nearest),
        np.vstack(similarity),
        lonely | odd_size,
    )


def _neighbourhoods(dataset: Dataset) -> View:
    """Subtrees two steps deep. On molecules, min-max on these is close to Tanimoto on ECFP4."""
    census = take_census(dataset, parse_pattern("subtree:0-2"))
    return View(census.counts, census.keys)


def _similarities(new: View, known: View) -> Iterator[np.ndarray]:
    for start in range(0, new.rows.shape[0], CHUNK_GRAPHS):
        yield minmax_kernel(*aligned(new.take(slice(start, start + CHUNK_GRAPHS)), known))


def _as_trained(new: Dataset, known: Dataset) -> Dataset:
    """Drop what the run never read, and refuse graphs that lack what it did."""
    problem = f"{new.name} cannot be scored by a run on {known.name}"
    if not known.edge_label_names:
        new = replace(new, edge_labels=np.zeros_like(new.edge_labels), edge_label_names=())
    elif len(new.neighbours) and not new.edge_label_names:
        raise InputError(f"{problem}: it needs edge labels, such as {known.edge_label_names[0]!r}.")
    if not known.attribute_names:
        new = replace(new, attributes=new.attributes[:, :0], attribute_names=())
    elif set(known.attribute_names) <= set(new.attribute_names):
        columns = [new.attribute_names.index(name) for name in known.attribute_names]
        new = replace(
            new, attributes=new.attributes[:, columns], attribute_names=known.attribute_names
        )
    else:
        wanted = ", ".join(known.attribute_names[:5])
        raise InputError(f"{problem}: it needs the node attributes of that dataset ({wanted}).")
    if known.degree_labels:
        return with_degree_labels(new)
    if not known.node_label_names:
        return replace(new, node_labels=np.zeros_like(new.node_labels), node_label_names=())
    examples = ", ".join(known.node_label_names[:5])
    if new.smiles and not known.smiles:
        raise InputError(
            f"{problem}: that dataset labels atoms in its own way ({examples}). To score SMILES, "
            "train on a table of molecules."
        )
    if known.smiles and not new.smiles:
        raise InputError(f"{problem}: that run reads molecules. Give them as SMILES or SDF.")
    if not new.smiles and not set(new.node_label_names) & set(known.node_label_names):
        raise InputError(f"{problem}: it needs node labels like that dataset's ({examples}).")
    return new
