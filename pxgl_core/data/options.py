"""What a user can correct in the import step."""

from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, ValidationError

from pxgl_core.errors import InputError

LISTS = ("node_attributes", "label_columns")


class ImportOptions(BaseModel):
    """How to read a file. `None` lets PXGL propose; an empty name says there is no such column."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    target: str | None = None  # the column of classes, or of numbers to cut
    threshold: FiniteFloat | None = None
    decimal: Literal[".", ","] | None = None

    sheet: str | None = None
    header_row: int | None = Field(default=None, ge=0)  # counts from 1; 0 says there is no header

    smiles: str | None = None
    name: str | None = None

    graph: str | None = None
    source_node: str | None = None
    target_node: str | None = None
    node_label: str | None = None
    edge_label: str | None = None
    node_attributes: tuple[str, ...] | None = None
    label_columns: tuple[str, ...] = ()  # a known dataset's, to be proposed where the file has them


def with_overrides(options: ImportOptions | None, **given: object) -> ImportOptions:
    """The options, or the defaults, with those of `given` that are not None."""
    values = options.model_dump() if options else {}
    values |= {key: value for key, value in given.items() if value is not None}
    try:
        return ImportOptions(**values)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"The option '{first['loc'][0]}' is wrong. {first['msg']}.") from error


def listed_names(text: str) -> tuple[str, ...]:
    """Names typed with commas between them."""
    return tuple(filter(None, map(str.strip, text.split(","))))


def options_from(texts: Iterable[str]) -> ImportOptions:
    """Read each `NAME=VALUE` of `--read`."""
    given: dict[str, object] = {}
    for text in texts:
        key, equals, value = text.partition("=")
        key = key.strip().lower().replace("-", "_")
        if not equals or key not in ImportOptions.model_fields:
            names = ", ".join(ImportOptions.model_fields)
            raise InputError(f"--read takes NAME=VALUE, not {text!r}. The names are {names}.")
        given[key] = listed_names(value) if key in LISTS else value
    return with_overrides(None, **given)
