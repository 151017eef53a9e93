"""A small drawing of each pattern."""

from base64 import b64encode
from functools import lru_cache
from itertools import combinations, pairwise
from math import cos, sin, tau

from pxgl_core.figures.colours import pattern_colour
from pxgl_core.patterns.pattern import Pattern

Points = list[tuple[float, float]]


def _ring(size: int) -> Points:
    return [(sin(tau * n / size), -cos(tau * n / size)) for n in range(size)]


def _loop(size: int) -> list[tuple[int, int]]:
    return list(pairwise([*range(size), 0]))


SPOKES = [(5, n) for n in range(5)]
SHAPES: dict[str, tuple[Points, list[tuple[int, int]]]] = {
    "path": ([(-1, 0.6), (-0.35, -0.6), (0.35, 0.6), (1, -0.6)], _loop(4)[:-1]),
    "tree": (
        [(0.2, -1), (-0.4, 0), (0.8, 0), (-0.9, 1), (0.1, 1)],
        [(0, 1), (0, 2), (1, 3), (1, 4)],
    ),
    "graphlet": (
        [(0, -1), (0.75, -0.2), (0.75, 1), (-0.75, 1), (-0.75, -0.2)],
        [*_loop(5), (1, 4)],
    ),
    "cycle": (_ring(6), _loop(6)),
    "clique": (
        [(-0.8, -0.8), (0.8, -0.8), (0.8, 0.8), (-0.8, 0.8)],
        list(combinations(range(4), 2)),
    ),
    "wheel": ([*_ring(5), (0, 0)], _loop(5) + SPOKES),
    "star": ([*_ring(5), (0, 0)], SPOKES),
    "subtree": (
        [(0, -1), (-0.65, 0), (0.65, 0), (-1, 1), (-0.33, 1), (0.33, 1), (1, 1)],
        [(0, 1), (0, 2), (1, 3), (1, 4), (2, 5), (2, 6)],
    ),
    "walk": (
        [(-1, 0.8), (0, 0.3), (-0.3, -0.9), (0.9, -0.5), (1, 0.9)],
        [*_loop(4)[:3], (3, 1), (1, 4)],
    ),
}
OWN_SHAPE = ([(0, -1), (0.9, 0), (0, 1), (-0.9, 0)], [*_loop(4), (1, 3)])


def svg_uri(svg: str) -> str:
    return "data:image/svg+xml;base64," + b64encode(svg.encode()).decode()


@lru_cache(maxsize=256)
def icon_uri(pattern: Pattern) -> str:
    unit, edges = SHAPES.get(pattern.family, OWN_SHAPE)
    points = [(round(24 + 18 * x), round(24 + 18 * y)) for x, y in unit]
    strokes = "".join("M{} {}L{} {}".format(*points[a], *points[b]) for a, b in edges)
    dots = "".join(f'<circle cx="{x}" cy="{y}" r="3"/>' for x, y in points)
    colour = pattern_colour(pattern)
    return svg_uri(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 48 48" width="48" height="48" '
        'preserveAspectRatio="xMaxYMid" '  # plotly gives it a wide box that ends at the axis
        f'fill="{colour}" stroke="{colour}" stroke-width="2.6"><path d="{strokes}"/>{dots}</svg>'
    )
