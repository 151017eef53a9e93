"""One column of a census as something to read and to draw."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pxgl_core.data.dataset import Dataset
from pxgl_core.patterns.counted import Counted
from pxgl_core.patterns.subgraphs import examples

BONDS = {"single": "–", "double": "=", "triple": "≡", "aromatic": ":", "": "–"}
MOST_SPELLED_NODES = 16


@dataclass(frozen=True)
class Subgraph:
    """An example occurrence. A bare shape has empty labels."""

    graph: int
    nodes: tuple[int, ...]  # their numbers in that graph; a subtree's root comes first
    labels: tuple[str, ...]
    edges: tuple[tuple[int, int, str], ...]  # two places in `nodes`, and a label
    depth: int | None = None  # of a rooted subtree

    @cached_property
    def _neighbours(self) -> list[dict[int, str]]:
        neighbours: list[dict[int, str]] = [{} for _ in self.nodes]
        for a, b, label in self.edges:
            neighbours[a][b] = neighbours[b][a] = label
        return neighbours

    @property
    def name(self) -> str:
        """Such as `ring of 6` or `C–N(=O)–O`. Digits in braces close rings."""
        if self.depth is not None:
            root = self.labels[0] or "a node"
            if not self.depth:
                return f"node {root}"
            small = any(self.labels) and len(self.nodes) <= MOST_SPELLED_NODES
            seen = self._spelled(0) if small else f"{len(self.nodes)} nodes"
            return f"{self.depth} step{'s' * (self.depth > 1)} around {root}: {seen}"
        if not any(self.labels) and not any(label for *_, label in self.edges):
            return self._shape_name()
        return self._spelled(self._end)

    @property
    def _end(self) -> int:
        return min(range(len(self.nodes)), key=lambda n: (len(self._neighbours[n]), self.labels[n]))

    def _shape_name(self) -> str:
        size, edges = len(self.nodes), len(self.edges)
        degrees = sorted(map(len, self._neighbours), reverse=True)
        if edges == size - 1 and degrees[0] <= 2:
            return f"path of {size}" if size > 2 else "edge"
        if edges == size - 1 and degrees[0] == edges:
            return f"star with {edges} leaves"
        if degrees[0] == degrees[-1] == 2:
            return f"ring of {size}" if size > 3 else "triangle"
        if degrees[-1] == size - 1:
            return f"clique of {size}"
        if degrees[0] == size - 1 and degrees[1] == degrees[-1] == 3:
            return f"wheel with {size - 1} spokes"
        kind = "tree" if edges < size else "shape"
        return f"{kind} of {size}: {self._spelled(self._end)}"

    def _spelled(self, start: int) -> str:
        """Depth first, with side branches in brackets, as chemists write molecules."""
        children: dict[int, list[int]] = {}
        closures: dict[int, str] = dict.fromkeys(range(len(self.nodes)), "")
        rings = []

        def visit(node: int, parent: int) -> None:
            children[node] = []
            for other in sorted(self._neighbours[node], key=lambda n: len(self._neighbours[n])):
                if other not in children:
                    children[node].append(other)
                    visit(other, node)
                elif other != parent and (other, node) not in rings:
                    rings.append((node, other))
                    closures[other] += f"{{{len(rings)}}}"
                    closures[node] += f"{{{bond(node, other).strip('–')}{len(rings)}}}"

        def bond(a: int, b: int) -> str:
            label = self._neighbours[a][b]
            return BONDS.get(label, f"–[{label}]–")

        def spell(node: int) -> str:
            branches = [bond(node, child) + spell(child) for child in children[node]]
            label = self.labels[node] or "•"
            own = f"[{label}]" if " " in label else label
            sides = "".join(f"({branch})" for branch in branches[:-1])
            return own + closures[node] + sides + "".join(branches[-1:])

        visit(start, start)
        return spell(start)


def describe(counted: Counted, m: int, column: int) -> Subgraph:
    dataset, census = counted.dataset, counted.censuses[m]
    graph = int(census.example_graphs[column])
    if counted.patterns[m].family == "subtree":
        return ball(dataset, graph, int(census.example_nodes[column, 0]), int(census.sizes[column]))
    example = examples(dataset, census, np.array([column]))
    bare = bool(example.bare[0])
    labels = _names(() if bare else dataset.node_label_names, dataset.node_labels[example.nodes])
    bonds = _names(() if bare else dataset.edge_label_names, example.edge_labels)
    edges = tuple((a, b, bond) for (a, b), bond in zip(example.edges.tolist(), bonds, strict=True))
    return Subgraph(
        graph, tuple((example.nodes - dataset.node_offsets[graph]).tolist()), labels, edges
    )


def ball(dataset: Dataset, graph: int, root: int, depth: int) -> Subgraph:
    """The nodes and edges that a rooted subtree sees."""
    first, places, edges = dataset.node_offsets[graph], {root: 0}, []
    done = 0
    for _ in range(depth):
        for node in list(places)[done:]:
            arcs = slice(*dataset.edge_offsets[first + node : first + node + 2])
            bonds = _names(dataset.edge_label_names, dataset.edge_labels[arcs])
            for other, bond in zip(dataset.neighbours[arcs].tolist(), bonds, strict=True):
                if places.setdefault(other, len(places)) > done:
                    edges.append((done, places[other], bond))
            done += 1
    labels = _names(dataset.node_label_names, dataset.node_labels[first + np.array(list(places))])
    return Subgraph(graph, tuple(places), labels, tuple(edges), depth)


def _names(names: tuple[str, ...], codes: np.ndarray) -> tuple[str, ...]:
    return tuple(names[code] if names else "" for code in codes)
