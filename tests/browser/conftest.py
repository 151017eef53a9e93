import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

from pxgl_core.runs.store import StoredRun
from tests.browser.driver import Visitor, dashboard


@pytest.fixture(scope="session")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@contextmanager
def own_dashboard(folder, *options, **environment):
    """A server with a home of its own. Deleting its runs afterwards also ends their workers."""
    home = folder / "home"
    try:
        with dashboard(folder, *options, PXGL_HOME=str(home), PXGL_DATA="", **environment) as url:
            yield url
    finally:
        for run in home.glob("runs/[!.]*"):
            StoredRun(run).delete()
    assert "Traceback" not in (folder / "server.log").read_text()
    assert {path.name for path in folder.iterdir()} == {"home", "server.log"}


@pytest.fixture(scope="session")
def server_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("server")


@pytest.fixture(scope="session")
def server(browser, server_folder):
    with own_dashboard(server_folder) as url:
        yield url


@pytest.fixture
def visit(browser):
    """Makes visitors, and checks afterwards that none met a console error or left loopback."""
    visitors = []

    def make(url, **screen):
        visitors.append(Visitor(browser, url, **screen))
        return visitors[-1]

    yield make
    for visitor in visitors:
        visitor.context.close()
    assert [fault for visitor in visitors for fault in visitor.faults] == []
