"""Two or more runs side by side."""

import streamlit as st

from app.shell import address, cache, current
from app.widgets import show, text
from pxgl_core.figures import sentences
from pxgl_core.figures.importance import PANELS, weights_comparison
from pxgl_core.figures.tables import scores_table, verdicts_table
from pxgl_core.runs.compare import all_patterns, comparable_first, differing_settings
from pxgl_core.runs.run import Run

MOST_RUNS = 5


def compare() -> None:
    headline, names = st.container(), current.run_names()
    finished = {stored.id: stored for stored in current.runs() if stored.folds_done()}
    usual = comparable_first(list(finished.values()), st.query_params.get("run"))
    chosen = st.multiselect(
        "Runs to compare", finished, usual[:2], names.__getitem__, max_selections=MOST_RUNS
    )
    if len(chosen) < 2:
        with headline:
            text.finding("Choose two runs or more to compare them.")
        address.link("train", "Train another run", "play_circle")
        return
    runs = [cache.opened(finished[key], finished[key].folds_done()) for key in chosen]
    titles = [names[key] for key in chosen]
    with headline:
        text.finding(*sentences.about_comparison(runs, titles))
    side_by_side(runs, titles)
    show.table(scores_table(runs, titles), "compared-scores")
    st.subheader("Verdicts", anchor=False)
    show.table(verdicts_table(runs, titles), "compared-verdicts")
    st.subheader("Settings that differ", anchor=False)
    settings = differing_settings(runs).set_axis(titles, axis=1)
    if settings.empty:
        st.write("None: the settings are the same.")
    else:
        show.table(
            settings.reset_index(names="Setting", allow_duplicates=True), "compared-settings"
        )


def side_by_side(runs: list[Run], titles: list[str]) -> None:
    column = st.segmented_control(
        "Measure",
        ["lambda", "shapley"],
        default="lambda",
        required=True,
        format_func=lambda name: PANELS[name][0],
        label_visibility="collapsed",
    )
    tables = [run.importance for run in runs]
    show.chart(weights_comparison(titles, tables, all_patterns(runs), column), "compared")
