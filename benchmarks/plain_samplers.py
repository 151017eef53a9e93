"""The paper's sampling in networkx: Q subgraphs per pattern, distinct under the WL test."""

import random
from collections.abc import Callable, Iterator
from itertools import combinations, islice, pairwise

import networkx as nx

from pxgl_core.patterns.families import FAMILIES

Q = 10
TRIES = 5 * Q  # so that a graph with fewer than Q distinct subgraphs ends soon

Edges = list[tuple[int, int]]
Sampler = Callable[[nx.Graph, random.Random], Iterator[Edges]]
"""Yields one candidate per try, or no edges where the try failed."""


def _size(family: str, rng: random.Random) -> int:
    return rng.randint(*FAMILIES[family].sizes)


def _grow(graph: nx.Graph, size: int, rng: random.Random, *, chain: bool = False) -> Edges:
    nodes, edges = [rng.randrange(len(graph))], Edges()
    while len(nodes) < size:
        ends = nodes[-1:] if chain else nodes
        frontier = [(a, b) for a in ends for b in graph[a] if b not in nodes]
        if not frontier:
            break
        edges.append(rng.choice(frontier))
        nodes.append(edges[-1][1])
    return edges


def paths(graph: nx.Graph, rng: random.Random) -> Iterator[Edges]:
    while True:
        yield _grow(graph, _size("path", rng), rng, chain=True)


def trees(graph: nx.Graph, rng: random.Random) -> Iterator[Edges]:
    while True:
        edges = _grow(graph, _size("tree", rng), rng)
        ends = [node for edge in edges for node in edge]
        yield edges if any(ends.count(node) > 2 for node in ends) else []


def graphlets(graph: nx.Graph, rng: random.Random) -> Iterator[Edges]:
    while True:
        nodes = {node for edge in _grow(graph, _size("graphlet", rng), rng) for node in edge}
        yield [pair for pair in combinations(nodes, 2) if len(nodes) > 2 and graph.has_edge(*pair)]


def cycles(graph: nx.Graph, rng: random.Random) -> Iterator[Edges]:
    for ring in nx.chordless_cycles(graph, FAMILIES["cycle"].sizes[1]):
        yield list(pairwise([*ring, ring[0]]))


def cliques(graph: nx.Graph, rng: random.Random) -> Iterator[Edges]:
    for clique in nx.find_cliques(graph):
        if len(clique) > 2:
            yield list(combinations(rng.sample(clique, min(_size("clique", rng), len(clique))), 2))


def wheels(graph: nx.Graph, rng: random.Random) -> Iterator[Edges]:
    for hub in rng.sample(list(graph), len(graph)):
        if graph.degree[hub] > 3:
            around = graph.subgraph(graph[hub])
            for ring in nx.chordless_cycles(around, FAMILIES["wheel"].sizes[1] - 1):
                edges = [*pairwise([*ring, ring[0]]), *((hub, node) for node in ring)]
                yield edges if len(ring) > 3 else []


def stars(graph: nx.Graph, rng: random.Random) -> Iterator[Edges]:
    hubs = [node for node, degree in graph.degree if degree > 2]
    while hubs:
        hub, leaves = rng.choice(hubs), list[int]()
        for node in rng.sample(list(graph[hub]), graph.degree[hub]):
            if not any(graph.has_edge(node, leaf) for leaf in leaves):
                leaves.append(node)
        yield [(hub, leaf) for leaf in leaves[: _size("star", rng) - 1] if len(leaves) > 2]


SAMPLERS: dict[str, Sampler] = {
    "path": paths,
    "tree": trees,
    "graphlet": graphlets,
    "cycle": cycles,
    "clique": cliques,
    "wheel": wheels,
    "star": stars,
}


def sample(graph: nx.Graph, family: str, rng: random.Random) -> list[nx.Graph]:
    """Up to Q subgraphs with the graph's own node numbers. A repeated draw is not hashed again."""
    distinct: dict[str, nx.Graph] = {}
    drawn: set[frozenset[frozenset[int]]] = {frozenset()}
    for edges in islice(SAMPLERS[family](graph, rng), TRIES if len(graph) else 0):
        if (key := frozenset(map(frozenset, edges))) not in drawn:
            drawn.add(key)
            subgraph = nx.Graph(edges)
            for node, data in subgraph.nodes.items():
                data["label"] = graph.nodes[node].get("label", "")
            hashed = nx.weisfeiler_lehman_graph_hash(subgraph, node_attr="label")
            distinct.setdefault(hashed, subgraph)
            if len(distinct) == Q:
                break
    return list(distinct.values())


def sample_all(graphs: list[nx.Graph]) -> list[list[list[nx.Graph]]]:
    """By graph, then by pattern."""
    rng = random.Random(0)
    return [[sample(graph, family, rng) for family in SAMPLERS] for graph in graphs]
