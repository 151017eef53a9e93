"""Sliders on λ, with the held-out score that results."""

import numpy as np
import streamlit as st

from app.shell.guard import guarded
from app.widgets import patterns
from pxgl_core.explain.importance import remixed_accuracy
from pxgl_core.figures.sentences import score_name
from pxgl_core.figures.words import UNSUPERVISED
from pxgl_core.patterns.pattern import Pattern
from pxgl_core.runs.run import Run

STEP = 0.01


@st.fragment
@guarded
def remix(run: Run, order: list[Pattern]) -> None:
    learned = run.importance["lambda"]
    start = {p.name: max(round(learned[p.name], 2), STEP) for p in order if learned[p.name]}
    keys = {name: f"remix-{run.id}-{len(run.folds)}-{name}" for name in start}

    def reset() -> None:
        st.session_state.update({keys[name]: start[name] for name in start})

    with st.container(border=True):
        st.subheader("Try other weights", anchor=False)
        left, right = st.columns([4, 1], gap="large")
        cells, factors = left.columns(4, gap="medium"), dict.fromkeys(learned.index, 1.0)
        for n, pattern in enumerate(p for p in order if p.name in start):
            st.session_state.setdefault(keys[pattern.name], start[pattern.name])
            weight = cells[n % 4].slider(
                patterns.label(pattern), 0.0, 1.0, step=STEP, key=keys[pattern.name]
            )
            factors[pattern.name] = weight / start[pattern.name]
        own, tried = (remixed_accuracy(run, np.array(f)) for f in ([1.0], list(factors.values())))
        change = f"{100 * (tried - own):+.1f} points" if tried != own else None
        about = "On held-out graphs." if run.config.supervised else UNSUPERVISED
        right.metric(score_name(run), f"{tried:.1%}", change, help=about)
        right.button("Reset", on_click=reset, icon=":material/undo:")
        st.caption(
            "Exploration only: nothing is retrained or saved, and a mix tuned on this score "
            "flatters it. The weights are rescaled to add up to 1."
        )
