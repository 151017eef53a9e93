import numpy as np

from pxgl_core.explain.colouring import Colouring
from pxgl_core.explain.projections import Spaces, project
from pxgl_core.figures.embeddings import embedding_plots
from pxgl_core.patterns.families import SEVEN
from pxgl_core.patterns.pattern import parse_patterns


def plots_of(points, classes):
    """Graph numbers are ten times the rows, so that the two cannot be confused."""
    count, names = len(points), ("g", *SEVEN)
    spaces = Spaces(names, 10 * np.arange(count), np.arange(count) % 5 == 0, np.stack([points] * 8))
    return embedding_plots(
        spaces,
        dict.fromkeys(names, project(points)),
        method="pca",
        patterns=parse_patterns(SEVEN),
        colouring=Colouring(np.repeat(classes, 10), ("<b>a", "b")),
        separation=dict.fromkeys(names, 0.5),
        names=tuple(f"<i>{graph}" for graph in range(10 * count)),
    )


def test_a_selection_lights_the_same_graphs_in_every_panel():
    plots = plots_of(np.random.default_rng(0).normal(size=(50, 4)), np.arange(50) % 2)
    lit = {space: set() for space in range(8)}
    for trace, markers in zip(plots.figure.data, plots.lit(np.array([0, 70, 490])), strict=False):
        lit[trace.meta] |= set(trace.customdata[markers])
    assert all(graphs == {0, 70, 490} for graphs in lit.values())


def test_identical_graphs_share_a_marker_that_shows_each_class():
    points = np.vstack([np.zeros((99, 3)), np.ones((1, 3))])
    plots = plots_of(points, (np.arange(100) > 70).astype(int))
    training = plots.figure.data[0]
    assert list(training.marker.color) == [0, 1, 1]
    outer, inner, single = training.marker.size
    assert outer > inner > single
    assert training.hovertext[0] == "&lt;i&gt;10 and 55 more"
    assert plots.lit(np.array([20]))[0] == [0]
    assert plots.figure.data[-2].name == "&lt;b&gt;a"


def test_many_graphs_stay_in_one_figure_with_all_of_g():
    plots = plots_of(np.random.default_rng(0).normal(size=(4000, 4)), np.arange(4000) % 2)
    drawn = [trace for trace in plots.figure.data if trace.meta is not None]
    assert {trace.type for trace in drawn} == {"scattergl"}
    assert sum(len(trace.x) for trace in drawn if trace.meta == 0) == 4000
    assert sum(len(trace.x) for trace in drawn) < 10_000
