"""The dashboard's entry point: `pxgl`, or `streamlit run app/main.py`."""

import sys
from pathlib import Path

import streamlit as st

ROOT = Path(__file__).resolve().parents[1]
if str(ROOT) not in sys.path:
    sys.path.insert(0, str(ROOT))

from app.shell import access, menu  # noqa: E402
from app.shell.guard import guarded  # noqa: E402

st.set_page_config(
    page_icon=str(ROOT / "assets/icon.svg"), layout="wide", initial_sidebar_state=232
)
st.html(ROOT / "assets/style.css")
st.logo(str(ROOT / "assets/logo.svg"), size="large", icon_image=str(ROOT / "assets/icon.svg"))
access.admit()
page = st.navigation(menu.pages(), position="hidden")
st.set_page_config(page_title=f"{page.title} · PXGL")
guarded(menu.sidebar)()
guarded(page.run)()
