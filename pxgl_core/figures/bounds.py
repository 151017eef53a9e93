"""Bounds beside what they bound. The scale is logarithmic, since they are often far apart."""

from math import log10

import plotly.graph_objects as go

from pxgl_core.explain.bounds import DriftBounds
from pxgl_core.explain.stability import Stability
from pxgl_core.explain.theorems import rounded
from pxgl_core.figures import theme
from pxgl_core.figures.colours import ACCENT, GREY, REMOVED

Row = tuple[str, float | None, str]


def drift_bounds_chart(bounds: DriftBounds) -> go.Figure:
    rows: list[Row] = [
        ("Move, subgraphs held fixed", bounds.drift, ACCENT),
        ("Bound for this network", bounds.derived, REMOVED),
        ("Theorem 5.1", bounds.theorem, REMOVED),
        ("Move, counted afresh", bounds.recounted_drift, GREY),
        ("Width of the held-out cloud", bounds.diameter, GREY),
    ]
    return _dots(
        rows,
        "Plain distance in g, unlike the scaled drift. The two bounds cover only the first row.",
    )


def stability_chart(stability: Stability) -> go.Figure:
    rows: list[Row] = [
        ("Change in loss, measured", stability.loss_change, ACCENT),
        ("Its bound η (Theorem 5.2)", stability.eta, REMOVED),
        ("Generalisation gap, measured", stability.gap, ACCENT),
        ("Its bound (Eq 13)", stability.gap_bound, REMOVED),
        ("Loss of blind guessing", stability.guessing_loss, GREY),
    ]
    return _dots(rows, "Cross-entropy")


def _dots(rows: list[Row], title: str) -> go.Figure:
    """Zero and less have no place on the scale, so they are written at its left end."""
    names, values, colours = zip(*((n, v or 0.0, c) for n, v, c in rows), strict=True)
    positive = [value for value in values if 0 < value < float("inf")] or [1.0]
    low, high = log10(min(positive)) - 1, log10(max(positive))
    dots = {
        "type": "scatter",
        "mode": "markers+text",
        "x": [min(value, 10**high) if value > 0 else 10**low for value in values],
        "y": list(range(len(rows))),
        "text": [f"  {rounded(value)}" for value in values],
        "textposition": "middle right",
        "marker": {
            "color": colours,
            "size": 14,
            "symbol": ["circle" if value > 0 else "triangle-left" for value in values],
        },
        "hoverinfo": "skip",
    }
    span = [low - 0.02 * (high - low), high + 0.12 * (high - low)]
    across = theme.axis(
        title,
        type="log",
        range=span,
        exponentformat="power",
        showgrid=True,
        dtick=max(round((high - low) / 8), 1),
    )
    return theme.chart(
        [dots], 270, xaxis=across, yaxis=theme.named_rows(list(names)) | {"showgrid": True}
    )
