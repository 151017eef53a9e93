"""`pxgl` without a subcommand: the dashboard."""

import os
from pathlib import Path
from typing import Annotated

import typer

from pxgl_core.folders import dashboard_root, home


def serve(
    context: typer.Context,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="By default 8501.")] = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Open no browser.")] = False,
) -> None:
    """Find out which graph patterns a model relies on. With no command, open the dashboard."""
    if context.invoked_subcommand:
        return
    from streamlit.web.cli import main as streamlit

    # Streamlit reads its settings from the working directory, so paths are fixed before moving.
    folders = filter(None, os.environ.get("PXGL_DATA", "").split(os.pathsep))
    os.environ["PXGL_DATA"] = os.pathsep.join(str(Path(folder).resolve()) for folder in folders)
    os.environ["PXGL_HOME"] = str(home())
    os.chdir(dashboard_root())
    options = [f"--server.address={host}", f"--server.headless={no_browser}"]
    streamlit(["run", "app/main.py", *options, *([f"--server.port={port}"] if port else [])])
