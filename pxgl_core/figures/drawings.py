"""Graphs and subgraphs as pictures."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from pxgl_core.data.dataset import Dataset
from pxgl_core.data.molecules import is_molecular
from pxgl_core.figures import colours
from pxgl_core.figures.icons import icon_uri
from pxgl_core.figures.layout import excerpt, place
from pxgl_core.figures.molecules import atom_positions, molecule_uri
from pxgl_core.figures.picture import Edge, Node, Picture
from pxgl_core.figures.words import class_label, subgraph_title
from pxgl_core.patterns.describe import Subgraph
from pxgl_core.patterns.pattern import Pattern

MOST_NODES = 200
SMALL_NODES = 80  # in a thumbnail
EDGES_PER_NODE = 6
STROKES = {"double": 2, "triple": 3}

Pair = tuple[int, int]


@dataclass(frozen=True)
class Marks:
    """Colours for some nodes and edges of a graph. The nodes that matter most come first."""

    nodes: Mapping[int, str] = field(default_factory=dict)
    edges: Mapping[Pair, str] = field(default_factory=dict)
    fills: bool = False  # the colours replace those of the labels, and nothing fades


def lit(nodes: Iterable[int], edges: np.ndarray, colour: str) -> Marks:
    pairs = [(a, b) for a, b in np.sort(edges, axis=1).tolist()]
    return Marks(dict.fromkeys(map(int, nodes), colour), dict.fromkeys(pairs, colour))


def heat(scores: np.ndarray, toward: str, against: str) -> Marks:
    """Each node in the colour of what it pushes toward, paler the less it does."""
    shares = np.abs(scores) / (np.abs(scores).max(initial=0) or 1)
    shades = {
        node: colours.blend("#EEF1F5", toward if scores[node] > 0 else against, shares[node])
        for node in np.argsort(-shares).tolist()
    }
    return Marks(shades, fills=True)


def graph_picture(
    dataset: Dataset,
    graph: int,
    marks: Marks | None = None,
    *,
    most: int = MOST_NODES,
    chemical: bool = False,
) -> Picture:
    """A large graph is cut down to what surrounds the marks. `chemical` draws molecules as such."""
    marks, one = marks or Marks(), dataset.subset([graph])
    size = len(one.node_labels)
    if chemical and is_molecular(dataset) and size <= MOST_NODES:
        return Picture(image=molecule_uri(one, marks.nodes, marks.edges))
    return _draw(one, _positions(one, marks.nodes, most), marks)


def named_picture(
    dataset: Dataset, graph: int, chosen: bool = False, marks: Marks | None = None
) -> Picture:
    """A thumbnail with the graph's name and class. A click on it reports its number."""
    target = int(dataset.targets[graph])
    return replace(
        graph_picture(dataset, graph, marks, most=SMALL_NODES, chemical=True),
        caption=dataset.graph_names[graph],
        note=class_label(dataset.class_names[target]) if target >= 0 else "",
        colour=colours.class_colour(target) if target >= 0 else "",
        value=str(graph),
        chosen=chosen,
    )


def neighbour_pictures(
    dataset: Dataset, graphs: np.ndarray, similarity: np.ndarray
) -> list[Picture]:
    return [
        replace(named_picture(dataset, int(graph)), remark=f"{alike:.0%} alike")
        for graph, alike in zip(graphs, similarity, strict=True)
    ]


def before_and_after(before: Dataset, after: Dataset) -> tuple[Picture, Picture]:
    """Two versions of one graph in the same layout. Lost edges stay as dashes."""
    positions = _positions(before, (), MOST_NODES)
    old, new = ({(a, b) for a, b in one.edge_list()[0].tolist()} for one in (before, after))
    changed = _draw(after, positions, Marks({}, dict.fromkeys(new - old, colours.ADDED), True))
    relabelled = before.node_labels != after.node_labels
    if before.degree_labels:  # those follow from the edges, which are marked already
        relabelled &= np.diff(before.edge_offsets) == np.diff(after.edge_offsets)
    nodes = [n._replace(outline=colours.ADDED * bool(relabelled[n.number])) for n in changed.nodes]
    lost = [
        Edge(a, b, colours.REMOVED, 1.8, dashed=True)
        for a, b in sorted(old - new)
        if a in positions and b in positions
    ]
    edges = (*changed.edges, *lost[: EDGES_PER_NODE * len(positions)])
    return _draw(before, positions, Marks()), replace(changed, nodes=tuple(nodes), edges=edges)


def with_ring(picture: Picture, node: int | None) -> Picture:
    """The same picture with one node marked as chosen."""
    nodes = [n._replace(outline=colours.ACCENT) if n.number == node else n for n in picture.nodes]
    return replace(picture, nodes=tuple(nodes))


def subgraph_picture(subgraph: Subgraph, pattern: Pattern, dataset: Dataset) -> Picture:
    """A subgraph alone. A rooted subtree has its root ringed."""
    colour, size = colours.pattern_colour(pattern), len(subgraph.nodes)
    pairs = np.array([edge[:2] for edge in subgraph.edges], np.int64).reshape(-1, 2)
    positions = _spread(size, pairs, [0], most=30)
    nodes = []
    for node, (x, y) in positions.items():
        name = subgraph.labels[node]
        fill = colours.label_colour(name, dataset.node_label_names) if name else colour
        root = subgraph.depth is not None and node == 0
        short = name.split()[-1] if dataset.degree_labels and name else name
        nodes.append(Node(node, x, y, fill, short, name, colour * root))
    edges = [
        Edge(a, b, colour, 1.4, STROKES.get(bond, 1), bond == "aromatic")
        for a, b, bond in subgraph.edges
        if a in positions and b in positions
    ]
    return Picture(
        tuple(nodes),
        tuple(edges),
        caption=subgraph_title(subgraph),
        icon=icon_uri(pattern),
        remark=_remark(len(nodes), size),
    )


def _positions(one: Dataset, focus: Iterable[int], most: int) -> dict[int, list[float]]:
    size = len(one.node_labels)
    if is_molecular(one) and size <= most:
        return dict(enumerate(atom_positions(one).tolist()))
    return _spread(size, one.edge_list()[0], list(focus)[: most // 4], most)


def _spread(size: int, edges: np.ndarray, focus: list[int], most: int) -> dict[int, list[float]]:
    shown = excerpt(size, edges, focus, most)
    inside = np.searchsorted(shown, edges[np.isin(edges, shown).all(axis=1)])
    return dict(zip(shown.tolist(), place(len(shown), inside).tolist(), strict=True))


def _draw(one: Dataset, positions: dict[int, list[float]], marks: Marks) -> Picture:
    fading, degrees = bool(marks.nodes) and not marks.fills, np.diff(one.edge_offsets)
    nodes = []
    for node, (x, y) in positions.items():
        code, mark = int(one.node_labels[node]), marks.nodes.get(node, "")
        name = one.node_label_names[code] if one.node_label_names and not one.degree_labels else ""
        fill = colours.label_colour(name, one.node_label_names) if name else mark or colours.FAINT
        title = f"Node {node}{f': {name}' * bool(name)}, degree {degrees[node]}"
        if marks.fills:
            nodes.append(Node(node, x, y, mark or fill, name, title))
        else:
            nodes.append(Node(node, x, y, fill, name, title, mark, fading and not mark))
    pairs, labels = one.edge_list()
    inside, edges = np.isin(pairs, list(positions)).all(axis=1), []
    for (a, b), label in zip(pairs[inside].tolist(), labels[inside], strict=True):
        bond = one.edge_label_names[label] if one.edge_label_names else ""
        mark = marks.edges.get((a, b), "")
        edges.append(Edge(a, b, mark or colours.GREY, 2.4 if mark else 1, STROKES.get(bond, 1)))
    remark, room = _remark(len(nodes), len(degrees)), max(EDGES_PER_NODE * len(nodes), 400)
    if len(edges) > room:
        order = np.random.default_rng(0).permutation(len(edges))
        edges = sorted((edges[n] for n in order), key=lambda edge: -edge.width)[:room]
        remark = ", ".join(filter(None, [remark, f"{room:,} of {len(pairs):,} edges"]))
    return Picture(tuple(nodes), tuple(edges), remark=remark)


def _remark(shown: int, size: int) -> str:
    return f"{shown} of {size:,} nodes" if shown < size else ""
