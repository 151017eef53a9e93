"""What `pxgl` serves: `main.py`, with each page's address answered directly.

Left alone, Streamlit takes /importance for a folder and asks it for a server before it tries the
right place, which logs two errors in the browser on every refresh.
"""

from pathlib import Path

import streamlit as st
from starlette.requests import Request
from starlette.responses import HTMLResponse
from starlette.routing import Route

HERE = Path(__file__).resolve().parent
SERVER = '<script>window.__streamlit = {BACKEND_BASE_URL: new URL(".", location).href}</script>'
SHELL = (Path(st.__file__).parent / "static/index.html").read_text(encoding="utf-8")


async def shell(request: Request) -> HTMLResponse:
    page = SHELL.replace("</head>", f"{SERVER}</head>")
    return HTMLResponse(page, headers={"Cache-Control": "no-cache"})


routes = [Route(f"/{view.stem}", shell) for view in (HERE / "views").glob("*.py")]
app = st.App(HERE / "main.py", routes=routes)
