"""How much data PXGL accepts. Readers check these before the work that they guard."""

from pxgl_core.errors import InputError

FILE_BYTES = 1_000_000_000
UNPACKED_BYTES = 2_000_000_000
TEXT_BYTES = 250_000_000  # a file that is parsed in memory, which takes many times its size
FILES = 200_000
NODES = 10_000_000
EDGES = 25_000_000
GRAPH_NODES = 100_000
ATOMS = 2_000


def check_limit(place: str, amount: int, limit: int, unit: str) -> None:
    if amount > limit:
        raise InputError(
            f"{place} is over the limit of {limit:,} {unit}. Use a smaller part of the data."
        )
