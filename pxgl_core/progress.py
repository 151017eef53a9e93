"""How long work reports on itself."""

from collections.abc import Callable

Progress = Callable[[str, float], None]
"""Takes the stage in words and the fraction of it that is done. Raising stops the work."""


def silent(stage: str, fraction: float) -> None:
    """Report nothing."""
