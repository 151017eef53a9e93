"""The HTML templates in `assets`. Everything that they are given is escaped."""

from functools import cache

from jinja2 import Environment, FileSystemLoader, Template

from pxgl_core.folders import dashboard_root


@cache
def template(name: str) -> Template:
    loader = FileSystemLoader(dashboard_root() / "assets")
    return Environment(loader=loader, autoescape=True, trim_blocks=True).get_template(name)
