"""Charts of the evidence for each pattern."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from pxgl_core.explain.importance import Evidence
from pxgl_core.figures import theme
from pxgl_core.figures.colours import GREY
from pxgl_core.patterns.pattern import Pattern

PANELS = {
    "lambda": ("Pattern weight (λ)", ".2f"),
    "shapley": ("Contribution (Shapley)", ".3f"),
    "alone": ("Score alone", ".0%"),
    "loss_without": ("Loss without it", ".3f"),
}


def ranked(evidence: Evidence, patterns: tuple[Pattern, ...]) -> list[Pattern]:
    """Largest contribution first, and absent patterns last."""
    table = evidence.table
    return sorted(
        patterns, key=lambda p: (not table.at[p.name, "lambda"], -table.at[p.name, "shapley"])
    )


def evidence_chart(
    evidence: Evidence, patterns: list[Pattern], panels: tuple[str, ...] = tuple(PANELS)
) -> go.Figure:
    """λ with a dot per fold, beside the held-out measures with their 95% intervals."""
    names = [pattern.name for pattern in patterns]
    table = evidence.table.loc[names]
    table = table.select_dtypes("number").where(table["lambda"] > 0)
    traces, layout, notes, lines = [], theme.pattern_rows(patterns), [], []
    for n, (column, domain) in enumerate(zip(panels, theme.side_by_side(len(panels)), strict=True)):
        (title, shown), on = PANELS[column], f"x{theme.suffix(n)}"
        layout[f"xaxis{on[1:]}"] = theme.axis(domain=domain, showgrid=True, nticks=5, tickangle=0)
        notes.append(theme.heading(f"<b>{title}</b>", domain[0]))
        traces.append(theme.pattern_bars(patterns, table[column], shown, xaxis=on))
        if column == "lambda":
            traces.append(_fold_dots(evidence.fold_weights[names], on))
            lines.append(_reference(1 / table[column].count(), on))
        else:
            ends = (table[column + end] for end in ("", "_low", "_high"))
            traces[-1]["error_x"] = theme.interval(*ends)
        if column == "alone":
            layout[f"xaxis{on[1:]}"] |= {"tickformat": ".0%", "range": [0, 1.02]}
            chance, size = evidence.controls.loc[["chance", "size"], "accuracy"]
            lines += [_reference(chance, on), _reference(size, on, "dash")]
    notes += [
        theme.heading(" absent", 0) | {"yref": "y", "y": row, "yanchor": "middle", "opacity": 0.8}
        for row in np.flatnonzero(table["lambda"].isna()).tolist()
    ]
    return theme.chart(traces, annotations=notes, shapes=lines, **layout)


def _fold_dots(weights: pd.DataFrame, on: str) -> theme.Spec:
    values = weights.where(weights > 0).to_numpy()
    return {
        "type": "scatter",
        "mode": "markers",
        "xaxis": on,
        "x": values.ravel().tolist(),
        "y": list(range(values.shape[1])) * len(values),
        "marker": {"color": "white", "size": 5, "line": {"color": "#39424E", "width": 1}},
        "hovertemplate": "One fold: %{x:.2f}<extra></extra>",
    }


def _reference(x: float, on: str, dash: str = "dot") -> theme.Spec:
    span = {"type": "line", "xref": on, "yref": "paper", "x0": x, "x1": x, "y0": 0, "y1": 1}
    return span | {"line": {"color": GREY, "width": 1, "dash": dash}}


def overlap_chart(evidence: Evidence, patterns: list[Pattern]) -> go.Figure:
    present = [pattern for pattern in patterns if pattern.name in evidence.overlap.index]
    names = [pattern.name for pattern in present]
    cells = {
        "type": "heatmap",
        "z": evidence.overlap.loc[names, names].to_numpy().tolist(),
        "zmin": -1,
        "zmax": 1,
        "colorscale": [[0, "#E8A45E"], [0.5, "#F1F3F5"], [1, "#4FC4BE"]],
        "textfont": {"color": "#1C2530"},
        "showscale": False,
        "texttemplate": "%{z:.2f}",
        "hoverinfo": "skip",
        "xgap": 2,
        "ygap": 2,
    }
    titles = [theme.plain(pattern.title, 14) for pattern in present]
    across = theme.axis(tickvals=list(range(len(names))), ticktext=titles, showgrid=False)
    layout: theme.Spec = theme.pattern_rows(present) | {"margin": theme.UNTITLED}
    return theme.chart([cells], xaxis=across, **layout)


def values_chart(patterns: list[Pattern], values: ArrayLike, title: str, shown: str) -> go.Figure:
    """One labelled bar per pattern."""
    labels = {"texttemplate": f"%{{x:{shown}}}", "textposition": "outside", "cliponaxis": False}
    bars = theme.pattern_bars(patterns, values, shown, **labels)
    across = theme.axis(title, showgrid=True, tickformat=".0%" if "%" in shown else None)
    low, high = np.asarray(values).min(initial=0), np.asarray(values).max(initial=0)
    room = 0.2 * (high - low) or 1  # for the labels
    across["range"] = [low - room * (low < 0), high + room]
    layout: theme.Spec = theme.pattern_rows(patterns) | {"margin": theme.UNTITLED}
    return theme.chart([bars], xaxis=across, **layout)


def weights_comparison(
    names: list[str], tables: list[pd.DataFrame], patterns: list[Pattern], column: str = "lambda"
) -> go.Figure:
    """A panel per run, on one scale. A pattern that a run lacks has no bar there."""
    traces, layout, notes = [], theme.pattern_rows(patterns), []
    domains = theme.side_by_side(len(tables))
    for n, (name, table, domain) in enumerate(zip(names, tables, domains, strict=True)):
        rows, on = table.reindex([pattern.name for pattern in patterns]), theme.suffix(n)
        if column == "lambda":
            spread = theme.SPREAD | {"array": list(rows["lambda_std"])}
        else:
            spread = theme.interval(*(rows[column + end] for end in ("", "_low", "_high")))
        title, shown = PANELS[column]
        traces.append(
            theme.pattern_bars(patterns, rows[column], shown, xaxis=f"x{on}", error_x=spread)
        )
        matches = "x" if n else None
        layout[f"xaxis{on}"] = theme.axis(title, domain=domain, showgrid=True, matches=matches)
        notes.append(theme.heading(f"<b>{theme.plain(name, 110 // len(tables))}</b>", domain[0]))
    return theme.chart(traces, annotations=notes, **layout)
