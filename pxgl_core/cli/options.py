"""Arguments that several commands share."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pxgl_core.errors import InputError

if TYPE_CHECKING:
    from pxgl_core.patterns.pattern import Pattern

Data = Annotated[str, typer.Argument(help="A TU name, a built-in set's name, or a path.")]
RunName = Annotated[str, typer.Argument(metavar="RUN", help="A run's id, or an exported run file.")]
Target = Annotated[str | None, typer.Option(metavar="COLUMN", help="The column with the classes.")]
Threshold = Annotated[
    float | None, typer.Option(help="Cut a numeric target into two classes here.")
]
Read = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME=VALUE", help="How to read DATA, such as sheet=Assay or decimal=,"),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Patterns = Annotated[
    str | None, typer.Option(help="Such as path,cycle or, with sizes, cycle:5-6,subtree:2.")
]
OwnPatterns = Annotated[
    list[str] | None,
    typer.Option("--own", metavar="NAME=EDGES", help="Your own pattern, such as square=a-b-c-d-a."),
]
Smarts = Annotated[
    list[str] | None, typer.Option(metavar="NAME=SMARTS", help="Your own pattern, for molecules.")
]


def reading(target: str | None, threshold: float | None, read: list[str] | None) -> dict[str, Any]:
    """The keywords of `load` for these options."""
    from pxgl_core.data.options import options_from

    return {"target": target, "threshold": threshold, "options": options_from(read or ())}


def chosen_patterns(
    named: str | None,
    usual: Sequence["str | Pattern"],
    own: list[str] | None,
    smarts: list[str] | None,
) -> list["str | Pattern"]:
    """The built-in patterns, then the user's own. Options that share a name make one."""
    from pxgl_core.patterns.pattern import custom_pattern

    parts: dict[str, tuple[list[str], list[str]]] = {}
    for kind, texts in enumerate((own, smarts)):
        for text in texts or ():
            name, equals, definition = text.partition("=")
            if not equals:
                raise InputError(f"Give the pattern {text!r} a name, as in mine={text}.")
            parts.setdefault(name, ([], []))[kind].append(definition)
    built_in = usual if named is None else filter(str.strip, named.split(","))
    custom = [custom_pattern(name, *edges, smarts=found) for name, (edges, found) in parts.items()]
    return [*built_in, *custom]


def check_output(output: Path | None, *inputs: str | None) -> None:
    for source in filter(None, inputs):
        if output and os.path.exists(source) and output.exists() and output.samefile(source):  # noqa: PTH110
            raise InputError(f"{output.name} is the input. Write to another file.")
