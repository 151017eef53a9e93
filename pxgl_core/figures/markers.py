"""Graphs as the markers of a scatter plot, with the key to their colours."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from pxgl_core.explain.colouring import Colouring
from pxgl_core.figures import theme
from pxgl_core.figures.colours import class_colour
from pxgl_core.figures.words import amount, class_label

SHADES = ["#5B4BB7", "#2C8FB5", "#3FBF86", "#E9D52B"]
MOST_SHADES = 32  # each comes in four opacities


class Markers(NamedTuple):
    """One trace. Graphs that would look alike share a marker."""

    trace: theme.Spec  # a marker's `customdata` is a graph's number
    graphs: np.ndarray
    markers: np.ndarray  # per graph

    def lit(self, selection: np.ndarray) -> list[int]:
        """The markers that stand for a selected graph."""
        return np.unique(self.markers[np.isin(self.graphs, selection)]).tolist()


def scatter(
    graphs: np.ndarray,
    spots: np.ndarray,
    held_out: np.ndarray,
    colouring: Colouring,
    names: tuple[str, ...],
    size: float,
) -> Iterator[Markers]:
    """The graphs used in training, then the held-out ones on top of them."""
    values = _shades(colouring)[graphs]
    for solid in np.unique(held_out):
        rows = np.flatnonzero(held_out == solid)
        looks = np.column_stack([spots, values])[rows]
        _, firsts, inverse, counts = np.unique(
            looks, axis=0, return_index=True, return_inverse=True, return_counts=True
        )
        order = np.argsort(-counts, kind="stable")  # large markers go underneath
        firsts, counts = rows[firsts[order]], counts[order]
        labels = [
            theme.plain(names[graph]) + f" and {others} more" * bool(others)
            for graph, others in zip(graphs[firsts], counts - 1, strict=True)
        ]
        trace = {
            "mode": "markers",
            "x": spots[firsts, 0],
            "y": spots[firsts, 1],
            "customdata": graphs[firsts].astype(np.int32),
            "marker": {
                "color": values[firsts].astype(np.float32),
                "coloraxis": "coloraxis",
                "size": _sizes(spots[firsts], counts, size + solid),
                "opacity": 0.95 if solid else 0.4,
                "line": {"width": 0},
            },
            "selected": {"marker": {"opacity": 0.95 if solid else 0.6}},
            "unselected": {"marker": {"opacity": 0.11}},
            "hovertext": np.array(labels),
            "hovertemplate": "%{hovertext}<extra></extra>",
            "showlegend": False,
        }
        yield Markers(trace, graphs[rows], np.argsort(order)[inverse])


def _shades(colouring: Colouring) -> np.ndarray:
    """Amounts are rounded: WebGL plots that outgrow their palette are saved in wrong colours."""
    values = colouring.values
    if colouring.names or not (step := np.ptp(values) / (MOST_SHADES - 1)):
        return values
    return values.min() + ((values - values.min()) / step).round() * step


def _sizes(spots: np.ndarray, counts: np.ndarray, single: float) -> np.ndarray:
    """Markers on one spot, largest first, become rings whose areas follow their counts."""
    shared = pd.Series(counts).groupby([spots[:, 0], spots[:, 1]])
    total = shared.transform("sum").to_numpy()
    remaining = (total - shared.cumsum().to_numpy() + counts) / total
    return ((single + 2 * np.log2(total)) * np.sqrt(remaining)).round().astype(np.uint8)


def colour_axis(colouring: Colouring) -> theme.Spec:
    if not colouring.names:
        top = float(colouring.values.max(initial=0))
        ticks = np.linspace(colouring.values.min(), top, 4)
        bar = {"thickness": 10, "tickvals": ticks, "ticktext": list(map(amount, np.expm1(ticks)))}
        return {"colorscale": SHADES, "colorbar": bar}
    colours = [class_colour(number) for number in range(-1, len(colouring.names))]
    return {"colorscale": colours, "cmin": -1, "cmax": len(colours) - 2, "showscale": False}


def legend(colouring: Colouring) -> list[theme.Spec]:
    blank = {"type": "scatter", "mode": "markers", "x": [None], "y": [None]}
    return [
        blank
        | {"name": theme.plain(class_label(name)), "marker": {"color": class_colour(n), "size": 10}}
        for n, name in enumerate(colouring.names[:10])
    ]
