"""The verdict on each pattern, and the evidence for it."""

import streamlit as st

from app.panels.remix import remix
from app.panels.run_actions import report_button, shuffle_button
from app.shell import address, page
from app.widgets import patterns, show, text
from pxgl_core.figures.importance import PANELS, evidence_chart, overlap_chart, ranked
from pxgl_core.figures.scores import controls_chart
from pxgl_core.figures.tables import evidence_table
from pxgl_core.figures.words import TERMS, UNSUPERVISED, VERDICTS

run = page.needs_run("Importance")
evidence, order = run.evidence, ranked(run.evidence, run.config.patterns)
text.finding(run.finding[0], run.finding[1:])
patterns.verdicts(order, evidence.table)
show.chart(evidence_chart(evidence, order), "evidence")
terms = {title: TERMS[title] for title, _ in PANELS.values()} | VERDICTS
with st.container(horizontal=True, vertical_alignment="center"):
    st.caption(
        f"Dots are single {'folds' if run.config.supervised else 'seeds'}, and whiskers 95% "
        "intervals. Dotted lines mark equal weights and chance, the dashed one size alone."
        + f" {UNSUPERVISED}"
        * (not run.config.supervised),
        help="\n\n".join(f"**{term}**: {meaning}" for term, meaning in terms.items()),
    )
    address.link("subgraphs", "Which subgraphs?", view="Typical of each group")
    report_button(run)
remix(run, order)
left, right = st.columns(2, gap="large")
with left:
    st.subheader("Is it more than size, or chance?", anchor=False, help=TERMS["Held-out"])
    show.chart(controls_chart(run), "controls")
    shuffle_button(run)
with right:
    st.subheader("Which patterns tell the same story?", anchor=False, help=TERMS["Overlap"])
    show.chart(overlap_chart(evidence, order), "overlap")
with st.expander("All the evidence as a table"):
    show.table(evidence_table(run), "evidence")
