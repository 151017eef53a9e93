"""Where PXGL keeps things, and how it writes them."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_data_path

from pxgl_core.errors import InputError


def home(*parts: str) -> Path:
    """A folder under `PXGL_HOME`, created on first use."""
    folder = Path(os.environ.get("PXGL_HOME") or user_data_path("pxgl", appauthor=False), *parts)
    folder.mkdir(parents=True, exist_ok=True)
    return folder.resolve()


def dashboard_root() -> Path:
    """The folder that holds `app`, `assets` and `.streamlit`, in a wheel or a checkout."""
    package = Path(__file__).resolve().parent
    packed = package / "_dashboard"
    return packed if packed.is_dir() else package.parent


@contextmanager
def atomic_write(path: Path) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` only if the block finishes."""
    scratch = path.with_name(f".{uuid.uuid4().hex[:8]}-{path.name}")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def output_file(path: Path) -> Iterator[Path]:
    """`atomic_write` for a file that the user named."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give the name of a file.")
    try:
        with atomic_write(path) as scratch:
            yield scratch
    except OSError as error:
        reason = error.strerror or error
        raise InputError(f"{path} cannot be written: {reason}. Choose another place.") from None


def write_output(path: Path, content: bytes) -> None:
    with output_file(path) as scratch:
        scratch.write_bytes(content)
