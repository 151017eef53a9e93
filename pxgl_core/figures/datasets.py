"""Charts that describe a dataset before any model has seen it."""

import numpy as np
import plotly.graph_objects as go

from pxgl_core.data.dataset import Dataset
from pxgl_core.figures import theme
from pxgl_core.figures.colours import ACCENT, class_colour
from pxgl_core.figures.words import class_label

MOST_CLASSES = 10
BINS = 30


def class_sizes_chart(dataset: Dataset) -> go.Figure:
    """The largest classes, in the dataset's order."""
    sizes = list(dataset.class_sizes.values())
    shown = np.sort(np.argsort(sizes)[::-1][:MOST_CLASSES]).tolist()
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": [sizes[number] for number in shown],
        "y": list(range(len(shown))),
        "width": 0.6,
        "marker": {"color": list(map(class_colour, shown))},
        "texttemplate": "%{x:,}",
        "hoverinfo": "skip",
    }
    rows = theme.named_rows([class_label(dataset.class_names[number]) for number in shown])
    return theme.chart([bars], 250, xaxis=theme.axis("Graphs", showgrid=True), yaxis=rows)


def graph_sizes_chart(dataset: Dataset) -> go.Figure:
    sizes, names = dataset.node_counts, list(map(class_label, dataset.class_names))
    step = max(-(-int(np.ptp(sizes)) // BINS), 1)
    edges = np.arange(sizes.min(), sizes.max() + step + 1, step) - 0.5
    if 0 < len(names) <= MOST_CLASSES:
        groups = [(name, class_colour(n), dataset.targets == n) for n, name in enumerate(names)]
    else:
        groups = [("All graphs", ACCENT, sizes >= 0)]
    bars = [_histogram(sizes[members], edges, name, colour) for name, colour, members in groups]
    return _stacked(bars, "Nodes in a graph", "Graphs")


def threshold_chart(values: np.ndarray, threshold: float, target: str) -> go.Figure:
    """A numeric target on either side of its cut."""
    edges, high = np.histogram_bin_edges(values, 2 * BINS), values >= threshold
    bars = [
        _histogram(values[side], edges, f"{sign} {threshold:g}: {side.sum():,}", class_colour(n))
        for n, (sign, side) in enumerate([("<", ~high), ("≥", high)])
    ]
    return _stacked(bars, theme.plain(target), "Rows").add_vline(threshold, line_color=ACCENT)


def _histogram(values: np.ndarray, edges: np.ndarray, name: str, colour: str) -> theme.Spec:
    return {
        "type": "bar",
        "x": ((edges[1:] + edges[:-1]) / 2).tolist(),
        "y": np.histogram(values, edges)[0].tolist(),
        "name": theme.plain(name),
        "marker": {"color": colour},
    }


def _stacked(bars: list[theme.Spec], across: str, up: str) -> go.Figure:
    return theme.chart(
        bars,
        250,
        xaxis=theme.axis(across),
        yaxis=theme.axis(up),
        barmode="stack",
        bargap=0.08,
        showlegend=len(bars) > 1,
        legend=theme.LEGEND | {"traceorder": "normal"},
    )
