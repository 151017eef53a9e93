"""What the GNN and the kernel have in common. All explanations are written against this."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from scipy.special import softmax

from pxgl_core.models.cells import Cells
from pxgl_core.patterns.counted import Counted

Arrays = dict[str, np.ndarray]


class Embeddings(NamedTuple):
    g: np.ndarray  # [graphs, dim]
    z: np.ndarray  # [patterns, graphs, dim]


class Pieces(NamedTuple):
    """What each subgraph of one graph adds to one pattern's part."""

    columns: np.ndarray  # into the census
    values: np.ndarray  # [columns, dim]
    cells: np.ndarray  # attribute cells
    cell_values: np.ndarray  # [cells, dim]


class Encoder(Protocol):
    @property
    def cells(self) -> Cells | None:
        """How node attributes are counted, if there are any."""

    def parts(self, counted: Counted, graphs: np.ndarray) -> np.ndarray:
        """`[patterns, graphs, dim]`: mixed by λ, these are all that the head sees."""

    def embed(self, counted: Counted, graphs: np.ndarray, weights: np.ndarray) -> Embeddings:
        """g and every z."""

    def pieces(self, counted: Counted, graphs: np.ndarray) -> Iterator[list[Pieces]]:
        """For each graph, its parts split by subgraph. The rest is due to what the graph lacks."""

    def arrays(self) -> Arrays:
        """All that was learned."""


@dataclass(frozen=True, eq=False)
class Head:
    """Affine layers with ReLU between them: a classifier, a kernel's margin or k-means' centres."""

    layers: tuple[tuple[np.ndarray, np.ndarray], ...]  # ([inputs, outputs], [outputs])

    def __call__(self, values: np.ndarray) -> np.ndarray:
        for depth, (matrix, bias) in enumerate(self.layers):
            values = (np.maximum(values, 0) if depth else values) @ matrix + bias
        return values

    def mean_gradient(self, start: np.ndarray, end: np.ndarray, output: np.ndarray) -> np.ndarray:
        """The gradient of `output · head`, integrated along a line.

        Each ReLU takes its secant over each short stretch, so the sum is exact, not approximate.
        """
        values = start + np.linspace(0, 1, 65)[:, None] * (end - start)
        slopes = []
        for matrix, bias in self.layers[:-1]:
            before = values @ matrix + bias
            values = np.maximum(before, 0)
            run, rise = np.diff(before, axis=0), np.diff(values, axis=0)
            slopes.append(np.divide(rise, run, out=(before[1:] > 0) * 1.0, where=run != 0))
        gradient = (self.layers[-1][0] @ output)[None]
        for (matrix, _), slope in zip(self.layers[-2::-1], slopes[::-1], strict=True):
            gradient = (gradient * slope) @ matrix.T
        return gradient.mean(axis=0)


@dataclass(frozen=True, eq=False)
class Readout:
    """From parts to probabilities."""

    weights: np.ndarray  # λ; zero for a pattern in no training graph
    resting: np.ndarray  # [patterns, dim]: the mean part, which stands in for a pattern left out
    head: Head

    def mixed(self, parts: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
        """Eq 9 under any weights. A pattern that is turned down fades to its mean."""
        weights = self.weights if weights is None else weights
        return ensemble(parts, weights) + (self.weights - weights) @ self.resting

    def probabilities(self, parts: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
        return softmax(self.head(self.mixed(parts, weights)), axis=-1)


class Model(NamedTuple):
    encoder: Encoder
    readout: Readout


def mean_probabilities(models: Sequence[Model], counted: Counted) -> np.ndarray:
    """What these models say, on average, of every graph: `[graphs, outcomes]`."""
    graphs = np.arange(len(counted.dataset))
    return np.mean([m.readout.probabilities(m.encoder.parts(counted, graphs)) for m in models], 0)


def ensemble(z: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Mix pattern embeddings `[patterns, graphs, dim]` into g `[graphs, dim]` (Eq. 9)."""
    return np.tensordot(weights, z, axes=1)


def nested(prefix: str, arrays: Arrays) -> Arrays:
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def under(prefix: str, arrays: Arrays) -> Arrays:
    """Undo `nested`."""
    start = f"{prefix}."
    return {name[len(start) :]: array for name, array in arrays.items() if name.startswith(start)}
