"""g beside every z, with one selection across all the plots."""

import numpy as np
import streamlit as st

from app.panels import maps
from app.panels.groups import apart, selection_gallery
from app.shell import address, page
from app.widgets import show, text
from app.widgets.graphs import chosen_graph, open_graph
from pxgl_core.explain.colouring import colour_choices
from pxgl_core.explain.projections import nearest
from pxgl_core.figures import sentences
from pxgl_core.figures.drawings import named_picture
from pxgl_core.figures.embeddings import how_to_read, space_titles
from pxgl_core.figures.tables import points_table
from pxgl_core.figures.words import TERMS, several

run = page.needs_run("Embeddings")
headline, unit = st.container(), "Fold" if run.config.supervised else "Seed"
with st.container(horizontal=True, vertical_alignment="bottom"):
    method = maps.method_choice()
    colour = st.selectbox(
        "Colour by", colour_choices(run), key=f"colour-{run.id}", width=175, persist_state="session"
    )
    fold = st.selectbox(
        unit,
        range(len(run.folds)),
        format_func=lambda number: f"{number + 1} of {len(run.folds)}",
        key=f"fold-{run.id}",
        width=100,
        help="Each model has coordinates of its own, so a plot shows one of them.",
        persist_state="session",
    )
    spaces = maps.spaces_of(run, fold)
    titles = space_titles(spaces, run.config.patterns)
    large = st.selectbox(
        "Large plot",
        titles,
        format_func=titles.__getitem__,
        key=f"large-{run.id}",
        width=150,
        help="It draws every graph, and can be zoomed.",
        persist_state="session",
    )
    status = st.container(gap=None)
selection = address.selection(len(run.dataset))
with headline:
    text.finding(sentences.about_separation(run, maps.separation(run, fold)))
with status:
    planes = maps.planes_of(run, fold, method)
    if len(selection):
        text.aside(sentences.about_group(apart(run, selection), f"the {len(selection):,} selected"))
maps.linked_plots(run, fold, method, planes, colour, large, selection)
st.caption(how_to_read(spaces, len(run.dataset)), help=TERMS["Separation"])
left, right = st.columns([3, 2], gap="medium")
with left:
    count = f"{several(len(selection), 'graph')} selected"
    with st.container(horizontal=True, vertical_alignment="center", height=40, border=False):
        st.subheader(count if len(selection) else "Nothing selected", anchor=False)
        exported = selection if len(selection) else spaces.graphs
        label = "Download the selection" if len(selection) else "Download all points"
        show.download(lambda: points_table(run, spaces, planes, exported), "graphs", label)
        if len(selection):
            st.button(
                "Clear",
                on_click=address.select,
                args=[selection[:0]],
                type="tertiary",
                icon=":material/close:",
            )
    if len(selection):
        selection_gallery(run, selection)
    else:
        text.aside("Select graphs in any plot to see the subgraphs that set them apart.")
with right:
    graph = chosen_graph(run)
    with st.container(horizontal=True, vertical_alignment="center", height=40, border=False):
        st.subheader("A graph and its neighbours", anchor=False)
        address.link("subgraphs", "Explain it")
    near = nearest(spaces, "g", graph) if graph in spaces.graphs else np.array([], int)
    pictures = [
        named_picture(run.dataset, int(number), number == graph) for number in (graph, *near)
    ]
    show.board(pictures, "neighbours", columns=3, height=160, on_click=open_graph)
