"""A run's score beside those of simpler models."""

import pandas as pd
import plotly.graph_objects as go

from pxgl_core.figures import theme
from pxgl_core.figures.colours import ACCENT, FAINT
from pxgl_core.figures.sentences import controls_axis, predictor_names
from pxgl_core.figures.words import METRICS
from pxgl_core.runs.run import Run


def controls_chart(run: Run) -> go.Figure:
    scores = run.evidence.controls[["accuracy", "accuracy_low", "accuracy_high"]]
    names = [predictor_names(run)[name] for name in scores.index]
    return _bars(names, scores.set_axis(["mean", "low", "high"], axis=1), controls_axis(run))


def baselines_chart(scored: pd.DataFrame, metric: str) -> go.Figure:
    mean, spread = scored[metric], scored[f"{metric}_std"]
    scores = pd.DataFrame({"mean": mean, "low": mean - spread, "high": mean + spread})
    return _bars(list(scored["title"]), scores, f"{METRICS[metric]}, with its spread over folds")


def _bars(names: list[str], scores: pd.DataFrame, title: str) -> go.Figure:
    """`scores` has the columns mean, low and high. The first row is the model's."""
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": list(scores["mean"]),
        "y": list(range(len(names))),
        "width": 0.62,
        "marker": {"color": [ACCENT, *[FAINT] * (len(names) - 1)]},
        "error_x": theme.interval(scores["mean"], scores["low"], scores["high"]),
        "texttemplate": " %{x:.1%}",
        "textposition": "auto",
        "insidetextfont": {"color": ["white", *["#1C2530"] * (len(names) - 1)]},
        "insidetextanchor": "start",
        "hoverinfo": "skip",
    }
    return theme.chart(
        [bars],
        theme.ROW_HEIGHT * len(names) + 70,
        xaxis=theme.axis(title, tickformat=".0%", range=[0, 1.02], showgrid=True),
        yaxis=theme.named_rows(names, 40),
        margin=theme.UNTITLED,
    )
