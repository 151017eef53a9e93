"""Pictures as SVG images, for pages that run no scripts."""

from html import escape

import numpy as np

from pxgl_core.figures.icons import svg_uri
from pxgl_core.figures.picture import Picture


def picture_uri(picture: Picture, width: int, height: int) -> str:
    if picture.image or not picture.nodes:
        return picture.image or _svg([], width, height)
    points, scale = _fitted(np.array([node[1:3] for node in picture.nodes]), width, height, most=50)
    at = dict(zip((node.number for node in picture.nodes), points.tolist(), strict=True))
    radius, shapes = float(np.clip(0.4 * scale, 2.5, 10)), []
    for edge in picture.edges:
        path, wide = "M{} {}L{} {}".format(*at[edge.a], *at[edge.b]), 1.3 * edge.width
        dashes = ' stroke-dasharray="4 3"' * edge.dashed
        # A multiple bond is a wide line, split by narrower ones of the other colour.
        for layer, strokes in enumerate(range(2 * edge.strokes - 1, 0, -2)):
            ink = "white" if layer % 2 else edge.colour
            shapes.append(
                f'<path d="{path}" stroke="{ink}" stroke-width="{wide * strokes:.1f}"{dashes}/>'
            )
    for node in picture.nodes:
        (x, y), ring = at[node.number], 2 if node.outline else 0.6
        label = escape(node.label) if radius >= 5 and len(node.label) <= 3 else ""
        shapes.append(
            f'<g opacity="{0.45 if node.faded else 1}"><circle cx="{x}" cy="{y}" r="{radius:.1f}" '
            f'fill="{node.colour}" stroke="{node.outline or "#6b7685"}" stroke-width="{ring}"/>'
            f'<text x="{x}" y="{y}" dy=".35em" font-size="{1.1 * radius:.1f}">{label}</text></g>'
        )
    return _svg(shapes, width, height)


def scatter_uri(points: np.ndarray, colours: list[str], width: int = 560, height: int = 280) -> str:
    dots = [
        f'<circle cx="{x}" cy="{y}" r="3.5" fill="{colour}" opacity=".75"/>'
        for (x, y), colour in zip(_fitted(points, width, height)[0].tolist(), colours, strict=True)
    ]
    return _svg(dots, width, height)


def _fitted(
    points: np.ndarray, width: int, height: int, most: float = 1e9
) -> tuple[np.ndarray, float]:
    """The points centred in a box, and the scale that made them fit."""
    box, spans = np.array([width, height]), np.ptp(points, axis=0)
    scale = min(float(((box - 26) / spans.clip(1e-9)).min()), most)
    return ((points - points.min(axis=0) - spans / 2) * scale + box / 2).round(1), scale


def _svg(shapes: list[str], width: int, height: int) -> str:
    return svg_uri(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
        f'font-family="sans-serif" text-anchor="middle">{"".join(shapes)}</svg>'
    )
