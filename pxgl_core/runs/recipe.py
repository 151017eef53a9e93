"""The command and the Python that repeat a run."""

import shlex
from pathlib import Path
from typing import Any, NamedTuple

from pxgl_core.data.options import LISTS, ImportOptions, options_from
from pxgl_core.models.config import Config, configure
from pxgl_core.patterns.pattern import CUSTOM, Example, Pattern
from pxgl_core.runs.records import Record

OWN_FLAGS = ("method", "preset", "folds", "repeats", "q", "depth", "width", "epochs", "seed")
CUT = ("target", "threshold")  # the import options that have flags of their own


class _Source(NamedTuple):
    words: list[str]
    options: ImportOptions


def source_of(data: str | Path, options: ImportOptions) -> str:
    """`Record.source` for these options; empty if the command line has no words for them."""
    given = options.model_dump(exclude_defaults=True)
    texts = {key: ",".join(value) if key in LISTS else str(value) for key, value in given.items()}
    if options_from(f"{key}={text}" for key, text in texts.items()) != options:
        return ""
    words = [Path(data).name]
    for key, text in texts.items():
        words += [f"--{key}", text] if key in CUT else ["--read", f"{key}={text}"]
    return shlex.join(words)


def command_for(record: Record) -> str | None:
    """None if the run's data cannot be named on the command line."""
    if not (source := _source(record)):
        return None
    words, settings = ["pxgl", "train", *source.words], _departures(record.config)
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
    if source := _source(record):
        reading = source.options.model_dump(exclude_defaults=True)
        arguments = [repr(source.words[0])]
        arguments += [f"{key}={reading.pop(key)!r}" for key in CUT if key in reading]
        if reading:
            rest = ", ".join(f"{key}={value!r}" for key, value in reading.items())
            arguments.append(f"options=pxgl.ImportOptions({rest})")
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


def _source(record: Record) -> _Source | None:
    try:
        _, *rest = words = shlex.split(record.source)
        pairs = zip(rest[::2], rest[1::2], strict=True)
        texts = [value if flag == "--read" else f"{flag[2:]}={value}" for flag, value in pairs]
        return _Source(words, options_from(texts))
    except ValueError:  # it is empty, or an imported run says something else
        return None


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
