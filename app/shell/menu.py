"""The pages, and the sidebar that leads to them."""

import streamlit as st

from app.shell import access, address, current
from pxgl_core.runs.lesson import greet

PAGES = {
    "home": ("Home", "home"),
    "data": ("Data", "database"),
    "train": ("Train", "play_circle"),
    "importance": ("Importance", "bar_chart"),
    "embeddings": ("Embeddings", "scatter_plot"),
    "subgraphs": ("Subgraphs", "hub"),
    "robustness": ("Robustness", "tune"),
    "predict": ("Predict", "science"),
    "runs": ("Runs", "folder_open"),
    "learn": ("Learn", "school"),
}


def pages() -> list[st.Page]:
    return [
        st.Page(f"views/{name}.py", title=title, url_path=name, default=name == "home")
        for name, (title, _) in PAGES.items()
    ]


def sidebar() -> None:
    names = current.run_names()
    if not names and access.is_owner():
        with st.spinner("Preparing an example. The first start takes a little longer."):
            greet()
        names = current.run_names()
    if names and "run" not in st.query_params:
        address.put(run=next(iter(names)))
    # Streamlit's own menu would drop the run from the address, so these are links of ours.
    with st.sidebar.container(key="menu"):
        for name, (title, icon) in PAGES.items():
            st.page_link(
                f"views/{name}.py",
                label=title,
                icon=f":material/{icon}:",
                query_params=address.kept(),
                width="stretch",
            )
    if names:
        chosen = st.query_params["run"]
        st.session_state["run-choice"] = chosen if chosen in names else None
        st.sidebar.selectbox(
            "Run",
            names,
            index=None if chosen not in names else 0,
            format_func=names.__getitem__,
            key="run-choice",
            on_change=lambda: address.put(**address.of_run(st.session_state["run-choice"])),
            help="A run is one trained model with its data. Every page shows the run chosen here.",
        )
    if access.in_room():
        st.sidebar.caption("You are presenting." if access.is_owner() else "You are a visitor.")
