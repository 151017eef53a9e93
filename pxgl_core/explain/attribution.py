"""One prediction split among patterns and subgraphs, and carried to nodes and edges."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from pxgl_core.models.model import Model, Pieces
from pxgl_core.patterns.census import positions_in
from pxgl_core.patterns.counted import Counted
from pxgl_core.patterns.describe import describe
from pxgl_core.patterns.places import Places, places_in


@dataclass(frozen=True, eq=False, repr=False)
class Explanation:
    """`baseline + pattern_scores.sum() == score`, toward the predicted outcome.

    The score is that outcome's logit less the mean of the others: log-odds, if there are two.

    A pattern's score is that of its subgraphs, plus that of the attributes on its nodes, plus
    what comes from subgraphs that the graph lacks. The first two are carried to the nodes.
    """

    models: Sequence[Model]  # whose mean is explained
    counted: Counted
    graph: int
    outcomes: tuple[str, ...]
    probabilities: np.ndarray
    target: int
    score: float
    baseline: float  # the score of an average training graph
    pattern_scores: np.ndarray
    subgraph_scores: tuple[np.ndarray, ...]  # per pattern, as its row in the census
    attribute_scores: np.ndarray  # [patterns, nodes]
    held_out: bool = True  # False if the model had this graph in training

    def __repr__(self) -> str:
        return f"Explanation({self.prediction!r})\n{self.subgraphs().drop(columns='subgraph')}"

    @property
    def prediction(self) -> str:
        return self.outcomes[self.target]

    def row(self, m: int) -> tuple[np.ndarray, np.ndarray]:
        """The columns and counts of the graph's subgraphs of pattern `m`."""
        return _row(self.counted, m, self.graph)

    @cached_property
    def places(self) -> list[Places]:
        return places_in(self.counted, self.graph)

    @cached_property
    def patterns(self) -> pd.DataFrame:
        subgraphs = np.array([scores.sum() for scores in self.subgraph_scores])
        attributes = self.attribute_scores.sum(axis=1)
        columns = {"score": self.pattern_scores, "subgraphs": subgraphs, "attributes": attributes}
        return pd.DataFrame(
            columns | {"lacking": self.pattern_scores - subgraphs - attributes},
            index=pd.Index([pattern.name for pattern in self.counted.patterns], name="pattern"),
        )

    def subgraphs(self, most: int | None = 10, pattern: str | None = None) -> pd.DataFrame:
        """The graph's subgraphs, strongest push first, whether for or against the prediction."""
        entries = [
            (m, column, count, score)
            for m, scores in enumerate(self.subgraph_scores)
            if pattern in (None, self.counted.patterns[m].name)
            for column, count, score in zip(*self.row(m), scores, strict=True)
        ]
        rows = []
        for m, column, count, score in sorted(entries, key=lambda e: (-abs(e[3]), -e[2]))[:most]:
            subgraph, exact = describe(self.counted, m, column), self.counted.censuses[m].exact
            name = self.counted.patterns[m].name
            rows.append((name, subgraph.name, count, exact[self.graph], score, column, subgraph))
        names = ["pattern", "name", "count", "exact", "score", "column", "subgraph"]
        return pd.DataFrame(rows, columns=names)

    def where(
        self, pattern: str, column: int, most: int | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """The nodes and edges in a subgraph's occurrences, or in the first `most` of them."""
        places = self.places[[p.name for p in self.counted.patterns].index(pattern)]
        return places.covered(places.of(column)[:most])

    @cached_property
    def edges(self) -> np.ndarray:
        """The graph's edges `[edges, 2]`, in the order of `edge_scores`."""
        return self.counted.dataset.subset([self.graph]).edge_list()[0]

    @cached_property
    def node_scores(self) -> np.ndarray:
        shared = self._shared([places.nodes for places in self.places])
        return shared + self.attribute_scores.sum(axis=0)

    @cached_property
    def edge_scores(self) -> np.ndarray:
        return self._shared([places.edges for places in self.places])

    def _shared(self, members: list[sparse.csr_array]) -> np.ndarray:
        """Share each subgraph's score among its occurrences, and theirs among their members."""
        total = np.zeros(members[0].shape[1])
        for m, (places, held) in enumerate(zip(self.places, members, strict=True)):
            columns, counts = self.row(m)
            each = np.append(self.subgraph_scores[m] / counts, 0)
            scores = each[positions_in(columns, places.columns)].sum(axis=0) * places.weights
            sizes = np.diff(held.indptr)
            total += np.bincount(held.indices, np.repeat(scores / sizes.clip(1), sizes), len(total))
        return total


def explain_graphs(
    models: Sequence[Model],
    counted: Counted,
    graphs: Sequence[int] | np.ndarray,
    outcomes: tuple[str, ...],
    target: int | None = None,
) -> Iterator[Explanation]:
    """Explain each graph by the mean of these models, toward `target` or else its prediction.

    The split is by integrated gradients through the head, from the average training graph.
    """
    graphs = np.asarray(graphs)
    parts = [model.encoder.parts(counted, graphs) for model in models]
    chances = np.mean([m.readout.probabilities(p) for m, p in zip(models, parts, strict=True)], 0)
    streams = zip(*(model.encoder.pieces(counted, graphs) for model in models), strict=True)
    for row, (graph, pieces) in enumerate(zip(graphs.tolist(), streams, strict=True)):
        toward = int(chances[row].argmax()) if target is None else target
        output = np.full(len(outcomes), -1 / max(len(outcomes) - 1, 1))
        output[toward] = 1
        splits = [
            _split(model, counted, graph, own[:, row], own_pieces, output)
            for model, own, own_pieces in zip(models, parts, pieces, strict=True)
        ]
        ends, totals, attributes, *subgraphs = (np.mean(x, 0) for x in zip(*splits, strict=True))
        yield Explanation(
            models,
            counted,
            graph,
            outcomes,
            chances[row],
            toward,
            score=float(ends[1]),
            baseline=float(ends[0]),
            pattern_scores=totals,
            subgraph_scores=tuple(subgraphs),
            attribute_scores=attributes,
        )


def _row(counted: Counted, m: int, graph: int) -> tuple[np.ndarray, np.ndarray]:
    counts = counted.censuses[m].counts
    entries = slice(*counts.indptr[graph : graph + 2])
    return counts.indices[entries], counts.data[entries]


def _split(
    model: Model,
    counted: Counted,
    graph: int,
    parts: np.ndarray,
    pieces: list[Pieces],
    output: np.ndarray,
) -> list[np.ndarray]:
    """One model's baseline and score, pattern scores, attribute scores, then subgraph scores."""
    readout, cells = model.readout, model.encoder.cells
    ends = readout.weights @ readout.resting, readout.weights @ parts
    gradients = readout.weights[:, None] * readout.head.mean_gradient(*ends, output)
    nodes = counted.dataset.nodes_of(graph)
    attributes, subgraphs = np.zeros((len(parts), nodes.stop - nodes.start)), []
    in_cell = cells.of_nodes(counted.dataset.attributes[nodes]) if cells else None
    for m, (piece, gradient) in enumerate(zip(pieces, gradients, strict=True)):
        columns, _ = _row(counted, m, graph)
        subgraphs.append(np.zeros(len(columns)))
        subgraphs[m][positions_in(columns, piece.columns)] = piece.values @ gradient
        if in_cell is not None and len(piece.cells):
            members = in_cell[:, piece.cells].toarray()
            members *= counted.censuses[m].covered[nodes, None]
            attributes[m] = members @ (piece.cell_values @ gradient / members.sum(axis=0).clip(1))
    totals = ((parts - readout.resting) * gradients).sum(axis=1)
    return [readout.head(np.stack(ends)) @ output, totals, attributes, *subgraphs]
