"""Patterns and classes have separate palettes, which differ in lightness as well as in hue."""

from functools import lru_cache

from pxgl_core.patterns.pattern import Pattern

ACCENT = "#0E8F8A"
GREY = "#8892A0"
FAINT = "#B4BCC8"
ADDED, REMOVED = "#1E9BE0", "#E4572E"

FAMILY_COLOURS = {
    "path": "#2B7FC4",
    "tree": "#009E73",
    "graphlet": "#9467BD",
    "cycle": "#E0601B",
    "clique": "#E58FBE",
    "wheel": "#C9B22B",
    "star": "#56C4E9",
    "subtree": "#6F7F2A",
    "walk": "#A6806A",
}
OWN_COLOUR = "#C2415D"
CLASSES = (
    *("#5F6FF0", "#F5A100", "#DC267F", "#17B8A6", "#8A5A2B"),
    *("#B79CFF", "#7A8A99", "#A3C940", "#FF8E7A", "#1C7C8C"),
)
# Light fills, so that a node's label can be written on them in dark ink.
LABELS = ("#C5CCD6", "#9CC7F2", "#F7C98B", "#A5DDB9", "#F2A7B8", "#CDB8F0", "#EBE28A", "#95DDE0")
ELEMENTS = {"C": 0, "N": 1, "P": 2, "F": 3, "Cl": 3, "O": 4, "I": 5, "S": 6, "Br": 2, "H": 7}


def pattern_colour(pattern: Pattern) -> str:
    return FAMILY_COLOURS.get(pattern.family, OWN_COLOUR)


def class_colour(number: int) -> str:
    return CLASSES[number % len(CLASSES)] if number >= 0 else GREY


def push_colours(target: int, outcomes: int) -> tuple[str, str]:
    """For and against an outcome. Against one of two is toward the other."""
    return class_colour(target), class_colour(1 - target) if outcomes == 2 else "#5B6675"


def label_colour(name: str, names: tuple[str, ...]) -> str:
    """Atoms get the colours that chemists expect, and other labels one by their place."""
    if _are_atoms(names[:200]):
        return LABELS[ELEMENTS.get(_element(name), 5)]
    return LABELS[names.index(name) % len(LABELS)]


@lru_cache(maxsize=16)
def _are_atoms(names: tuple[str, ...]) -> bool:
    elements = set(map(_element, names))
    return "C" in elements and (bool(elements & {"N", "O"}) or "CH3" in names)


def _element(label: str) -> str:
    """Without hydrogens, charge and aromaticity: `nH+` is N."""
    bare = label.rstrip("+-0123456789")
    return (bare.removesuffix("H") or bare).capitalize()


def channels(colour: str) -> tuple[float, ...]:
    return tuple(value / 255 for value in bytes.fromhex(colour[1:]))


def blend(start: str, end: str, share: float) -> str:
    pairs = zip(channels(start), channels(end), strict=True)
    return "#" + bytes(round(255 * (a + share * (b - a))) for a, b in pairs).hex()
