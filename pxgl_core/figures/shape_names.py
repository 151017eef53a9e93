"""Everyday names for the small shapes that belong to no family of their own."""

from collections import Counter
from itertools import combinations

from pxgl_core.patterns.describe import Subgraph

# By the nodes' degrees, falling, and the number of triangles.
NAMES = {
    ("3221", 1): "triangle with a tail",
    ("3322", 2): "diamond",
    ("32111", 0): "fork with a short handle",
    ("32221", 0): "square with a tail",
    ("32221", 1): "triangle with a long tail",
    ("33211", 1): "triangle with tails at two corners",
    ("42211", 1): "triangle with two tails at one corner",
    ("33222", 0): "three routes between two nodes",
    ("33222", 1): "house",
    ("42222", 2): "bow tie",
    ("33321", 2): "diamond with a tail at its tip",
    ("43221", 2): "diamond with a tail at its side",
    ("33332", 2): "diamond with a handle",
    ("43322", 3): "fan of three triangles",
    ("44222", 3): "three triangles on one edge",
    ("43331", 4): "clique of 4 with a tail",
    ("44332", 5): "clique of 4 with a roof",
    ("44433", 7): "clique of 5 less an edge",
    ("331111", 0): "double fork",
    ("421111", 0): "three-pronged fork",
}
# These two differ only in whether the fork has two leaves next to it.
FORKS_OF_SIX = {2: "fork with a long handle", 1: "path of 5 with a middle branch"}


def shape_name(subgraph: Subgraph) -> str | None:
    """With the families' own names, these tell apart all shapes of the default patterns."""
    edges = {frozenset((a, b)) for a, b, _ in subgraph.edges}
    degrees = Counter(node for edge in edges for node in edge)
    falling = "".join(str(degree) for _, degree in degrees.most_common())
    if falling == "322111":
        return FORKS_OF_SIX[sum({degrees[node] for node in edge} == {1, 3} for edge in edges)]
    trios = combinations(degrees, 3)
    triangles = sum(edges.issuperset(map(frozenset, combinations(trio, 2))) for trio in trios)
    return NAMES.get((falling, triangles))
