"""`pxgl` without a subcommand: the dashboard."""

import os
import secrets
import socket
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from pxgl_core.errors import InputError
from pxgl_core.folders import dashboard_root, home

FIRST_PORT = 8501
EVERY_ADDRESS = ("0.0.0.0", "::")
LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")


def serve(
    context: typer.Context,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="By default the first free one from 8501.")
    ] = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Open no browser.")] = False,
    room: Annotated[
        bool | None,
        typer.Option(
            "--room/--trust-visitors",
            help="Let visitors only browse shared runs. This is the default beyond loopback.",
            show_default=False,
        ),
    ] = None,
    share: Annotated[
        list[str] | None, typer.Option(metavar="RUN", help="A run that visitors may see.")
    ] = None,
) -> None:
    """Find out which graph patterns a model relies on. With no command, open the dashboard."""
    if context.invoked_subcommand:
        return
    # Spinning OpenMP threads make everything crawl once a worker shares the cores.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    from streamlit.web.cli import main as streamlit

    from pxgl_core.runs import sharing
    from pxgl_core.runs.store import find_run

    port = _free_port(host, port)
    for run_id in share or ():
        sharing.share(find_run(run_id))
    if room is not None:
        os.environ[sharing.ACCESS] = "room" if room else "open"
    options = [f"--server.address={host}", f"--server.port={port}"]
    if sharing.is_room(host):
        key = os.environ.setdefault(sharing.OWNER_KEY, secrets.token_urlsafe(16))
        name = "localhost" if host in EVERY_ADDRESS else f"[{host}]" if ":" in host else host
        print(
            "Visitors can only browse the runs that you share. Keep this address for yourself:\n"
            f"  http://{name}:{port}/?owner={key}",
            flush=True,
        )
    elif room is None:
        # Otherwise a web page could reach this server through a name that it points here.
        options += [f"--server.allowedHosts={name}" for name in {*LOOPBACK_NAMES, host}]
    _move_to_dashboard()
    # Most of what pages need, so that the first paints at once.
    import_module("pxgl_core.figures.report")
    headless = no_browser or sharing.is_room(host)
    streamlit(["run", "app/server.py", *options, f"--server.headless={headless}"])


def _free_port(host: str, asked: int | None) -> int:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in [asked] if asked else range(FIRST_PORT, FIRST_PORT + 100):
        try:
            socket.create_server((host, port), family=family).close()
            return port
        except OSError as error:
            reason = os.strerror(error.errno) if error.errno and error.errno > 0 else error
    raise InputError(
        f"PXGL cannot listen on {host}, port {asked or FIRST_PORT}: {reason}. "
        "Choose another --port or --host."
    )


def _move_to_dashboard() -> None:
    """Streamlit reads its settings from the working directory, so paths are fixed before moving."""
    folders = filter(None, os.environ.get("PXGL_DATA", "").split(os.pathsep))
    resolved = (str(Path(folder).expanduser().resolve()) for folder in folders)
    os.environ["PXGL_DATA"] = os.pathsep.join(resolved)
    os.environ["PXGL_HOME"] = str(home())
    os.environ["PXGL_STARTED_IN"] = str(Path.cwd())
    os.chdir(dashboard_root())
