import numpy as np

from pxgl_core.explain.colouring import Colouring
from pxgl_core.explain.projections import Spaces, project
from pxgl_core.figures.embeddings import embedding_plots
from pxgl_core.figures.markers import MOST_SHADES, scatter
from pxgl_core.patterns.families import SEVEN
from pxgl_core.patterns.pattern import parse_patterns

CLOUD = np.random.default_rng(0).normal(size=(50, 4))


def plots_of(points, classes, **options):
    """Graph numbers are ten times the rows, so that the two cannot be confused."""
    count, names = len(points), ("g", *SEVEN)
    spaces = Spaces(names, 10 * np.arange(count), np.arange(count) % 5 == 0, np.stack([points] * 8))
    return embedding_plots(
        spaces,
        {name: project(np.roll(points, n, axis=0)) for n, name in enumerate(names)},
        method="pca",
        patterns=parse_patterns(SEVEN),
        colouring=Colouring(np.repeat(classes, 10), ("<b>a", "b")),
        separation=dict.fromkeys(names, 0.5),
        names=tuple(f"<i>{graph}" for graph in range(10 * count)),
        **options,
    )


def drawn_in_frames(plots, selection):
    """For each small panel, where the selected graphs are lit inside its frame."""
    lit = [
        (trace.customdata[marker], trace.x[marker], trace.y[marker])
        for trace, markers in zip(plots.figure.data, plots.lit(selection), strict=False)
        for marker in markers
        if trace.xaxis == "x2"
    ]
    return [
        {graph: (x, y) for graph, x, y in lit if box.x0 < x < box.x1 and box.y0 < y < box.y1}
        for box in plots.figure.layout.shapes[1:]
    ]


def test_a_selection_lights_the_same_graphs_in_every_panel():
    plots, selection = plots_of(CLOUD, np.arange(50) % 2), np.array([0, 70, 490])
    large = zip(plots.figure.data[:2], plots.lit(selection), strict=False)
    assert {graph for trace, lit in large for graph in trace.customdata[lit]} == set(selection)
    assert list(map(set, drawn_in_frames(plots, selection))) == [set(selection)] * 7


def test_a_lasso_in_any_small_panel_catches_what_is_drawn_there():
    plots = plots_of(CLOUD, np.arange(50) % 2)
    spots = [panel[70] for panel in drawn_in_frames(plots, np.array([70]))]
    assert np.allclose(plots.spots(70)[1:], spots)
    for x, y in spots:
        xs, ys = x + 1e-4 * np.array([-1, 1, 1, -1]), y + 1e-4 * np.array([-1, -1, 1, 1])
        assert list(plots.lassoed(xs, ys, small=True)) == [70]


def test_any_space_can_take_the_large_panel():
    plots = plots_of(CLOUD, np.arange(50) % 2, large="cycle")
    titles = [note.text for note in plots.figure.layout.annotations]
    assert titles[:2] == ["<b>Cycles</b> 50%", "<b>All (g)</b> 50%"]
    own = project(np.roll(CLOUD, 1 + SEVEN.index("cycle"), axis=0))
    assert plots.spots(70)[0] == own.coordinates[7].tolist()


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
    drawn = [trace for trace in plots.figure.data if trace.customdata is not None]
    assert {trace.type for trace in drawn} == {"scattergl"}
    assert sum(len(trace.x) for trace in drawn if trace.xaxis == "x") == 4000
    assert len({trace.xaxis for trace in drawn}) == 2  # each costs a WebGL set-up
    assert sum(len(trace.x) for trace in drawn) < 10_000


def test_amounts_come_in_few_shades_that_span_their_range():
    amounts, spots = np.linspace(2, 9, 500), np.random.default_rng(0).normal(size=(500, 2))
    (drawn,) = scatter(
        np.arange(500), spots, np.ones(500, bool), Colouring(amounts), ("",) * 500, 4
    )
    shades = drawn.trace["marker"]["color"][drawn.markers]
    assert len(set(shades)) == MOST_SHADES
    assert np.abs(shades - amounts).max() < 0.12
