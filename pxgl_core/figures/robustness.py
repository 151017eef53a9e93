"""Pictures and charts of what a run does with changed graphs."""

from dataclasses import replace

import pandas as pd
import plotly.graph_objects as go

from pxgl_core.explain.robustness import Response
from pxgl_core.figures import theme
from pxgl_core.figures.colours import ACCENT, FAINT, GREY, class_colour
from pxgl_core.figures.drawings import before_and_after
from pxgl_core.figures.picture import Picture
from pxgl_core.figures.words import chance, class_label
from pxgl_core.patterns.pattern import Pattern
from pxgl_core.training.trained import Trained


def response_pictures(trained: Trained, response: Response, after: str = "After") -> list[Picture]:
    """One graph before and after, each with its prediction."""
    pictures = before_and_after(trained.dataset.subset(response.graphs), response.changed.dataset)
    chances = response.before[0], response.after[0]
    return [
        replace(
            picture,
            caption=name,
            note=f"{class_label(trained.outcomes[own.argmax()])} ({chance(own.max())})",
            colour=class_colour(int(own.argmax())),
        )
        for picture, name, own in zip(pictures, ("Before", after), chances, strict=True)
    ]


def drift_chart(response: Response, floor: Response, patterns: tuple[Pattern, ...]) -> go.Figure:
    """How far each z moved, with g as a line and the resampling floor as ticks."""
    rows = list(patterns)
    bars = theme.pattern_bars(rows, response.pattern_drifts.mean(axis=1), showlegend=False)
    whole = theme.line([response.drift] * 2, [-0.5, len(rows) - 0.5], ACCENT, "All together (g)")
    ticks = {
        "type": "scatter",
        "mode": "markers",
        "x": floor.pattern_drifts.mean(axis=1).tolist(),
        "y": list(range(len(rows))),
        "name": "Resampling alone",
        "marker": {"symbol": "line-ns", "size": 14, "line": {"color": GREY, "width": 2}},
    }
    furthest = max(response.pattern_drifts.mean(axis=1).max(), response.drift, 0.5)
    across = theme.axis("Drift of each pattern's z", showgrid=True, range=[0, 1.05 * furthest])
    return theme.chart(
        [bars, whole, ticks], xaxis=across, showlegend=True, **theme.pattern_rows(rows)
    )


def ranking_chart(response: Response, patterns: tuple[Pattern, ...]) -> go.Figure:
    """Shapley values on the changed graphs, beside those on the originals."""
    order = (-response.shapley_before).argsort()
    rows = [patterns[m] for m in order]
    before = {"name": "Before", "marker": {"color": FAINT}, "width": 0.25, "offset": -0.4}
    after = {"showlegend": False, "width": 0.5, "offset": -0.12}
    return theme.chart(
        [
            theme.pattern_bars(rows, response.shapley_before[order], ".3f", **before),
            theme.pattern_bars(rows, response.shapley[order], ".3f", **after),
        ],
        xaxis=theme.axis("Contribution (Shapley) after the change", showgrid=True),
        showlegend=True,
        **theme.pattern_rows(rows),
    )


def curves_chart(curve: pd.DataFrame, floor: Response, score: str, change: str) -> go.Figure:
    """Means over the draws, with bands from the lowest to the highest. Dashes are the floor."""
    panels = {
        "accuracy": score,
        "flipped": "Flipped predictions",
        "drift": "Drift of g",
        "rank_agreement": "Ranking kept",
    }
    traces, layout, notes = [], {}, []
    domains = theme.side_by_side(len(panels), gap=0.06)
    for n, ((column, title), domain) in enumerate(zip(panels.items(), domains, strict=True)):
        found, on = curve.groupby("strength")[column].agg(["mean", "min", "max"]), theme.suffix(n)
        axes, level = {"xaxis": f"x{on}", "yaxis": f"y{on}"}, getattr(floor, column)
        dashes = {"color": GREY, "dash": "dash", "width": 1.5}
        traces += [
            theme.band(found.index, found["min"], found["max"], ACCENT, **axes),
            theme.line(found.index, [level] * len(found), GREY, "Resampling", line=dashes, **axes),
            theme.line(found.index, found["mean"], ACCENT, title, mode="lines+markers", **axes),
        ]
        layout[f"xaxis{on}"] = theme.axis(
            change, domain=domain, anchor=f"y{on}", tickformat=".0%", tickangle=0
        )
        scale: theme.Spec = (
            {"tickformat": ".0%", "range": [-0.03, 1.03]} if column != "drift" else {}
        )
        layout[f"yaxis{on}"] = theme.axis(anchor=f"x{on}", **scale)
        notes.append(theme.heading(f"<b>{title}</b>", domain[0]))
    return theme.chart(traces, 270, annotations=notes, **layout)
