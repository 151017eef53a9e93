"""The `pxgl` command. Each module in `commands` is one subcommand, with a function `command`."""

import io
import pkgutil
import sys
from importlib import import_module

import typer

from pxgl_core.cli import commands
from pxgl_core.cli.serve import serve
from pxgl_core.errors import InputError


def make_app() -> typer.Typer:
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.callback(invoke_without_command=True)(serve)
    for module in pkgutil.iter_modules(commands.__path__):
        app.command(module.name)(import_module(f"{commands.__name__}.{module.name}").command)
    return app


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every console has a λ
    try:
        make_app()(arguments, prog_name="pxgl")
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
