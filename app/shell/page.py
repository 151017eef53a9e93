"""How a page begins: its title, and the run that it is about or the one click that makes one."""

from contextlib import suppress

import streamlit as st

from app.shell import access, address, cache, current
from app.widgets import text
from app.widgets.progress import follow_training, stopped
from pxgl_core.errors import InputError
from pxgl_core.figures.words import kind_of
from pxgl_core.runs.lesson import make_lesson_run
from pxgl_core.runs.run import Run
from pxgl_core.runs.store import StoredRun
from pxgl_core.runs.trainer import start_training


def title(name: str, context: str | None = None) -> None:
    """By default the context names the run and its dataset."""
    if context is None and (stored := current.stored_run()):
        with suppress(InputError):
            record = stored.record()
            dataset = [] if record.name.startswith(record.dataset) else [record.dataset]
            kind = kind_of(record.config, beside=record.name)
            named = [record.name, *dataset, f"{record.graphs:,} graphs", kind]
            context = "Run: " + " · ".join(named)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        st.title(name, anchor=False, width="content")
        if context:
            text.aside(context, style="context")


def needs_run(name: str) -> Run:
    """The page ends here unless a run has at least one finished fold."""
    title(name)
    stored = current.stored_run()
    if stored is None:
        offer_run()
    run = ready(stored) if stored else None
    if run is None:
        st.stop()
    return run


def ready(stored: StoredRun) -> Run | None:
    """The folds that have finished, under a line on those that have not."""
    status = stored.status()
    if status.active:
        follow_training(stored, status.folds_done)
    elif status.state != "done":
        stopped(stored, status)
    done = stored.folds_done()
    return cache.opened(stored, done) if done else None


def offer_run() -> None:
    others = current.runs()
    if "run" in st.query_params:
        gone = "has been deleted" if access.is_owner() else "is not shared"
        text.finding(f"The run in this page's address {gone}.")
    else:
        text.finding("There is no run to show yet.")
    if others:
        st.button(
            "Open the newest run",
            type="primary",
            on_click=lambda: address.put(**address.of_run(others[0].id)),
        )
    elif not access.is_owner():
        st.write("The person who is presenting has not shared a run. Try again in a moment.")
        st.button("Look again")
    elif st.button("Train the example", type="primary"):
        stored = make_lesson_run("example")
        start_training(stored)
        address.put(**address.of_run(stored.id))
        st.rerun()
