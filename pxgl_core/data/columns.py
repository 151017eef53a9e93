"""The names that people give their columns."""

import re
from collections.abc import Iterable

from pxgl_core.errors import InputError

# Each tuple starts with the likeliest name. Names are compared as `plain` writes them.
SMILES = ("smiles", "canonicalsmiles", "isomericsmiles", "smile", "smi", "structure")
NAME = (
    *("name", "compoundname", "moleculename", "molname", "drugname", "title", "compoundid"),
    *("moleculeid", "molid", "moleculechemblid", "chemblid", "compound", "molecule", "drug"),
    *("id", "identifier", "cid", "cas", "casno", "casnumber", "casrn"),
)
ROW_NUMBER = ("index", "idx", "num", "no", "number", "row", "unnamed0")
GRAPH = (
    *("graph", "graphid", "graphname", "gid", "graphindex", "network", "networkid", "file"),
    *("filename", "subject", "subjectid", "sample", "sampleid", "molecule", "moleculeid"),
    *("patient", "patientid", "participant", "participantid"),
)
NODE = ("node", "nodeid", "vertex", "vertexid", "id", "nodename", "name")
END_PAIRS = (
    *(("source", "target"), ("src", "dst"), ("from", "to"), ("u", "v"), ("node1", "node2")),
    *(("nodea", "nodeb"), ("sourceid", "targetid"), ("sourcenode", "targetnode"), ("i", "j")),
    *(("fromnode", "tonode"), ("fromid", "toid"), ("source", "destination"), ("src", "dest")),
    *(("src", "tgt"), ("src", "target"), ("head", "tail"), ("start", "end")),
    ("fromnodeid", "tonodeid"),
)
NODE_LABEL = (
    *("nodelabel", "nodetype", "atomtype", "atom", "element", "symbol", "label", "type", "kind"),
    *("role", "group", "category"),
)
EDGE_LABEL = (
    *("edgelabel", "edgetype", "bond", "bondtype", "relation", "interaction", "type"),
    "label",
)
WEIGHT = ("weight", "edgeweight", "value", "distance")
CLASS = ("label", "y", "class", "graphlabel", "target")
KNOWN = frozenset((*SMILES, *NAME, *GRAPH, *NODE, *CLASS, *NODE_LABEL, *sum(END_PAIRS, ())))


def plain(name: str) -> str:
    """A name without letter case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold())


def find_column(columns: Iterable[str], names: Iterable[str]) -> str | None:
    """The column that has the earliest of these names."""
    by_name = {plain(column): column for column in reversed(list(columns))}
    return next((by_name[name] for name in names if name in by_name), None)


def named_column(place: str, columns: Iterable[str], name: str) -> str:
    """The column that the user means by `name`."""
    columns = list(columns)
    column = name if name in columns else find_column(columns, [plain(name)])
    if column is None:
        remedy = f"Choose one of: {quoted(columns)}." if columns else "Leave that option out."
        raise InputError(f"{place} has no column '{name}' to use here. {remedy}")
    return column


def choose_column(
    place: str, columns: Iterable[str], chosen: str | None, names: Iterable[str]
) -> str | None:
    """The user's choice where there is one, or else the column with one of the usual names."""
    if chosen is None:
        return find_column(columns, names)
    return named_column(place, columns, chosen) if chosen else None


def quoted(names: Iterable[str], most: int = 30) -> str:
    names = list(names)
    listed = ", ".join(f"'{name[:60]}'" for name in names[:most])
    return listed if len(names) <= most else f"{listed} and {len(names) - most:,} more"
