"""Many visitors at once. They speak Streamlit's protocol themselves, since that many browsers on
one machine would only measure the browsers."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple
from urllib.parse import urlencode

import numpy as np
from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import ClientConnection, connect

from pxgl_core.explain.selection import encode_selection

PAGES = ("data", "train", "importance", "embeddings", "subgraphs", "robustness", "runs", "learn")


class View(NamedTuple):
    page: str
    seconds: float
    title: str
    errors: list[str]


def browse(url: str, run_ids: Sequence[str], visitors: int) -> list[View]:
    """Each visitor goes through every page, with a graph and a selection of their own."""

    def visit(number: int) -> list[View]:
        own = {"graph": number, "selection": encode_selection(np.arange(number, number + 30))}
        query = urlencode({"run": run_ids[number % len(run_ids)], "projection": "pca"} | own)
        address = f"{url.replace('http', 'ws', 1)}/_stcore/stream"
        with connect(
            address, proxy=None, max_size=None, open_timeout=180, ping_interval=None
        ) as socket:
            return [_view(socket, page, query) for page in np.roll(PAGES, number).tolist()]

    with ThreadPoolExecutor(visitors) as pool:
        return [view for views in pool.map(visit, range(visitors)) for view in views]


def _view(socket: ClientConnection, page: str, query: str) -> View:
    request, started, title, errors = BackMsg(), time.perf_counter(), "", []
    request.rerun_script.page_name, request.rerun_script.query_string = page, query
    socket.send(request.SerializeToString())
    while True:
        message = ForwardMsg.FromString(bytes(socket.recv(timeout=300, decode=False)))
        element = message.delta.new_element
        if element.heading.tag == "h1":
            title = element.heading.body
        if element.HasField("exception") or element.alert.format in (Alert.ERROR, Alert.WARNING):
            errors.append(element.alert.body or element.exception.type)
        early = message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN
        if message.HasField("script_finished") and not early:
            return View(page, time.perf_counter() - started, title, errors)
