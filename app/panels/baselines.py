"""Other models on the run's own splits."""

import pandas as pd
import streamlit as st

from app.shell import current, page
from app.widgets import show, text
from app.widgets.progress import job
from pxgl_core.figures.importance import scores_chart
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
    scored, name = table.dropna(subset=metric), METRICS[metric]
    if len(scored) > 1:
        own, best = scored.iloc[0], scored.iloc[1:].nlargest(1, metric).iloc[0]
        text.finding(
            f"{name}: {own[metric]:.1%} for this run, and {best[metric]:.1%} for the best "
            f"baseline, {best['title']}."
        )
    else:
        text.finding("How does this run compare with other models on the same folds?")
    if left := [group for group in TITLES if any(m.partition(":")[0] == group for m in missing)]:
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
    mean, spread = scored[metric], scored[f"{metric}_std"]
    scores = pd.DataFrame({"mean": mean, "low": mean - spread, "high": mean + spread})
    show.chart(
        scores_chart(list(scored["title"]), scores, f"{name}, with its spread over folds"),
        "baselines",
    )
    show.table(
        table.rename(columns=lambda column: column.replace("_", " ").capitalize()), "baselines"
    )
