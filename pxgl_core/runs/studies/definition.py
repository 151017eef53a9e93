"""A study file: which datasets, configurations and seeds."""

import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from pxgl_core.errors import InputError
from pxgl_core.models.config import Config, configure
from pxgl_core.training.baselines import SINGLE, baseline_names

SHIPPED = Path(__file__).with_name("shipped")
PROTOCOL = ("folds", "repeats")


class Data(BaseModel):
    """One dataset. A protocol given here replaces the study's."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    data: str
    name: str = ""
    target: str | None = None
    threshold: float | None = None
    splits: str | None = None
    folds: int | None = None
    repeats: int | None = None

    @property
    def title(self) -> str:
        return self.name or Path(self.data).name

    @property
    def protocol(self) -> dict[str, int]:
        return {key: getattr(self, key) for key in PROTOCOL if getattr(self, key) is not None}


class Contender(NamedTuple):
    """One row of a dataset's table."""

    name: str
    config: Config
    baseline: str  # empty for our own methods


class Contents(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    description: str = ""
    datasets: list[Data] = Field(min_length=1)
    seeds: list[int] = Field([0], min_length=1)
    splits: str | Literal[True] | None = None  # a folder; True if the user must name one
    settings: dict[str, Any] = {}
    configurations: dict[str, dict[str, Any]] = Field(min_length=1)

    @field_validator("datasets", mode="before")
    @classmethod
    def _plain_names(cls, given: Any) -> Any:
        if not isinstance(given, list):
            return given
        return [{"data": item} if isinstance(item, str) else item for item in given]


class Study(NamedTuple):
    path: Path
    contents: Contents

    @property
    def name(self) -> str:
        return self.path.stem

    def contenders(self, data: Data, seed: int) -> list[Contender]:
        """Every configuration with its settings filled in. `single` becomes one per pattern."""
        found = []
        for name, own in self.contents.configurations.items():
            settings = self.contents.settings
            for closer in (own, data.protocol):
                if any(key in closer for key in PROTOCOL):
                    settings = {k: v for k, v in settings.items() if k not in PROTOCOL}
                settings = settings | closer
            try:
                found += _contenders(name, settings, seed)
            except InputError as error:
                raise InputError(f"{self.path.name}, configuration {name!r}: {error}") from None
        return found

    def part(self, datasets: Iterable[str] = (), only: Iterable[str] = ()) -> "Study":
        """Some of the configurations, on some of the datasets or on others."""
        listed, known = self.contents.datasets, self.contents.configurations
        by_title, only = {data.title.lower(): data for data in listed}, list(only)
        if unknown := [name for name in only if name not in known]:
            raise InputError(
                f"{self.path.name} has no configuration {unknown[0]!r}. "
                f"Choose from {', '.join(known)}."
            )
        chosen = [by_title.get(name.lower()) or Data(data=name) for name in datasets]
        update = {
            "datasets": list(dict.fromkeys(chosen)) or listed,
            "configurations": {name: known[name] for name in only} or known,
        }
        return Study(self.path, self.contents.model_copy(update=update))


def shipped_studies() -> dict[str, Path]:
    return {path.stem: path for path in sorted(SHIPPED.glob("*.toml"))}


def read_study(source: str | Path) -> Study:
    """Read a TOML file, or a shipped study by its name, and check all its settings."""
    path = Path(source) if Path(source).is_file() else shipped_studies().get(str(source))
    if path is None:
        raise InputError(
            f"There is no study file {str(source)!r}. Check the path, or choose from "
            f"{', '.join(shipped_studies())}."
        )
    try:
        contents = Contents.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except (OSError, UnicodeDecodeError, tomllib.TOMLDecodeError) as error:
        raise InputError(f"{path.name} cannot be read: {error}. Save it as UTF-8 TOML.") from None
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(
            f"{path.name}, {'.'.join(map(str, first['loc']))}: {first['msg']}. A study has the "
            f"keys {', '.join(Contents.model_fields)}."
        ) from None
    study = Study(path.resolve(), contents)
    titles = [data.title.lower() for data in contents.datasets]
    if len(set(titles)) < len(titles) or len(set(contents.seeds)) < len(contents.seeds):
        raise InputError(
            f"{path.name} lists a seed or a dataset twice. Remove one, or give it its own `name`."
        )
    for data in contents.datasets:
        if len(data.protocol) + bool(data.splits) > 1:
            raise InputError(f"{path.name}, {data.title}: give one of folds, repeats and splits.")
        for seed in contents.seeds:
            study.contenders(data, seed)
    return study


def _contenders(name: str, settings: dict[str, Any], seed: int) -> list[Contender]:
    # TOML has no null, which `q` and `budget` may need.
    settings = {key: None if value == "none" else value for key, value in settings.items()}
    baseline = settings.pop("baseline", None)
    if "seed" in settings:
        raise InputError("Seeds go in the list `seeds` at the top of the file.")
    try:
        config = configure(**settings, seed=seed)
    except (TypeError, AttributeError):
        raise InputError("Write patterns as text in quotes.") from None
    if not baseline:
        return [Contender(name, config, "")]
    return [
        Contender(name + own.removeprefix(SINGLE) * (baseline == SINGLE), config, own)
        for own in baseline_names(config, [str(baseline)])
    ]
