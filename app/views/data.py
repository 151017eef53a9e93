"""Choose a dataset, and see what is in it."""

import streamlit as st

from app.panels import dataset_overview, sources
from app.shell import access, address, current, page
from app.shell.guard import guarded
from app.widgets import show, text
from pxgl_core.figures.sentences import about_classes, about_dataset

SOURCES = {
    "Teaching sets": sources.teaching,
    "TU catalogue": sources.catalogue,
    "Your own files": sources.own_files,
}

page.title("Data")
dataset = current.dataset().dataset
with st.container(horizontal=True, vertical_alignment="center", wrap=False):
    text.finding(about_dataset(dataset), about_classes(dataset))
    label = f"Train on {text.literal(dataset.name[:30])}"
    if access.is_owner() and st.button(label, type="primary", icon=":material/play_arrow:"):
        address.go("train")
if access.is_owner():
    with st.container(border=True):
        guarded(SOURCES[show.tabs(list(SOURCES), "source")])()
dataset_overview.overview(dataset)
