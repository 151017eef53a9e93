"""Runs in brief: as cards for the home page, and as a table."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from app.shell import access, address
from app.shell.guard import guarded
from app.widgets import show, text
from app.widgets.progress import follow_training
from pxgl_core.errors import InputError
from pxgl_core.figures.words import kind_of
from pxgl_core.runs.lesson import RUNS
from pxgl_core.runs.sharing import is_shared
from pxgl_core.runs.store import StoredRun


def recent_runs(runs: Sequence[StoredRun]) -> None:
    for start in range(0, len(runs), 2):
        for column, stored in zip(st.columns(2), runs[start : start + 2], strict=False):
            with column.container(border=True, height="stretch", gap="xsmall"):
                _card(stored)


@guarded
def _card(stored: StoredRun) -> None:
    record, status = stored.record(), stored.status()
    view = "importance" if status.state == "done" else "train"
    address.link(view, f"**{text.literal(record.name)}**", "bar_chart", **address.of_run(stored.id))
    if status.active:
        follow_training(stored, status.folds_done)
    elif record.name == RUNS["mystery"].name:
        text.aside("Its finding would give the lesson's answer away.")
    else:
        text.aside(status.summary.finding[0] if status.summary else status.state.capitalize())


def runs_table(runs: Sequence[StoredRun]) -> None:
    """Ticking a row opens its run."""
    key = f"run-rows-{hash((*runs, st.query_params.get('run')))}"

    def ticked() -> None:
        for row in st.session_state[key].selection.rows:
            address.put(**address.of_run(runs[row].id))

    shown = [n for n, stored in enumerate(runs) if stored.id == st.query_params.get("run")]
    show.table(
        pd.DataFrame(map(_row, runs)),
        "runs",
        percent=["Accuracy"],
        key=key,
        on_select=ticked,
        selection_mode="single-row",
        selection_default={"selection": {"rows": shown}},
    )


def _row(stored: StoredRun) -> dict[str, object]:
    try:
        record, status = stored.record(), stored.status()
    except InputError:
        return {"Run": stored.id, "State": "unreadable"}
    score = status.summary and status.summary.metrics.get("accuracy")
    return {
        "Run": record.name,
        "Dataset": record.dataset,
        "Kind": kind_of(record.config),
        "Accuracy": score["mean"] if score else None,
        "State": status.state,
        "Made": f"{record.created.astimezone():%Y-%m-%d %H:%M}",
    } | ({"Shared": is_shared(stored)} if access.in_room() else {})
