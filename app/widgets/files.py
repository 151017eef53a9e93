"""A file from the user: uploaded, or named by its path."""

import os
from contextlib import suppress
from pathlib import Path

import streamlit as st

from app.shell import access
from app.widgets import text
from pxgl_core.errors import InputError
from pxgl_core.runs.shelf import keep_upload

FORMATS = (
    "Molecules: SMILES in CSV, TSV, .smi or Excel, or SDF. Networks: a table of edges with "
    "optional node and label tables, or GraphML, GML, JSON and edge-list files, loose or zipped."
)


def file_input(name: str) -> Path | None:
    access.require_owner("upload or open files")
    left, right = st.columns([3, 2])
    key = upload_key(name)
    uploads = left.file_uploader(
        "Upload", accept_multiple_files=True, help=FORMATS, key=f"up-{key}"
    )
    typed = right.text_input("Or the path of a file or folder", key=f"path-{key}").strip("\"' ")
    if uploads:
        return keep_upload({upload.name: upload.getvalue() for upload in uploads})
    if not typed:
        text.aside(FORMATS)
        return None
    return typed_path(typed)


def typed_path(typed: str) -> Path:
    """A relative path counts from where `pxgl` was started, not from where it has moved to."""
    with suppress(OSError, RuntimeError, ValueError):
        path = Path(os.environ.get("PXGL_STARTED_IN", ""), Path(typed).expanduser())
        if path.exists():
            return path.absolute()
    raise InputError(f"There is no file or folder at {typed}. Check the path, or upload the file.")


def stamp(data: str) -> list[tuple[int, int]]:
    """Changes when the file does, or a file in the folder."""
    path = Path(data)
    files = [path, *(path.iterdir() if path.is_dir() else ())]
    return [(file.stat().st_mtime_ns, file.stat().st_size) for file in files if file.exists()]


def upload_key(name: str) -> str:
    return f"{name}-{st.session_state.get('uploads', 0)}"


def empty_uploaders() -> None:
    """An uploader's value cannot be set, so each gets a new key."""
    st.session_state["uploads"] = st.session_state.get("uploads", 0) + 1
