"""A fold's progress, epoch by epoch."""

import numpy as np
import plotly.graph_objects as go

from pxgl_core.figures import theme
from pxgl_core.figures.colours import ACCENT, GREY, pattern_colour
from pxgl_core.patterns.pattern import Pattern


def history_chart(history: object, patterns: tuple[Pattern, ...]) -> go.Figure:
    """`history` has a row per step: loss, validation score, then λ."""
    rows = np.array(history, float).reshape(-1, 2 + len(patterns))
    steps, mode = range(1, len(rows) + 1), "lines" if len(rows) > 12 else "lines+markers"
    panels = [("Loss", [theme.line(steps, rows[:, 0], GREY, "Loss")], "")]
    if not np.isnan(rows[:, 1]).all():
        panels.append(("Validation score", [theme.line(steps, rows[:, 1], ACCENT, "Score")], ".0%"))
    weights = [
        theme.line(steps, values, pattern_colour(pattern), pattern.title)
        for pattern, values in zip(patterns, rows[:, 2:].T, strict=True)
        if values.any()
    ]
    panels.append(("Pattern weights (λ)", weights, ""))
    traces, layout, notes = [], {}, []
    for n, domain in enumerate(theme.side_by_side(len(panels), gap=0.09)):
        (title, lines, shown), on = panels[n], theme.suffix(n)
        traces += [line | {"xaxis": f"x{on}", "yaxis": f"y{on}", "mode": mode} for line in lines]
        layout[f"xaxis{on}"] = theme.axis("Step", domain=domain, anchor=f"y{on}", tickangle=0)
        layout[f"yaxis{on}"] = theme.axis(anchor=f"x{on}", tickformat=shown)
        notes.append(theme.heading(f"<b>{title}</b>", domain[0]))
    return theme.chart(traces, 210, annotations=notes, **layout)
