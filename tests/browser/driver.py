"""A real server and a real browser, for the tests and for the benchmark."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import Browser, FrameLocator, Locator, Page, expect

PATIENCE = 180_000  # milliseconds; a first start compiles, perhaps on a busy machine
SETTLED = """() => document.querySelector('[data-testid=stApp]')?.dataset.testScriptState
    === 'notRunning' && !document.querySelector('[data-stale=true], [data-testid=stSkeleton]')"""
PXGL = [sys.executable, "-c", "from pxgl_core.cli import main; main()"]

expect.set_options(timeout=PATIENCE)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def serving(command: list[str], port: int, folder: Path, **environment: str) -> Iterator[str]:
    """Run a server from `folder`, where its log goes, and yield its address."""
    with (folder / "server.log").open("wb") as log:
        server = subprocess.Popen(
            command, cwd=folder, env=os.environ | environment, stdout=log, stderr=log
        )
    try:
        deadline = time.monotonic() + PATIENCE / 1000
        while True:
            assert server.poll() is None, (folder / "server.log").read_text()
            assert time.monotonic() < deadline, "the server did not start"
            with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.kill()
        server.wait()


@contextmanager
def dashboard(folder: Path, *options: str, **environment: str) -> Iterator[str]:
    port = free_port()
    with serving(
        [*PXGL, "--no-browser", f"--port={port}", *options], port, folder, **environment
    ) as url:
        yield url


class Visitor:
    """One browser profile. It notes each console error and each request beyond loopback."""

    def __init__(
        self,
        browser: Browser,
        url: str,
        size: tuple[int, int] = (1366, 768),
        theme: str = "light",
        density: int = 1,
    ) -> None:
        self.url, self.faults = url, list[str]()
        self.context = browser.new_context(
            viewport={"width": size[0], "height": size[1]},
            color_scheme="dark" if theme == "dark" else "light",
            device_scale_factor=density,
        )
        self.context.set_default_timeout(PATIENCE)
        self.page: Page = self.context.new_page()
        self.context.on("request", lambda request: self._requested(request.url))
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on(
            "console",
            lambda m: (
                self.faults.append(f"{m.text} {m.location['url']}") if m.type == "error" else None
            ),
        )

    def _requested(self, url: str) -> None:
        parts = urlsplit(url)
        if parts.scheme not in ("data", "blob", "about", "file") and parts.hostname != "127.0.0.1":
            self.faults.append(f"request to {url}")

    def open(self, path: str = "") -> None:
        self.page.goto(f"{self.url}/{path}")
        expect(self.page.locator("h1")).to_be_visible()
        self.settle()

    def go(self, title: str) -> None:
        self.page.locator(".st-key-menu").get_by_role("link", name=title).click()
        expect(self.page.locator("h1")).to_have_text(title)
        self.settle()

    def settle(self) -> None:
        """Wait for the script to end, and check that the page shows no failure."""
        self.page.wait_for_timeout(150)
        self.page.wait_for_function(SETTLED)
        failures = self.page.locator("[data-testid=stException], [data-testid=stAlertContentError]")
        assert not failures.all_inner_texts()

    @property
    def finding(self) -> Locator:
        return self.page.locator(".finding").first

    def press(self, name: str, role: str = "button") -> None:
        self.page.get_by_test_id("stMain").get_by_role(role, name=name).first.click()  # type: ignore[arg-type]
        self.settle()

    def choose(self, label: str, option: str) -> None:
        box = self.page.get_by_test_id("stSelectbox").filter(
            has=self.page.get_by_text(label, exact=True)
        )
        box.get_by_role("combobox").click()
        box.get_by_role("combobox").fill(option)
        self.page.get_by_role("option", name=option).first.click()
        self.settle()

    def board(self, name: str) -> FrameLocator:
        frame = self.page.frame_locator(f".st-key-{name} iframe")
        expect(frame.locator("body[data-drawn]")).to_be_attached()
        return frame

    def drag(self, label: str, share: float) -> float:
        """Drag a slider's thumb to a share of its track. Returns when the mouse was let go."""
        slider = self.page.get_by_test_id("stSlider").filter(has_text=label).first
        thumb = slider.get_by_test_id("stSliderThumbValue")
        thumb.scroll_into_view_if_needed()
        track, start = slider.bounding_box(), thumb.locator("..").bounding_box()
        assert track and start
        y = start["y"] + start["height"] / 2
        return self._stroke(
            [(start["x"] + start["width"] / 2, y), (track["x"] + share * track["width"], y)]
        )

    def lasso(self, left: float, right: float, panel: int = 0) -> float:
        """Draw around a band of a plot, by default the large one, between shares of its width."""
        if self.page.locator(".st-key-listen-plots").count():  # not on the benchmark's plain page
            self.page.locator("[data-linked]").first.wait_for()
        frames = ".shapelayer path" if panel else ".nsewdrag"
        area = self.page.locator(f".st-key-plots {frames}").nth(panel)
        area.scroll_into_view_if_needed()
        box = area.bounding_box()
        assert box
        corners = [(left, 0.02), (right, 0.02), (right, 0.98), (left, 0.98), (left, 0.04)]
        return self._stroke(
            [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in corners]
        )

    def _stroke(self, points: list[tuple[float, float]]) -> float:
        self.page.mouse.move(*points[0])
        self.page.mouse.down()
        for point in points[1:]:
            self.page.mouse.move(*point, steps=2)
        released = time.perf_counter()
        self.page.mouse.up()
        return released

    def download(self, name: str) -> Path:
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name=name).first.click()
        return download.value.path()
