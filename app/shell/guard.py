"""No page shows a traceback."""

import logging
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec

import streamlit as st

from app.widgets.text import literal
from pxgl_core.errors import InputError

Arguments = ParamSpec("Arguments")


def guarded(show: Callable[Arguments, object]) -> Callable[Arguments, None]:
    """Bad input becomes a warning where it happened. Anything else is also logged."""

    @wraps(show)
    def run(*args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        try:
            show(*args, **kwargs)
        except InputError as error:
            st.warning(literal(str(error)), icon=":material/info:")
        except Exception as error:
            logging.getLogger("pxgl").exception("A page failed")
            st.error(
                f"This part could not be shown ({type(error).__name__}). Reload the page; the "
                "terminal that started PXGL has the details."
            )

    return run
