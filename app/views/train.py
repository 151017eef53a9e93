"""Set up a run, and watch it train."""

import streamlit as st

from app.panels.live import training
from app.panels.settings import settings_form
from app.shell import access, current, page
from app.shell.guard import guarded
from app.widgets import text

page.title("Train")
stored = current.stored_run()
if access.is_owner():
    left, right = st.columns([5, 7], gap="medium")
    with left.container(border=True):
        guarded(settings_form)(current.dataset())
else:
    right = st.container()
    st.caption("Only the person who is presenting can train.")
with right:
    if stored:
        training(stored)
    else:
        text.finding(
            "Nothing has been trained here yet.", ["A run's progress and scores show here."]
        )
