"""What PXGL is, the seven patterns, and recent runs."""

import streamlit as st

from app.panels.run_list import recent_runs
from app.shell import access, address, current, page
from app.widgets import patterns, text
from pxgl_core.patterns.families import SEVEN
from pxgl_core.patterns.pattern import parse_patterns

WAYS_IN = (
    ("Explore a benchmark", "Pick a TU dataset, train, and browse.", "data", "TU catalogue"),
    (
        "Bring your own data",
        "Molecules or networks. They stay on this machine.",
        "data",
        "Your own files",
    ),
    ("Teach it", "A ten-minute lesson with live figures.", "learn", None),
)

page.title("Home")
text.finding(
    "Which kinds of substructure does a model of your graphs rely on, and how sure is that?",
    [
        "PXGL counts these patterns in every graph, learns how much weight each deserves, and "
        "tests the answer on graphs that the model has never seen."
    ],
)
patterns.cards(parse_patterns(SEVEN))
if access.is_owner():
    for column, (name, detail, view, tab) in zip(st.columns(3, border=True), WAYS_IN, strict=True):
        with column:
            address.link(view, f"**{name}**", source=tab)
            st.caption(detail)
st.subheader("Recent runs", anchor=False)
if runs := current.runs():
    recent_runs(runs[:4])
else:
    page.offer_run()
