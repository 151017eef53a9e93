"""Whether this browser belongs to the owner or to a visitor in the room."""

import json

import streamlit as st

from pxgl_core.errors import InputError
from pxgl_core.runs import sharing


def in_room() -> bool:
    return sharing.is_room(st.get_option("server.address"))


def is_owner() -> bool:
    return not in_room() or "owner_key" in st.session_state


def require_owner(action: str) -> None:
    if not is_owner():
        raise InputError(f"Only the person who is presenting can {action}.")


def admit() -> None:
    """Move the owner's key from the address, which a projector shows, into a cookie."""
    cookie = f"pxgl_owner_{st.get_option('server.port')}"
    for key in (st.query_params.pop("owner", ""), st.context.cookies.get(cookie, "")):
        if sharing.is_owner_key(key):
            st.session_state["owner_key"] = key
    if known := st.session_state.get("owner_key"):
        text = json.dumps(f"{cookie}={known}; path=/; SameSite=Strict")
        with st.container(key="unseen"):
            st.html(f"<script>document.cookie = {text}</script>", unsafe_allow_javascript=True)
