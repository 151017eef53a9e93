"""A run as it trains, and its scores once a fold has finished."""

import streamlit as st

from app.shell import access, address, cache
from app.shell.guard import guarded
from app.widgets import patterns, show, text
from app.widgets.progress import stopped, training_status
from pxgl_core.figures import sentences
from pxgl_core.figures.scores import controls_chart
from pxgl_core.figures.tables import fold_table
from pxgl_core.figures.training import history_chart
from pxgl_core.figures.words import METRICS, TERMS, several
from pxgl_core.runs.run import Run
from pxgl_core.runs.store import StoredRun


def training(stored: StoredRun) -> None:
    status, done = stored.status(), stored.folds_done()
    run = cache.opened(stored, done) if done else None
    if status.active:
        text.finding(f"Training {stored.record().name}.", ["You can leave this page meanwhile."])
        live(stored, status.folds_done)
        if access.is_owner() and st.button("Cancel", icon=":material/stop:"):
            stored.cancel()
    elif status.state != "done":
        stopped(stored, status)
    if run is None:
        return
    if not status.active:
        text.finding(sentences.about_score(run), run.finding[:1])
    scores(run)
    address.link("importance", "**See which patterns matter**")
    show.chart(controls_chart(run), "controls")
    if not status.active and len(run.folds[0].history):
        show.chart(history_chart(run.folds[0].history, run.config.patterns), "history")
    show.download(lambda: fold_table(run), "scores", "Scores fold by fold")


@st.fragment(run_every=0.5)
@guarded
def live(stored: StoredRun, folds_shown: int) -> None:
    status, chosen = training_status(stored, folds_shown), stored.record().config.patterns
    weights = status.history[-1][2:] if status.history else [1 / len(chosen)] * len(chosen)
    st.caption(
        f"Pattern weights (λ) in fold {status.live_fold + 1}", help=TERMS["Pattern weight (λ)"]
    )
    patterns.meters(chosen, [weight or 0.0 for weight in weights])
    if status.history:
        show.chart(history_chart(status.history, chosen), "live-history")


def scores(run: Run) -> None:
    over = several(len(run.folds), "fold" if run.config.supervised else "seed")
    with st.container(horizontal=True):
        for name, title in METRICS.items():
            if score := run.metrics.get(name):
                form = "{:.1%}" if "accuracy" in name else "{:.3f}"
                spread = f"± {form.format(score['std'])}, mean of {over}"
                st.metric(
                    title, form.format(score["mean"]), delta_description=spread, help=TERMS[title]
                )
