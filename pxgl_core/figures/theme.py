"""One look for every figure. Each colour reads on the light theme and on the dark one."""

from html import escape
from typing import Any

import plotly.graph_objects as go

from pxgl_core.figures.colours import ACCENT, GREY, pattern_colour
from pxgl_core.figures.icons import icon_uri
from pxgl_core.patterns.pattern import Pattern

GRID = "rgba(136, 146, 160, 0.18)"
ROW_HEIGHT = 34
UNTITLED = {"l": 8, "r": 12, "t": 8, "b": 52}  # margins for a chart with nothing above it
LEGEND = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "title": None}
SPREAD = {"type": "data", "color": GREY, "thickness": 1.5, "width": 3}

Spec = dict[str, Any]


def plain(text: str, most: int = 40) -> str:
    """Text for plotly, which would read tags and entities in it."""
    return escape(text if len(text) <= most else text[: most - 1] + "…", quote=False)


def chart(traces: list[Spec], height: int = 280, **layout: Any) -> go.Figure:
    base = {
        "height": height,
        "margin": {"l": 8, "r": 12, "t": 30, "b": 8},
        "paper_bgcolor": "rgba(0, 0, 0, 0)",
        "plot_bgcolor": "rgba(0, 0, 0, 0)",
        "font": {"size": 13},
        "showlegend": False,
        "legend": LEGEND,
        "dragmode": False,
        "modebar": {"bgcolor": "rgba(0, 0, 0, 0)", "color": GREY, "activecolor": ACCENT},
        "barcornerradius": 3,
    }
    return go.Figure(traces, base | layout)


def axis(title: str = "", **options: Any) -> Spec:
    heading = {"text": title, "font": {"size": 13}, "standoff": 10}
    return {"title": heading, "automargin": True, "gridcolor": GRID, "fixedrange": True} | options


def heading(text: str, x: float, y: float = 1) -> Spec:
    """The title of one panel in a figure of several."""
    place = {"xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "bottom"}
    return place | {"text": text, "x": x, "y": y, "showarrow": False, "align": "left"}


def suffix(panel: int) -> str:
    """Plotly names the panels' axes x, x2, x3 and so on."""
    return str(panel + 1) if panel else ""


def side_by_side(count: int, gap: float = 0.04) -> list[list[float]]:
    """The horizontal domains of equal panels."""
    width = (1 - gap * (count - 1)) / count
    return [[n * (width + gap), min(n * (width + gap) + width, 1)] for n in range(count)]


def named_rows(names: list[str], most: int = 28, **options: Any) -> Spec:
    """A vertical axis with a row per name, from the top. Rows are numbers: names may repeat."""
    ticks: Spec = {"tickvals": list(range(len(names))), "ticktext": [plain(n, most) for n in names]}
    span: Spec = {"range": [len(names) - 0.5, -0.5], "showgrid": False, "zeroline": False}
    return axis(**ticks, **span, tickfont={"size": 14}, **options)


def pattern_rows(patterns: list[Pattern]) -> Spec:
    """Layout for a chart with a row per pattern, each with its icon."""
    place = {"xref": "paper", "yref": "y", "x": -0.004, "xanchor": "right", "yanchor": "middle"}
    return {
        "yaxis": named_rows([pattern.title for pattern in patterns], ticklabelstandoff=30),
        "images": [
            place | {"source": icon_uri(pattern), "y": row, "sizex": 0.2, "sizey": 0.7}
            for row, pattern in enumerate(patterns)
        ],
        "height": ROW_HEIGHT * len(patterns) + 84,
    }


def pattern_bars(patterns: list[Pattern], values: Any, shown: str = ".2f", **more: Any) -> Spec:
    return {
        "type": "bar",
        "orientation": "h",
        "x": list(values),
        "y": list(range(len(patterns))),
        "width": 0.62,
        "marker": {"color": list(map(pattern_colour, patterns))},
        "hovertext": [plain(pattern.title) for pattern in patterns],
        "hovertemplate": f"%{{hovertext}}: %{{x:{shown}}}<extra></extra>",
    } | more


def interval(middle: Any, low: Any, high: Any) -> Spec:
    return SPREAD | {"array": list(high - middle), "arrayminus": list(middle - low)}


def line(x: Any, y: Any, colour: str, name: str, **more: Any) -> Spec:
    trace = {"type": "scatter", "mode": "lines", "line": {"color": colour, "width": 2.5}}
    return trace | {"x": list(x), "y": list(y), "name": plain(name)} | more


def band(x: Any, low: Any, high: Any, colour: str, **more: Any) -> Spec:
    outline = {"x": [*x, *list(x)[::-1]], "y": [*low, *list(high)[::-1]], "line": {"width": 0}}
    fill = {"fill": "toself", "fillcolor": colour, "opacity": 0.2, "hoverinfo": "skip"}
    return {"type": "scatter", "mode": "lines", "showlegend": False} | outline | fill | more
