"""Set up a run, and watch it train."""

from contextlib import suppress

import streamlit as st

from app.panels.live import training
from app.panels.settings import settings_form
from app.shell import access, current, page
from app.shell.guard import guarded
from app.widgets import patterns, text
from pxgl_core.errors import InputError
from pxgl_core.patterns.families import FAMILIES
from pxgl_core.patterns.pattern import parse_patterns
from pxgl_core.runs.processes import keep_ready

page.title("Train")
stored = current.stored_run()
if access.is_owner():
    chosen = current.dataset()
    left, right = st.columns([5, 7], gap="medium")
    with left.container(border=True):
        guarded(settings_form)(chosen)
    with right:
        # Beside a newly chosen dataset, an older run's scores would pass for its own.
        if stored and "data" not in st.query_params:
            training(stored)
        else:
            text.finding(
                f"Ready to train on {chosen.dataset.name}.",
                ["The defaults suit most data. Each pattern that is switched on gets a weight."],
            )
            patterns.cards(parse_patterns(FAMILIES))
    with suppress(InputError):  # a damaged run must not stop another from being set up
        if not (stored and stored.status().active):
            keep_ready()
else:
    st.caption("Only the person who is presenting can train.")
    if stored:
        training(stored)
    else:
        page.offer_run()
