"""Fetch a TU dataset into the cache, whole or not at all."""

import zipfile
import zlib
from pathlib import Path

import requests

from pxgl_core.data import limits
from pxgl_core.errors import InputError
from pxgl_core.folders import atomic_write, home
from pxgl_core.progress import Progress, silent

ADDRESS = "https://www.chrsmrrs.com/graphkerneldatasets"
TIMEOUT_SECONDS = 20
CHUNK_BYTES = 1 << 16


def download(name: str, progress: Progress = silent) -> Path:
    url, path = f"{ADDRESS}/{name}.zip", home("datasets") / f"{name}.zip"
    try:
        with atomic_write(path) as scratch:
            _fetch(url, scratch, name, progress)
            with zipfile.ZipFile(scratch) as archive:
                unpacked = sum(member.file_size for member in archive.infolist())
                limits.check_limit(name, unpacked, limits.UNPACKED_BYTES, "unpacked bytes")
                if archive.testzip():
                    raise zipfile.BadZipFile
    except (OSError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(
            f"{name} could not be downloaded: {_cause(error)}. Try again, or fetch {url} yourself "
            "and upload it, give its path, or put it in a folder that PXGL_DATA lists."
        ) from error
    return path


def _fetch(url: str, path: Path, name: str, progress: Progress) -> None:
    stage = f"Downloading {name}"
    progress(stage, 0.0)
    with (
        requests.get(url, stream=True, timeout=TIMEOUT_SECONDS) as response,
        path.open("wb") as file,
    ):
        response.raise_for_status()
        stated = response.headers.get("Content-Length", "")
        size = int(stated) if stated.isdecimal() else 0
        for chunk in response.iter_content(CHUNK_BYTES):
            limits.check_limit(url, max(size, file.tell()), limits.FILE_BYTES, "bytes")
            file.write(chunk)
            progress(stage, min(file.tell() / size, 1.0) if size else 0.0)


def _cause(error: Exception) -> str:
    if isinstance(error, requests.exceptions.SSLError):
        return "its certificate is not trusted (behind a proxy, set REQUESTS_CA_BUNDLE)"
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return f"the server answered {error.response.status_code}"
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return "the download was cut short"
    if isinstance(error, requests.RequestException):
        return "the server cannot be reached"
    if isinstance(error, OSError):
        return f"it cannot be saved ({error.strerror})"
    return "what arrived is not a whole zip file"
