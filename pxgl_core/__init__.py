"""PXGL: which graph patterns a model of your graphs relies on, and how sure that is."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pxgl_core.data.dataset import Dataset
    from pxgl_core.data.loading import load
    from pxgl_core.data.options import ImportOptions
    from pxgl_core.data.teaching import generate
    from pxgl_core.errors import InputError
    from pxgl_core.patterns.pattern import custom_pattern
    from pxgl_core.runs.api import count, train
    from pxgl_core.runs.run import Run, open_run

# Imported on first use, so that the command line and the dashboard start at once.
_MODULES = {
    "Dataset": "data.dataset",
    "ImportOptions": "data.options",
    "InputError": "errors",
    "Run": "runs.run",
    "count": "runs.api",
    "custom_pattern": "patterns.pattern",
    "generate": "data.teaching",
    "load": "data.loading",
    "open_run": "runs.run",
    "train": "runs.api",
}
__all__ = [
    "Dataset",
    "ImportOptions",
    "InputError",
    "Run",
    "count",
    "custom_pattern",
    "generate",
    "load",
    "open_run",
    "train",
]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
