"""g beside every z, in one figure: a browser allows only a few WebGL contexts."""

from collections.abc import Mapping
from math import ceil, isnan

import numpy as np
import plotly.graph_objects as go

from pxgl_core.explain.colouring import Colouring
from pxgl_core.explain.projections import Projection, Spaces
from pxgl_core.figures import theme
from pxgl_core.figures.colours import ACCENT, class_colour, pattern_colour
from pxgl_core.patterns.pattern import Pattern

METHOD_NAMES = {"umap": "UMAP", "tsne": "t-SNE", "pca": "PCA"}
MOST_SVG_POINTS = 3000  # over all panels; beyond it WebGL is faster
SHADES = ["#5B4BB7", "#2C8FB5", "#3FBF86", "#E9D52B"]
HEIGHT = 470


def embeddings_chart(
    spaces: Spaces,
    planes: Mapping[str, Projection],
    *,
    method: str,
    patterns: tuple[Pattern, ...],
    colouring: Colouring,
    separation: Mapping[str, float],
    names: tuple[str, ...],
    selection: np.ndarray | None = None,
) -> go.Figure:
    """Each marker's `customdata` is a graph's number, and each trace's `meta` is its space."""
    by_name, values = {p.name: p for p in patterns}, colouring.values[spaces.graphs]
    chosen = None if selection is None else np.isin(spaces.graphs, selection)
    kind = "scatter" if len(values) * len(spaces.names) <= MOST_SVG_POINTS else "scattergl"
    traces, layout, notes, frames = [], {}, [], []
    for n, (across, up) in enumerate(_domains(len(spaces.names))):
        name, on = spaces.names[n], str(n + 1 if n else "")
        plane = planes[name]
        for held_out in (False, True):
            rows, counts = _markers(plane, values, spaces.held_out == held_out, chosen)
            size = (6.5 if n == 0 else 4) * (1 if len(values) < 1500 else 0.7) + held_out
            trace = {
                "type": kind,
                "mode": "markers",
                "x": plane.coordinates[rows, 0],
                "y": plane.coordinates[rows, 1],
                "xaxis": f"x{on}",
                "yaxis": f"y{on}",
                "meta": n,
                "customdata": spaces.graphs[rows].astype(np.int32),
                "marker": {
                    "color": values[rows].astype(np.float32),
                    "coloraxis": "coloraxis",
                    "size": np.round(size + 1.6 * np.log2(counts)).astype(np.uint8),
                    "opacity": 0.95 if held_out else 0.4,
                    "line": {"width": 0},
                },
                "selected": {"marker": {"opacity": 0.95}},
                "unselected": {"marker": {"opacity": 0.07}},
                "selectedpoints": None if chosen is None else np.flatnonzero(chosen[rows]),
                "hovertemplate": "Graph %{customdata}<extra></extra>",
                "showlegend": False,
            }
            if n == 0 or kind == "scatter":  # names for every panel would triple a large figure
                trace["hovertext"] = np.array(
                    [
                        theme.plain(names[graph]) + f" and {others} more" * bool(others)
                        for graph, others in zip(spaces.graphs[rows], counts - 1, strict=True)
                    ]
                )
                trace["hovertemplate"] = "%{hovertext}<extra></extra>"
            traces += [trace] * bool(len(rows))
        hidden = {"visible": False}
        layout[f"xaxis{on}"] = hidden | {"domain": across, "anchor": f"y{on}"}
        layout[f"yaxis{on}"] = hidden | {"domain": up, "anchor": f"x{on}"}
        colour = pattern_colour(by_name[name]) if n else ACCENT
        title = theme.plain(by_name[name].title, 12) if n else "All patterns together (g)"
        score = "" if isnan(separation[name]) else f" {separation[name]:.0%}"
        stand_in = " · PCA" * (plane.method != method)
        notes.append(theme.heading(f"<b>{title}</b>{score}{stand_in}", across[0], up[1]))
        box = {"x0": across[0], "x1": across[1], "y0": up[0], "y1": up[1]}
        style = {"line": {"color": colour, "width": 1}, "opacity": 0.6, "layer": "below"}
        frames.append({"type": "rect", "xref": "paper", "yref": "paper"} | box | style)
    return theme.chart(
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


def _markers(
    plane: Projection, values: np.ndarray, wanted: np.ndarray, chosen: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray]:
    """One row for all graphs that would look alike, and how many they are. Large ones first."""
    rows = np.flatnonzero(wanted)
    looks = np.column_stack([plane.coordinates, values, wanted if chosen is None else chosen])
    _, firsts, counts = np.unique(looks[rows], axis=0, return_index=True, return_counts=True)
    order = np.argsort(-counts, kind="stable")
    return rows[firsts[order]], counts[order]


def _domains(count: int) -> list[tuple[list[float], list[float]]]:
    """g on the left, and the rest in a grid on the right."""
    columns = 1 if count <= 3 else 2 if count <= 5 else 3 if count <= 10 else 4
    rows, gap = ceil((count - 1) / columns), 0.065
    lefts = [[0.49 + 0.51 * x for x in span] for span in theme.side_by_side(columns, 0.025)]
    tops = theme.side_by_side(max(rows, 1), gap)[::-1]
    return [([0, 0.475], [0, 1])] + [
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
