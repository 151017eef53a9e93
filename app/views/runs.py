"""Keep, send and compare runs."""

from app.panels import baselines, comparison, run_actions, studies
from app.panels.run_list import runs_table
from app.shell import access, current, page
from app.shell.guard import guarded
from app.widgets import show, text
from pxgl_core.figures.words import several


def all_runs() -> None:
    runs, stored = current.runs(), current.stored_run()
    if runs:
        where = "on this machine" if access.is_owner() else "shared with you"
        text.finding(f"{several(len(runs), 'run')} {where}.")
        runs_table(runs)
    if stored:
        run_actions.actions(stored)
    else:
        page.offer_run()
    if access.is_owner():
        guarded(run_actions.importer)()


page.title("Runs")
VIEWS = {"All runs": all_runs, "Compare": comparison.compare, "Baselines": baselines.baselines}
VIEWS |= {"Studies": studies.studies} if access.is_owner() else {}
VIEWS[show.tabs(list(VIEWS), "show")]()
