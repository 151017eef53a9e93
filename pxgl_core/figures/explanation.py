"""Pictures and charts for one prediction, and for the subgraphs that set a group apart."""

from dataclasses import replace

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from pxgl_core.explain.attribution import Explanation
from pxgl_core.figures import drawings, theme
from pxgl_core.figures.colours import ACCENT, GREY, pattern_colour, push_colours
from pxgl_core.figures.picture import Picture
from pxgl_core.figures.words import amount, subgraph_title
from pxgl_core.patterns.counted import Counted
from pxgl_core.patterns.pattern import Pattern
from pxgl_core.patterns.places import Places, places_in
from pxgl_core.training.trained import Trained

MOST_LIT = 40  # occurrences; more would light the whole of a dense graph
MOST_HOLDERS = 4
FEW_LIT = 3  # in a thumbnail, unless the claim is that a graph holds more


def pattern_named(counted: Counted, name: str) -> Pattern:
    return next(pattern for pattern in counted.patterns if pattern.name == name)


def address(pattern: str, column: int) -> str:
    """What a click on a subgraph reports."""
    return f"{column} {pattern}"


def row_at(table: pd.DataFrame, clicked: str | None) -> pd.Series:
    """The subgraph that a click reported, or else the first."""
    addresses = list(map(address, table["pattern"], table["column"]))
    return table.iloc[addresses.index(clicked) if clicked in addresses else 0]


def gallery(
    counted: Counted, table: pd.DataFrame, chosen: pd.Series | None = None
) -> list[Picture]:
    """For `Explanation.subgraphs` or `distinctive_subgraphs`."""
    pictures = []
    for index, row in table.iterrows():
        pattern = pattern_named(counted, row["pattern"])
        picture = drawings.subgraph_picture(row["subgraph"], pattern, counted.dataset)
        if "score" in row:
            note = (
                f"push {row['score']:+.2f} · {'' if row['exact'] else '≈'}{amount(row['count'])}×"
            )
        else:
            times = f"{amount(row['at_least'])}+ times: " * (row["at_least"] > 1)
            note = f"{times}{row['inside']:.0%} vs {row['outside']:.0%}"
            note += " · may be chance" * (row["p_value"] >= 0.05)
        value, picked = address(pattern.name, row["column"]), getattr(chosen, "name", None)
        pictures.append(replace(picture, note=note, value=value, chosen=index == picked))
    return pictures


def occurrences_picture(
    explanation: Explanation, row: pd.Series, *, chemical: bool, only: int | None = None
) -> Picture:
    """The graph with a subgraph lit: its first occurrences, or `only` the one of that number."""
    counted = explanation.counted
    pattern = pattern_named(counted, row["pattern"])
    places = explanation.places[counted.patterns.index(pattern)]
    found = places.of(row["column"])
    shown = found[:MOST_LIT] if only is None else found[only : only + 1]
    marks = lit_places(places, shown, explanation.edges, pattern)
    picture = drawings.graph_picture(counted.dataset, explanation.graph, marks, chemical=chemical)
    total = f"{'' if row['exact'] else 'about '}{amount(row['count'])}"
    note = f"{len(shown)} of {total} occurrence{'s' * (total != '1')} lit"
    return replace(
        picture, caption=subgraph_title(row["subgraph"]), note=note, colour=pattern_colour(pattern)
    )


def holder_pictures(
    trained: Trained, holders: np.ndarray, group: str | np.ndarray, row: pd.Series
) -> list[Picture]:
    """Thumbnails of a subgraph lit in its holders: first those of `group`, and not too large."""
    if isinstance(group, str):
        group = np.flatnonzero(trained.assigned == trained.outcomes.index(group))
    counted, dataset = trained.counted, trained.dataset
    pattern = pattern_named(counted, row["pattern"])
    alone = replace(counted, patterns=(pattern,), censuses=(counted[pattern.name],))
    excess = (dataset.node_counts[holders] - drawings.SMALL_NODES).clip(0)
    lit, pictures = int(np.clip(row["at_least"], FEW_LIT, MOST_LIT)), []
    for graph in holders[np.lexsort([excess, ~np.isin(holders, group)])[:MOST_HOLDERS]].tolist():
        (places,), edges = places_in(alone, graph), dataset.subset([graph]).edge_list()[0]
        marks = lit_places(places, places.of(row["column"])[:lit], edges, pattern)
        pictures.append(drawings.named_picture(dataset, graph, marks=marks))
    return pictures


def lit_places(
    places: Places, shown: np.ndarray, edges: np.ndarray, pattern: Pattern
) -> drawings.Marks:
    nodes, links = places.covered(shown)
    # The first occurrence leads, so that it is whole in the excerpt of a large graph.
    nodes = np.concatenate([places.covered(shown[:1])[0], nodes])
    return drawings.lit(nodes, edges[links], pattern_colour(pattern))


def occurrence_count(explanation: Explanation, row: pd.Series) -> int:
    """How many of a subgraph's occurrences can be shown."""
    counted = explanation.counted
    m = counted.patterns.index(pattern_named(counted, row["pattern"]))
    return len(explanation.places[m].of(row["column"]))


def heat_picture(explanation: Explanation, *, chemical: bool) -> Picture:
    colours = push_colours(explanation.target, len(explanation.outcomes))
    marks = drawings.heat(explanation.node_scores, *colours)
    dataset = explanation.counted.dataset
    return replace(
        drawings.graph_picture(dataset, explanation.graph, marks, chemical=chemical),
        caption="Each node's push",
        note=f"toward “{explanation.prediction}”; the other colour is against",
        colour=colours[0],
    )


def faithfulness_chart(check: pd.DataFrame, outcome: str) -> go.Figure:
    steps = check["removed"]
    traces = [
        theme.band(steps, check["random_low"], check["random_high"], GREY),
        theme.line(steps, check["random"], GREY, "As many edges at random", mode="lines+markers"),
        theme.line(steps, check["top"], ACCENT, "The top subgraphs", mode="lines+markers"),
    ]
    return theme.chart(
        traces,
        330,
        xaxis=theme.axis("Subgraphs cut out", dtick=1),
        yaxis=theme.axis(
            f"Probability of “{theme.plain(outcome, 24)}”", tickformat=".0%", range=[-0.03, 1.03]
        ),
        showlegend=True,
    )
