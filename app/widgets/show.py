"""Charts, tables and drawings, each with its download."""

from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st
import streamlit.components.v1 as components

from app.shell import address
from app.widgets.scripts import listen
from pxgl_core.figures.board import SCRIPT, board_height, board_html, script_folder
from pxgl_core.figures.picture import Picture
from pxgl_core.spreadsheet import to_csv

MOST_ROWS = 2000  # on the page; the download has them all
ROW_HEIGHT = 33  # Streamlit's, at the theme's font size


def chart(figure: go.Figure, name: str, tools: Sequence[str] = (), **settings: Any) -> None:
    config = {
        "displaylogo": False,
        # Listed in full, since Streamlit drops the image button along with its CSV export.
        "modeBarButtons": [[*tools, "toImage"]],
        "toImageButtonOptions": {"filename": name, "scale": 2},
        "showTips": False,
    }
    st.plotly_chart(figure, key=name, config=config | settings, alt=name.replace("-", " "))


def table(
    rows: pd.DataFrame, name: str, *, percent: Sequence[str] = (), lines: int = 10, **options: Any
) -> None:
    formats = {
        column: st.column_config.NumberColumn(format="%.3g" if "p (" in column else "%.3f")
        for column in rows.select_dtypes("float")
        if (rows[column].dropna() % 1).any()
    }
    formats |= {
        column: st.column_config.NumberColumn(format="percent", step=0.001) for column in percent
    }
    # Streamlit sizes a column for its usual cell, which would cut the one long name in it.
    if (longest := max(map(len, map(str, rows.iloc[:MOST_ROWS, 0])), default=0)) > 24:
        formats[rows.columns[0]] = st.column_config.Column(width=min(7 * longest, 340))
    shown = rows.head(MOST_ROWS).round(dict.fromkeys(percent, 3))  # the format would truncate
    grid(shown, lines, column_config=formats, **options)
    download(lambda: rows, name, f"Download all {len(rows):,} rows" * (len(rows) > MOST_ROWS))


def grid(rows: pd.DataFrame, lines: int, **options: Any) -> None:
    """Beyond `lines` rows it scrolls, which half a row shows."""
    height: Any = "content" if len(rows) <= lines else int(ROW_HEIGHT * (lines + 1.5))
    st.dataframe(rows, height=height, hide_index=True, placeholder="", **options)


def download(rows: Callable[[], pd.DataFrame], name: str, label: str = "") -> None:
    st.download_button(
        label or "Download CSV",
        lambda: to_csv(rows()),
        f"{name}.csv",
        "text/csv",
        key=f"csv-{name}",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )


def board(
    pictures: Sequence[Picture],
    name: str,
    *,
    columns: int | None = None,
    height: int = 380,
    on_click: Callable[[str], None] | None = None,
    editable: bool = False,
) -> None:
    """Pictures in a grid of cells that are each `height` pixels high."""
    # Declaring a component is the public way to have Streamlit serve a library's folder.
    served = components.declare_component("vis", path=script_folder())
    columns = columns or len(pictures)
    html = board_html(
        pictures,
        columns=columns,
        cell_height=height,
        name=name if on_click else "",
        editable=editable,
        script_url=f"component/{served.name}/{SCRIPT}",
    )
    with st.container(key=name):
        st.iframe(html, height=board_height(len(pictures), columns, height), alt=name)
        if on_click:
            listen("clicks", name, name, click=on_click)


def tabs(names: Sequence[str], key: str) -> str:
    """The open tab. Only its content is computed, and the address remembers it.

    Streamlit's `bind="query-params"` would keep links and callbacks from opening a tab.
    """
    asked, widget = st.query_params.get(key, ""), f"tabs-{key}"
    name = st.session_state[widget] = asked if asked in names else names[0]
    st.tabs(
        list(names), key=widget, on_change=lambda: address.put(**{key: st.session_state[widget]})
    )
    return name
