"""g beside every z, in one figure: a browser allows only a few WebGL contexts."""

from collections.abc import Iterator, Mapping
from math import ceil, isnan
from typing import NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from pxgl_core.explain.colouring import Colouring
from pxgl_core.explain.projections import Projection, Spaces
from pxgl_core.figures import theme
from pxgl_core.figures.colours import ACCENT, class_colour, pattern_colour
from pxgl_core.patterns.pattern import Pattern

METHOD_NAMES = {"umap": "UMAP", "tsne": "t-SNE", "pca": "PCA"}
MOST_SVG_POINTS = 3000  # over all panels; beyond it WebGL is faster
MOST_SMALL_POINTS = 600  # in a small panel, which has no room to show more
SHADES = ["#5B4BB7", "#2C8FB5", "#3FBF86", "#E9D52B"]
HEIGHT = 470


class Markers(NamedTuple):
    """One trace. Graphs that would look alike share a marker."""

    graphs: np.ndarray
    markers: np.ndarray  # per graph


class Plots(NamedTuple):
    figure: go.Figure  # a marker's `customdata` is a graph's number; a trace's `meta`, its space
    traces: list[Markers]

    def lit(self, selection: np.ndarray) -> list[list[int]]:
        """For each trace, the markers that stand for a selected graph."""
        return [np.unique(t.markers[np.isin(t.graphs, selection)]).tolist() for t in self.traces]


def embedding_plots(
    spaces: Spaces,
    planes: Mapping[str, Projection],
    *,
    method: str,
    patterns: tuple[Pattern, ...],
    colouring: Colouring,
    separation: Mapping[str, float],
    names: tuple[str, ...],
) -> Plots:
    by_name, count = {p.name: p for p in patterns}, len(spaces.graphs)
    sample = np.random.default_rng(0).permutation(count) < MOST_SMALL_POINTS
    drawn = count + sample.sum() * (len(spaces.names) - 1)
    common = {"type": "scatter" if drawn <= MOST_SVG_POINTS else "scattergl", "mode": "markers"}
    traces, markers, layout, notes, frames = [], [], {}, [], []
    for n, (across, up) in enumerate(_domains(len(spaces.names))):
        name, on = spaces.names[n], str(n + 1 if n else "")
        size = 4 if n else 6.5 if count < 1500 else 4.5
        shown = sample if n else np.ones(count, bool)
        for trace, own in _traces(spaces, planes[name], colouring, names, shown, size):
            traces.append(common | trace | {"xaxis": f"x{on}", "yaxis": f"y{on}", "meta": n})
            markers.append(own)
        layout[f"xaxis{on}"] = {"visible": False, "domain": across, "anchor": f"y{on}"}
        layout[f"yaxis{on}"] = {"visible": False, "domain": up, "anchor": f"x{on}"}
        title = theme.plain(by_name[name].title, 12) if n else "All patterns together (g)"
        score = "" if isnan(separation[name]) else f" {separation[name]:.0%}"
        stand_in = " · PCA" * (planes[name].method != method)
        notes.append(theme.heading(f"<b>{title}</b>{score}{stand_in}", across[0], up[1]))
        box = {"x0": across[0], "x1": across[1], "y0": up[0], "y1": up[1]}
        edge = {"color": pattern_colour(by_name[name]) if n else ACCENT, "width": 1}
        style = {"line": edge, "opacity": 0.6, "layer": "below"}
        frames.append({"type": "rect", "xref": "paper", "yref": "paper"} | box | style)
    figure = theme.chart(
        traces + _legend(colouring),
        HEIGHT,
        annotations=notes,
        shapes=frames,
        coloraxis=_colour_axis(colouring),
        showlegend=bool(colouring.names),
        legend=theme.LEGEND | {"y": 0, "yanchor": "top", "itemclick": False},
        dragmode="lasso",
        hovermode="closest",
        margin={"l": 2, "r": 2, "t": 44, "b": 30},
        **layout,
    )
    return Plots(figure, markers)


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


def _traces(
    spaces: Spaces,
    plane: Projection,
    colouring: Colouring,
    names: tuple[str, ...],
    shown: np.ndarray,
    size: float,
) -> Iterator[tuple[theme.Spec, Markers]]:
    """The graphs used in training, then the held-out ones on top of them."""
    values = colouring.values[spaces.graphs]
    for held_out in np.unique(spaces.held_out[shown]):
        rows = np.flatnonzero(shown & (spaces.held_out == held_out))
        looks = np.column_stack([plane.coordinates, values])[rows]
        _, firsts, inverse, counts = np.unique(
            looks, axis=0, return_index=True, return_inverse=True, return_counts=True
        )
        order = np.argsort(-counts, kind="stable")  # large markers go underneath
        firsts, counts = rows[firsts[order]], counts[order]
        labels = [
            theme.plain(names[graph]) + f" and {others} more" * bool(others)
            for graph, others in zip(spaces.graphs[firsts], counts - 1, strict=True)
        ]
        trace = {
            "x": plane.coordinates[firsts, 0],
            "y": plane.coordinates[firsts, 1],
            "customdata": spaces.graphs[firsts].astype(np.int32),
            "marker": {
                "color": values[firsts].astype(np.float32),
                "coloraxis": "coloraxis",
                "size": _sizes(plane.coordinates[firsts], counts, size + held_out),
                "opacity": 0.95 if held_out else 0.4,
                "line": {"width": 0},
            },
            "selected": {"marker": {"opacity": 0.95 if held_out else 0.6}},
            "unselected": {"marker": {"opacity": 0.07}},
            "hovertext": np.array(labels),
            "hovertemplate": "%{hovertext}<extra></extra>",
            "showlegend": False,
        }
        yield trace, Markers(spaces.graphs[rows], np.argsort(order)[inverse])


def _sizes(spots: np.ndarray, counts: np.ndarray, single: float) -> np.ndarray:
    """Markers on one spot, largest first, become rings whose areas follow their counts."""
    shared = pd.Series(counts).groupby([spots[:, 0], spots[:, 1]])
    total = shared.transform("sum").to_numpy()
    remaining = (total - shared.cumsum().to_numpy() + counts) / total
    return ((single + 2 * np.log2(total)) * np.sqrt(remaining)).round().astype(np.uint8)


def _domains(count: int) -> list[tuple[list[float], list[float]]]:
    """g on the left, and the rest in a grid on the right."""
    columns = 1 if count <= 3 else 2 if count <= 5 else 3 if count <= 10 else 4
    rows, gap = ceil((count - 1) / columns), 0.065
    lefts = [[0.49 + 0.51 * x for x in span] for span in theme.side_by_side(columns, 0.025)]
    tops = theme.side_by_side(max(rows, 1), gap)[::-1]
    return [([0.0, 0.475], [0.0, 1.0])] + [
        (lefts[n % columns], tops[n // columns]) for n in range(count - 1)
    ]


def _colour_axis(colouring: Colouring) -> theme.Spec:
    if not colouring.names:
        top = float(colouring.values.max(initial=0))
        ticks = np.linspace(colouring.values.min(), top, 4)
        bar = {
            "thickness": 10,
            "tickvals": ticks,
            "ticktext": [f"{t:,.0f}" for t in np.expm1(ticks)],
        }
        return {"colorscale": SHADES, "colorbar": bar}
    colours = [class_colour(number) for number in range(-1, len(colouring.names))]
    return {"colorscale": colours, "cmin": -1, "cmax": len(colours) - 2, "showscale": False}


def _legend(colouring: Colouring) -> list[theme.Spec]:
    blank = {"type": "scatter", "mode": "markers", "x": [None], "y": [None]}
    return [
        blank | {"name": theme.plain(name), "marker": {"color": class_colour(n), "size": 10}}
        for n, name in enumerate(colouring.names[:10])
    ]
