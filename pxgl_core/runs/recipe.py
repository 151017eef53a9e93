"""The command and the Python that repeat a run."""

import shlex
from pathlib import Path
from typing import Any

from pxgl_core.data.options import ImportOptions
from pxgl_core.models.config import Config, configure
from pxgl_core.patterns.pattern import CUSTOM, Example, Pattern
from pxgl_core.runs.records import Record

OWN_FLAGS = ("method", "preset", "folds", "repeats", "q", "depth", "width", "epochs", "seed")


def source_of(data: str | Path, options: ImportOptions) -> str:
    """`Record.source` for these options; empty if the command line has no words for them."""
    given = options.model_dump(exclude_defaults=True)
    if set(given) - {"target", "threshold"}:
        return ""
    flags = [word for name, value in given.items() for word in (f"--{name}", str(value))]
    return shlex.join([Path(data).name, *flags])


def command_for(record: Record) -> str | None:
    """None if the run's data cannot be named on the command line."""
    if not _source_words(record):
        return None
    words, settings = ["pxgl", "train", *_source_words(record)], _departures(record.config)
    words += ["--unsupervised"] * (not settings.pop("supervised", True))
    patterns = settings.pop("patterns", ())
    if patterns:
        built_in = [pattern.name for pattern in patterns if pattern.family != CUSTOM]
        words += ["--patterns", ",".join(built_in)]
    for pattern in patterns:
        words += [w for e in pattern.examples for w in ("--own", f"{pattern.name}={_edges(e)}")]
        words += [w for query in pattern.smarts for w in ("--smarts", f"{pattern.name}={query}")]
    for name, value in settings.items():
        flagged = name in OWN_FLAGS and value is not None
        words += [f"--{name}", str(value)] if flagged else ["--set", f"{name}={value}"]
    return shlex.join(words + ["--splits", record.splits_file] * bool(record.splits_file))


def python_for(record: Record, run_id: str) -> str:
    data = f"pxgl.open_run({run_id!r}).dataset"
    settings = _departures(record.config)
    if words := _source_words(record):
        options = dict(zip(words[1::2], words[2::2], strict=False))
        arguments = [repr(words[0])]
        arguments += [f"target={options['--target']!r}"] if "--target" in options else []
        arguments += [f"threshold={options['--threshold']}"] if "--threshold" in options else []
        arguments += ["unlabelled=True"] * (not record.config.supervised)
        data = f"pxgl.load({', '.join(arguments)})"
    if record.splits_file:
        settings["splits"] = record.splits_file
    lines = ["data"]
    if patterns := settings.pop("patterns", ()):
        lines.append(f"patterns=[{', '.join(map(_pattern_code, patterns))}]")
    lines += [f"{name}={value!r}" for name, value in settings.items()]
    call = "".join(f"\n    {line}," for line in lines) + "\n" if lines[1:] else "data"
    steps = [f"data = {data}", f"run = pxgl.train({call})", "print(run.importance)"]
    return "\n".join(["import pxgl_core as pxgl", "", *steps])


def _source_words(record: Record) -> list[str]:
    try:
        return shlex.split(record.source)
    except ValueError:  # an imported run may say anything
        return []


def _departures(config: Config) -> dict[str, Any]:
    """The settings that must be given, since neither the defaults nor the preset imply them."""
    kind = {name: getattr(config, name) for name in ("method", "preset", "supervised")}
    implied = dict(configure(**kind)) | {name: getattr(configure(), name) for name in kind}
    return {name: value for name, value in config if value != implied[name]}


def _edges(example: Example) -> str:
    labels = [f"{node}={label}" for node, label in enumerate(example.labels) if label is not None]
    return ",".join([f"{a}-{b}" for a, b in example.edges] + labels)


def _pattern_code(pattern: Pattern) -> str:
    if pattern.family != CUSTOM:
        return repr(pattern.name)
    arguments = [repr(pattern.name), *(repr(_edges(example)) for example in pattern.examples)]
    arguments += [f"smarts={list(pattern.smarts)!r}"] * bool(pattern.smarts)
    return f"pxgl.custom_pattern({', '.join(arguments)})"
