"""Run, dataset, graph and selection live in the page's address.

So they survive a refresh, can be sent as a link, and are never shared between visitors.
"""

from typing import NoReturn

import numpy as np
import streamlit as st

from pxgl_core.explain.selection import decode_selection, encode_selection

KEPT = ("run", "data", "graph", "selection", "projection")


def kept(**changes: str | None) -> dict[str, str]:
    """What goes along to another page."""
    values = {name: st.query_params.get(name) for name in KEPT} | changes
    return {name: value for name, value in values.items() if value}


def put(**values: object) -> None:
    """`None` removes a value. All change at once, which is one step in the browser's history."""
    merged = st.query_params.to_dict() | values
    wanted = {name: str(value) for name, value in merged.items() if value is not None}
    if wanted != st.query_params.to_dict():
        st.query_params.from_dict(wanted)


def of_run(run_id: str | None) -> dict[str, str | None]:
    """The values for another run, to which this one's graph and selection do not apply."""
    return {"run": run_id, "data": None, "graph": None, "selection": None}


def graph(size: int) -> int | None:
    text = st.query_params.get("graph", "")[:12]
    return int(text) if text.isdecimal() and int(text) < size else None


def selection(size: int) -> np.ndarray:
    return decode_selection(st.query_params.get("selection", ""), size)


def select(graphs: np.ndarray) -> None:
    put(selection=encode_selection(graphs) if len(graphs) else None)


def link(page: str, label: str, icon: str = "arrow_forward", **changes: str | None) -> None:
    st.page_link(
        f"views/{page}.py", label=label, icon=f":material/{icon}:", query_params=kept(**changes)
    )


def go(page: str, **changes: str | None) -> NoReturn:
    st.switch_page(f"views/{page}.py", query_params=kept(**changes))
