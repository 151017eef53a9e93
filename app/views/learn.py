"""The ten-minute lesson."""

import streamlit as st

from app.panels import lesson
from app.shell import address, page
from app.shell.guard import guarded
from app.widgets import show, text
from pxgl_core.folders import dashboard_root

FIGURES = (
    lesson.the_patterns,
    lesson.counting,
    lesson.embeddings,
    lesson.weights,
    lesson.guess,
    lesson.break_it,
    lesson.presets,
)

# Each section of the text is a tab's name, a headline, and the rest.
sections = (dashboard_root() / "assets/lesson.md").read_text(encoding="utf-8").split("## ")[1:]
names, headlines, bodies = zip(*(section.split("\n\n", 2) for section in sections), strict=True)

page.title("Learn", "A ten-minute lesson, on generated graphs whose right answer is known")
step = names.index(show.tabs(names, "step"))
text.finding(headlines[step])
st.markdown(bodies[step])
guarded(FIGURES[step])()
with st.container(horizontal=True):
    for label, icon, other in (("Back", "back", step - 1), ("Next", "forward", step + 1)):
        if 0 <= other < len(names):
            st.button(
                label,
                icon=f":material/arrow_{icon}:",
                on_click=address.put,
                kwargs={"step": names[other]},
            )
    guarded(lesson.handout)()
