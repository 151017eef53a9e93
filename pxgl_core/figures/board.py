"""Pictures in a grid on one pyvis canvas, with a template that fetches nothing from outside."""

from collections.abc import Sequence
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

from pxgl_core.figures.picture import Picture
from pxgl_core.figures.templates import template

SCRIPT = "vis-network.min.js"
GAP = 8
BENDS = {1: [0.0], 2: [0.16, -0.16], 3: [0.28, 0.0, -0.28]}


@cache
def script_folder() -> Path:
    """Where pyvis keeps its copy of vis-network."""
    spec = find_spec("pyvis")
    assert spec and spec.origin
    return max(Path(spec.origin).parent.glob(f"lib/vis-*/{SCRIPT}")).parent


def board_height(pictures: int, columns: int, cell_height: int) -> int:
    return max(-(-pictures // columns), 1) * (cell_height + GAP) - GAP


def board_html(
    pictures: Sequence[Picture],
    *,
    columns: int = 1,
    cell_height: int = 380,
    name: str = "",
    editable: bool = False,
    script_url: str = "",
) -> str:
    """A whole page. Without `script_url` it carries vis-network inside it.

    Clicks are posted to the parent window under `name`: a picture's value or, if `editable`,
    "node 3" and "edge 3 5".
    """
    from pyvis.network import Network  # slow to import: it brings IPython

    # Directed only so that pyvis neither searches for repeated edges nor drops double bonds.
    network = Network(directed=True)
    for cell, picture in enumerate(pictures):
        for node in picture.nodes:
            network.add_node(f"{cell} {node.number}", cell=cell, drawn=node._asdict())
        for edge in picture.edges:
            for bend in BENDS[edge.strokes]:
                ends = f"{cell} {edge.a}", f"{cell} {edge.b}"
                network.add_edge(*ends, arrows="", cell=cell, bend=bend, drawn=edge._asdict())
    page = {
        "pictures": pictures,
        "grid": {"columns": columns, "height": cell_height, "gap": GAP},
        "settings": {"name": name, "editable": editable},
        "script_url": script_url,
        "script": "" if script_url else (script_folder() / SCRIPT).read_text(encoding="utf-8"),
    }
    # In notebook mode pyvis renders `template` as it is, so ours is compiled only once.
    network.template = SimpleNamespace(render=partial(template("board.html").render, page))
    return network.generate_html(notebook=True)
