"""The robustness lab."""

from app.panels import lab, theory, what_if
from app.shell import page
from app.widgets import show

VIEWS = {
    "One graph": lab.one_graph,
    "Many graphs": lab.many_graphs,
    "What if": what_if.what_if,
    "Bounds": theory.bounds,
    "Stability": theory.stability,
}

run = page.needs_run("Robustness")
VIEWS[show.tabs(list(VIEWS), "lab")](run)
