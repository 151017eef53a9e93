"""One embedding large and the rest small, in one figure: a browser allows few WebGL contexts.

The small panels are tiles on one pair of axes, since plotly sets up WebGL anew for every pair.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import ceil, isnan
from typing import NamedTuple

import numpy as np
import plotly.graph_objects as go

from pxgl_core.explain.colouring import Colouring
from pxgl_core.explain.projections import Projection, Spaces
from pxgl_core.explain.selection import enclosed
from pxgl_core.figures import theme
from pxgl_core.figures.colours import ACCENT, pattern_colour
from pxgl_core.figures.markers import Markers, colour_axis, legend, scatter
from pxgl_core.patterns.pattern import Pattern

METHOD_NAMES = {"umap": "UMAP", "tsne": "t-SNE", "pca": "PCA"}
WHOLE, WHOLE_IN_SHORT = "All patterns together (g)", "All (g)"
MOST_SVG_POINTS = 3000  # over all panels; beyond it WebGL is faster
MOST_SMALL_POINTS = 600  # in a small panel, which has no room to show more
HEIGHT = 470
KEY = {"y": 0, "yanchor": "top", "itemclick": False, "itemdoubleclick": False}
LARGE = np.array([[0.0, 0.475], [0.0, 1.0]])  # across and up, as shares of the figure
GRID = np.array([[0.49, 1.0], [0.0, 1.0]])
FILLED = np.array([0.86, 0.78])  # of a tile; the rest is room for large markers


class Plots(NamedTuple):
    figure: go.Figure
    traces: list[Markers]
    spaces: Spaces
    panels: list[Projection]  # in the coordinates of their axes, the large one first
    centres: np.ndarray  # of the small panels

    def lit(self, selection: np.ndarray) -> list[list[int]]:
        return [markers.lit(selection) for markers in self.traces]

    def spots(self, graph: int | None) -> list[list[float]]:
        """Where a graph lies in each panel, if it is plotted."""
        rows = self.spaces.graphs == graph
        return [spot for panel in self.panels for spot in panel.coordinates[rows].tolist()]

    def lassoed(self, xs: Sequence[float], ys: Sequence[float], small: bool) -> np.ndarray:
        """The graphs in an outline. One that strays over several tiles means the middle one."""
        middle = [(min(values) + max(values)) / 2 for values in (xs, ys)]
        panel = 1 + np.abs(self.centres - middle).sum(axis=1).argmin() if small else 0
        return enclosed(self.spaces, self.panels[panel], xs, ys)


def space_titles(spaces: Spaces, patterns: tuple[Pattern, ...]) -> dict[str, str]:
    titles = {pattern.space: pattern.title for pattern in patterns}
    return {name: titles[name] if n else WHOLE_IN_SHORT for n, name in enumerate(spaces.names)}


def embedding_plots(
    spaces: Spaces,
    planes: Mapping[str, Projection],
    *,
    method: str,
    patterns: tuple[Pattern, ...],
    colouring: Colouring,
    separation: Mapping[str, float],
    names: tuple[str, ...],
    large: str = "g",
) -> Plots:
    order = sorted(spaces.names, key=lambda name: name != large)
    tiles, count = _tiles(len(order) - 1), len(spaces.graphs)
    small = [_fitted(planes[name], tile) for name, tile in zip(order[1:], tiles, strict=True)]
    sample = np.flatnonzero(np.random.default_rng(0).permutation(count) < MOST_SMALL_POINTS)
    rows, tiled = np.tile(sample, len(small)), np.vstack([p.coordinates[sample] for p in small])
    kind = "scatter" if count + len(rows) <= MOST_SVG_POINTS else "scattergl"
    traces, markers = [], []
    for on, shown, spots, size in (
        ("", np.arange(count), planes[large].coordinates, 6.5 if count < 1500 else 4.5),
        ("2", rows, tiled, 4),
    ):
        graphs, held_out = spaces.graphs[shown], spaces.held_out[shown]
        for own in scatter(graphs, spots, held_out, colouring, names, size):
            traces.append(own.trace | {"type": kind, "xaxis": f"x{on}", "yaxis": f"y{on}"})
            markers.append(own)
    by_name, notes, frames = {pattern.space: pattern for pattern in patterns}, [], []
    for name, box in zip(order, [LARGE, *tiles], strict=True):
        pattern, roomy = by_name.get(name), name == large
        title = pattern.title if pattern else WHOLE if roomy else WHOLE_IN_SHORT
        score = "" if isnan(separation[name]) else f" {separation[name]:.0%}"
        stand_in = " · PCA" * (planes[name].method != method)
        text = f"<b>{theme.plain(title, 40 if roomy else 12)}</b>{score}{stand_in}"
        notes.append(theme.heading(text, box[0, 0], box[1, 1]))
        frames.append(_frame(box, pattern_colour(pattern) if pattern else ACCENT))
    figure = theme.chart(
        traces + legend(colouring),
        HEIGHT,
        annotations=notes,
        shapes=frames,
        coloraxis=colour_axis(colouring),
        showlegend=bool(colouring.names),
        legend=theme.LEGEND | KEY,
        dragmode="lasso",
        hovermode="closest",
        margin={"l": 2, "r": 2, "t": 44, "b": 30},
        **_axes(),
    )
    return Plots(figure, markers, spaces, [planes[large], *small], tiles.mean(axis=2))


def how_to_read(spaces: Spaces, graphs: int) -> str:
    notes = ["Draw around points to select them; click one to open it."]
    notes += ["Percentages are separation scores. Large points stand for several graphs."]
    if not spaces.held_out.all():
        notes.append("Pale ones were used in training.")
    if len(spaces.graphs) < graphs:
        notes.append(f"The plots cover a sample of {len(spaces.graphs):,} graphs.")
    if len(spaces.graphs) > MOST_SMALL_POINTS:
        notes.append(f"Small plots draw only {MOST_SMALL_POINTS}, but select from all.")
    return " ".join(notes)


def _tiles(count: int) -> np.ndarray:
    """The small panels, row by row: `[count, across and up, from and to]`."""
    columns = 1 if count <= 2 else 2 if count <= 4 else 3 if count <= 9 else 4
    lefts = GRID[0, 0] + np.ptp(GRID[0]) * np.array(theme.side_by_side(columns, 0.025))
    tops = theme.side_by_side(ceil(count / columns), 0.065)[::-1]
    return np.array([(lefts[n % columns], tops[n // columns]) for n in range(count)])


def _fitted(plane: Projection, tile: np.ndarray) -> Projection:
    low, span = plane.coordinates.min(axis=0), np.ptp(plane.coordinates, axis=0)
    unit = (plane.coordinates - low - span / 2) / np.where(span > 0, span, 1)
    spots = tile.mean(axis=1) + unit * FILLED * np.ptp(tile, axis=1)
    return replace(plane, coordinates=spots.astype(np.float32))


def _frame(box: np.ndarray, colour: str) -> theme.Spec:
    corners = dict(zip(("x0", "x1", "y0", "y1"), box.ravel().tolist(), strict=True))
    style = {"line": {"color": colour, "width": 1}, "opacity": 0.6, "layer": "below"}
    return {"type": "rect", "xref": "paper", "yref": "paper"} | corners | style


def _axes() -> theme.Spec:
    """The grid's coordinates are those of the figure, so each tile stays inside its frame."""
    layout = {}
    for axis, other, large, grid in zip("xy", "yx", LARGE.tolist(), GRID.tolist(), strict=True):
        fixed = {"domain": grid, "range": grid, "fixedrange": True}
        layout[f"{axis}axis"] = {"visible": False, "domain": large, "anchor": other}
        layout[f"{axis}axis2"] = {"visible": False, "anchor": f"{other}2"} | fixed
    return layout
