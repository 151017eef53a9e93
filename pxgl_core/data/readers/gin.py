"""The text format of the GIN and DGCNN papers' code.

A count of graphs comes first. Each graph is a line "nodes class", and each of its nodes a line
"label degree neighbours attributes".
"""

import re

import networkx as nx

from pxgl_core.data.files import File
from pxgl_core.errors import InputError

OPENING = re.compile(rb"\d+\s*\n\d+ -?\d+\s*\n\d+ (0\s|[1-9]\d* \d)")


def is_gin(file: File) -> bool:
    if file.suffix != ".txt":
        return False
    with file.open() as stream:
        return bool(OPENING.match(stream.read(200)))


def read_gin(file: File) -> list[nx.Graph]:
    numbered = enumerate(file.text().splitlines(), 1)
    lines = ((number, line.split()) for number, line in numbered if line.strip())
    graphs, number = [], 1
    try:
        for _ in range(int(next(lines)[1][0])):
            number, (size, label) = next(lines)
            graph, edges = nx.Graph(label=label), []
            for node in range(int(size)):
                number, (tag, degree, *rest) = next(lines)
                others = [int(other) for other in rest[: int(degree)]]
                if len(others) != int(degree) or not all(0 <= v < int(size) for v in others):
                    raise ValueError
                graph.add_node(node, node_label=tag, x=list(map(float, rest[len(others) :])))
                edges += [(node, other) for other in others]
            graph.add_edges_from(edges)
            graphs.append(graph)
    except (ValueError, StopIteration) as error:
        raise InputError(
            f"{file.place}, near line {number}: the file ends early, or a line is not "
            "'nodes class' or 'label degree neighbours'. Correct it."
        ) from error
    if surplus := next(lines, None):
        raise InputError(
            f"{file.place}, line {surplus[0]}: the file goes on after the {len(graphs):,} graphs "
            "that its first line announces. Correct that number."
        )
    # The format cannot leave labels out, so it gives all nodes the same one.
    nodes = [values for graph in graphs for _, values in graph.nodes(data=True)]
    if len({values["node_label"] for values in nodes}) == 1:
        for values in nodes:
            del values["node_label"]
    return graphs
