"""Other models on the run's own splits."""

import streamlit as st

from app.shell import current, page
from app.widgets import show, text
from app.widgets.progress import job
from pxgl_core.data.molecules import is_molecular
from pxgl_core.figures.scores import baselines_chart
from pxgl_core.figures.sentences import about_baselines
from pxgl_core.figures.tables import baselines_table
from pxgl_core.figures.words import METRICS
from pxgl_core.runs.extras import cancel_extra, poll_baselines
from pxgl_core.training.baselines import SINGLE, TITLES

SLOW = (SINGLE, "gin", "sage")


def baselines() -> None:
    stored = current.stored_run()
    if stored is None:
        page.offer_run()
    run = page.ready(stored) if stored else None
    if run is None:
        return
    status, table, missing = poll_baselines(run)
    metric = next(m for m in ["balanced_accuracy"] * run.imbalanced + list(METRICS) if m in table)
    scored = table.dropna(subset=metric)
    text.finding(about_baselines(scored, metric))
    unfit = set() if is_molecular(run.dataset) else {"forest"}
    untrained = {name.partition(":")[0] for name in missing} - unfit
    if left := [group for group in TITLES if group in untrained]:
        usual = [group for group in left if group not in SLOW] or left
        chosen = st.pills(
            "Baselines to train",
            left,
            selection_mode="multi",
            default=usual,
            format_func=TITLES.__getitem__,
            disabled=status.active,
            wrap=True,
        )
        job(
            status,
            "Train the baselines",
            start=lambda: chosen and poll_baselines(run, chosen, start=True),
            poll=lambda: poll_baselines(run).status,
            cancel=lambda: cancel_extra(run, "baselines"),
        )
    show.chart(baselines_chart(scored, metric), "baselines")
    show.table(baselines_table(table), "baselines")
