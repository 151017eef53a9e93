"""What a user picks: a family at some sizes, or a pattern of their own."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, ConfigDict

from pxgl_core.errors import InputError
from pxgl_core.patterns.families import FAMILIES

if TYPE_CHECKING:
    import networkx as nx

CUSTOM = "custom"
MOST_NODES = 16  # an occurrence's edges are 16-bit masks


class Example(BaseModel):
    """A connected graph to look for. A label of `None` matches any node."""

    model_config = ConfigDict(frozen=True)

    edges: tuple[tuple[int, int], ...]
    labels: tuple[str | None, ...]


class Pattern(BaseModel):
    """One bar of the λ chart."""

    model_config = ConfigDict(frozen=True)

    name: str
    family: str
    smallest: int
    largest: int
    examples: tuple[Example, ...] = ()
    smarts: tuple[str, ...] = ()

    @property
    def space(self) -> str:
        """The name of its embedding, which must differ from that of the whole."""
        return "z of g" if self.name == "g" else self.name

    @property
    def title(self) -> str:
        """The name as a sentence or a chart shows it."""
        if self.family == CUSTOM:
            return self.name
        sizes = self.name.partition(":")[2].replace("-", "–")
        return f"{FAMILIES[self.family].title} {sizes}".strip()


def parse_pattern(text: str | Pattern) -> Pattern:
    """Read `cycle`, `cycle:6` or `cycle:5-7`."""
    if isinstance(text, Pattern):
        return text
    match = re.fullmatch(r"([a-z]+?)s?(?::(\d+)(?:-(\d+))?)?", text.replace(" ", "").lower())
    if not match or match[1] not in FAMILIES:
        raise InputError(
            f"There is no pattern {text!r}. Choose from {', '.join(FAMILIES)}; "
            "sizes are written as in cycle:6 or cycle:5-7."
        )
    family = FAMILIES[match[1]]
    low, high = (int(match[2]), int(match[3] or match[2])) if match[2] else family.sizes
    if not family.limits[0] <= low <= high <= family.limits[1]:
        raise InputError(
            f"The pattern {text!r} needs sizes from {family.limits[0]} to {family.limits[1]}, "
            "the smaller one first."
        )
    sizes = "" if (low, high) == family.sizes else f":{low}" if low == high else f":{low}-{high}"
    return Pattern(name=match[1] + sizes, family=match[1], smallest=low, largest=high)


def parse_patterns(patterns: str | Pattern | Iterable[str | Pattern]) -> tuple[Pattern, ...]:
    """Read a list of patterns, or one text with commas between them. Repeats are dropped."""
    if isinstance(patterns, Pattern):
        return (patterns,)
    if isinstance(patterns, str):
        patterns = [part for part in patterns.split(",") if part.strip()]
    parsed = tuple(dict.fromkeys(map(parse_pattern, patterns)))
    if not parsed:
        raise InputError(f"Choose at least one pattern from {', '.join(FAMILIES)}.")
    if len({pattern.name for pattern in parsed}) < len(parsed):
        raise InputError("Two of the patterns have the same name. Rename one.")
    return parsed


def custom_pattern(
    name: str, *examples: "nx.Graph | str", smarts: str | Iterable[str] = ()
) -> Pattern:
    """A pattern of your own, found wherever one of the examples or SMARTS is a subgraph.

    An example is a networkx graph, whose nodes may carry a `label`, or an edge list such as
    `"a-b, b-c, c-a, a=N"`, in which `a=N` asks for the label N on node a.
    """
    name = name.strip()
    if not name or name.lower().partition(":")[0] in FAMILIES:
        raise InputError("Give your pattern a name that no built-in pattern has.")
    queries = (smarts,) if isinstance(smarts, str) else tuple(smarts)
    graphs = tuple(dict.fromkeys(_example(name, example) for example in examples))
    sizes = [len(graph.labels) for graph in graphs]
    sizes += [smarts_query(name, query).GetNumAtoms() for query in queries]
    if not sizes:
        raise InputError(f"The pattern {name!r} needs an example graph or a SMARTS.")
    if max(sizes) > MOST_NODES:
        raise InputError(f"The pattern {name!r} has {max(sizes)} nodes; the most is {MOST_NODES}.")
    return Pattern(
        name=name,
        family=CUSTOM,
        smallest=min(sizes),
        largest=max(sizes),
        examples=graphs,
        smarts=queries,
    )


def _example(name: str, source: "nx.Graph | str") -> Example:
    """Number the nodes breadth first, so each one touches an earlier one."""
    import networkx as nx

    graph = _read_edge_list(name, source) if isinstance(source, str) else nx.Graph(source)
    graph.remove_edges_from(list(nx.selfloop_edges(graph)))
    if not graph.number_of_edges() or not nx.is_connected(graph):
        raise InputError(f"Each example of {name!r} must be one connected piece with an edge.")
    order = list(nx.bfs_tree(graph, max(graph, key=graph.degree)))
    labels = [graph.nodes[node].get("label") for node in order]
    return Example(
        edges=tuple((order.index(a), order.index(b)) for a, b in graph.edges),
        labels=tuple(None if label is None else str(label) for label in labels),
    )


def _read_edge_list(name: str, text: str) -> "nx.Graph":
    import networkx as nx

    graph = nx.Graph()
    for item in filter(None, map(str.strip, re.split(r"[,;\n]", text))):
        if labelled := re.fullmatch(r"(\w+)\s*=\s*(.+)", item):
            graph.add_node(labelled[1], label=labelled[2])
        elif re.fullmatch(r"\w+(\s*[-–]\s*\w+)+|\w+\s+\w+", item):
            nx.add_path(graph, re.findall(r"\w+", item))
        else:
            raise InputError(
                f"In the pattern {name!r}, {item!r} is not an edge. Write edges as a-b, with "
                "commas or new lines between them."
            )
    return graph


def smarts_query(name: str, smarts: str) -> Any:
    from rdkit import Chem, rdBase

    with rdBase.BlockLogs():
        query = None if len(smarts.split()) != 1 else Chem.MolFromSmarts(smarts)
    if query is None or len(Chem.GetMolFrags(query)) != 1:
        raise InputError(f"In the pattern {name!r}, {smarts!r} is not a SMARTS of one piece.")
    return Chem.MergeQueryHs(query)  # hydrogens are counted into their atoms, not nodes
