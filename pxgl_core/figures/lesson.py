"""The lesson's pictures of patterns in a graph. They need counts, but no model."""

from dataclasses import replace

import numpy as np

from pxgl_core.figures import drawings
from pxgl_core.figures.explanation import address, lit_places, pattern_named
from pxgl_core.figures.picture import Picture
from pxgl_core.patterns.counted import Counted
from pxgl_core.patterns.describe import describe
from pxgl_core.patterns.places import places_in


def census_pictures(
    counted: Counted, name: str, clicked: str | None
) -> tuple[Picture, list[Picture]]:
    """For a census of one graph: the graph with one occurrence lit, and a pattern's shapes."""
    pattern, census = pattern_named(counted, name), counted[name]
    m, counts = counted.patterns.index(pattern), census.counts.toarray()[0]
    columns = sorted(
        np.flatnonzero(census.is_shape).tolist(), key=lambda c: (census.sizes[c], -counts[c])
    )
    lit = next((c for c in columns if address(name, c) == clicked), columns[0])
    shapes = [
        replace(
            drawings.subgraph_picture(describe(counted, m, column), pattern, counted.dataset),
            note=f"count {counts[column]:,.0f}",
            value=address(name, column),
            chosen=column == lit,
        )
        for column in columns
    ]
    places, edges = places_in(counted, 0)[m], counted.dataset.edge_list()[0]
    whole = drawings.graph_picture(
        counted.dataset, 0, lit_places(places, places.of(lit)[:1], edges, pattern)
    )
    caption = f"{pattern.title}: {census.totals[0]:,.0f} in this graph"
    return replace(whole, caption=caption, note="One is lit. Click a shape to see another."), shapes


def largest_picture(counted: Counted, graph: int, name: str | None) -> Picture:
    """A graph with its class, and with one of the largest occurrences of a pattern lit."""
    if name is None:
        return replace(drawings.named_picture(counted.dataset, graph), caption="")
    pattern, edges = pattern_named(counted, name), counted.dataset.subset([graph]).edge_list()[0]
    places = places_in(counted, graph)[counted.patterns.index(pattern)]
    marks = lit_places(places, np.argsort(-np.diff(places.edges.indptr))[:1], edges, pattern)
    count = f"{pattern.title}: {counted[name].totals[graph]:,.0f}"
    return replace(drawings.named_picture(counted.dataset, graph, marks=marks), caption=count)
