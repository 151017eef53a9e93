from pathlib import Path

from pxgl_core.data.files import list_files
from pxgl_core.data.options import ImportOptions
from pxgl_core.data.readers.tu import open_tu
from pxgl_core.data.source import Source


def open_source(source: Path, options: ImportOptions) -> Source:
    return open_tu(source.name, list_files(source), options)
