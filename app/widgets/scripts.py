"""The small scripts in `assets` that report what Streamlit's own widgets cannot see."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import streamlit as st

from pxgl_core.folders import dashboard_root


def listen(script: str, name: str, data: object, **callbacks: Callable[[Any], None]) -> None:
    """Run a script with `data`. A callback gets the value of the event of its name."""
    key = f"listen-{name}"

    def heard(event: str) -> None:
        if (value := st.session_state[key].get(event)) is not None:
            callbacks[event](value)

    events: dict[str, Any] = {f"on_{event}_change": partial(heard, event) for event in callbacks}
    _component(script)(key=key, data=data, **events)


@cache
def _component(script: str) -> Callable[..., object]:
    source = (dashboard_root() / "assets" / f"{script}.js").read_text(encoding="utf-8")
    return st.components.v2.component(f"pxgl_{script}", js=source)
