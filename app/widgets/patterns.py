"""Patterns with their icons: as cards, verdicts, bars and choices."""

from collections.abc import Iterable, Sequence
from html import escape

import pandas as pd
import streamlit as st

from app.widgets.text import literal
from pxgl_core.figures.colours import pattern_colour
from pxgl_core.figures.icons import icon_uri
from pxgl_core.figures.words import VERDICTS, definition
from pxgl_core.patterns.pattern import Pattern


def label(pattern: Pattern) -> str:
    """For a widget."""
    return f"![]({icon_uri(pattern)}) {literal(pattern.title)}"


def _named(pattern: Pattern) -> str:
    return f'<span><img src="{icon_uri(pattern)}" alt="">{escape(pattern.title)}</span>'


def cards(patterns: Iterable[Pattern]) -> None:
    each = (
        f'<div class="card"><img src="{icon_uri(pattern)}" alt=""><b>{escape(pattern.title)}</b>'
        f"<span>{escape(definition(pattern))}</span></div>"
        for pattern in patterns
    )
    st.html(f'<div class="cards">{"".join(each)}</div>')


def verdicts(patterns: Sequence[Pattern], table: pd.DataFrame) -> None:
    groups = ""
    for verdict, meaning in VERDICTS.items():
        members = "".join(_named(p) for p in patterns if table.at[p.name, "verdict"] == verdict)
        if members:
            groups += f'<div class="verdict {verdict.split()[0]}" title="{escape(meaning)}">'
            groups += f"<b>{verdict}</b>{members}</div>"
    st.html(f'<div class="verdicts">{groups}</div>')


def meters(patterns: Sequence[Pattern], weights: Sequence[float]) -> None:
    """λ as plain bars, which can be redrawn several times a second without flicker."""
    full = max(0.4, *weights)
    rows = "".join(
        f'{_named(pattern)}<i style="width: {weight / full:.1%}; background: '
        f'{pattern_colour(pattern)}"></i><span>{f"{weight:.2f}" if weight else "absent"}</span>'
        for pattern, weight in zip(patterns, weights, strict=True)
    )
    st.html(f'<div class="meters">{rows}</div>')


def choose(patterns: Sequence[Pattern], key: str) -> str | None:
    """One pattern's name, or None for all."""
    labels = {"": "All patterns"} | {pattern.name: label(pattern) for pattern in patterns}
    chosen = st.pills(
        "Pattern",
        labels,
        default="",
        required=True,
        format_func=labels.__getitem__,
        key=key,
        label_visibility="collapsed",
    )
    return chosen or None
