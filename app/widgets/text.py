"""Text that may come from a user's file. It is shown as it is, never read as markup."""

import re
from collections.abc import Iterable
from html import escape

import streamlit as st

JOINER = "\u2060"


def literal(text: str) -> str:
    """For labels and messages, which Streamlit reads as Markdown.

    Links, emoji and arrows are found after the escapes are gone, so an unseen joiner parts them.
    """
    parted = re.sub(r"([:@<]|(?i:www)|-(?=[->]))(?=\S)", rf"\1{JOINER}", " ".join(text.split()))
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", parted)


def finding(headline: str, more: Iterable[str] = ()) -> None:
    """What the page found, before any chart."""
    paragraphs = "".join(f"<p>{escape(part)}</p>" for part in (headline, " ".join(more)) if part)
    st.html(f'<div class="finding">{paragraphs}</div>')


def aside(text: str, style: str = "aside") -> None:
    st.html(f'<p class="{style}">{escape(text)}</p>')
