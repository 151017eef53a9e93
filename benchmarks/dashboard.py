"""The dashboard against a minimal Streamlit page in the same browser, and twenty visitors at once.

    python benchmarks/dashboard.py [--data NCI1] [--repeats 5] [--visitors 20]

Times are medians on a warm server, from the click or the release of the mouse until the script has
ended and the result is drawn. Each lasso and slider position is new, so no result is cached.
"""

import shutil
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import pandas as pd
import typer
from playwright.sync_api import Browser, sync_playwright

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import pxgl_core as pxgl
from pxgl_core.cli.output import print_table
from pxgl_core.models.config import configure
from pxgl_core.runs.run import Run
from pxgl_core.runs.sharing import is_shared, share
from pxgl_core.runs.store import create_run
from pxgl_core.runs.trainer import start_training
from pxgl_core.training.plan import make_plan
from tests.browser.crowd import browse
from tests.browser.driver import SETTLED, Visitor, dashboard, free_port, serving

TARGETS = {"first paint": 2, "page change": 3, "lasso": 3, "slider": 3}
PAGES = ("Data", "Train", "Importance", "Embeddings", "Subgraphs", "Robustness", "Runs", "Home")
MINIMAL = """
import numpy as np, plotly.graph_objects as go, streamlit as st

def page(title):
    st.title(title)
    shift = st.slider("Shift", 0, 100)
    x, y = np.random.default_rng(len(title)).normal(size=(2, {points}))
    figure = go.Figure(go.Scattergl(x=x + shift, y=y, mode="markers"), dict(dragmode="lasso"))
    chosen = st.plotly_chart(figure, on_select="rerun", key="plots").selection.points
    st.subheader(f"{{shift}}, {{len(chosen)}} selected")

pages = [st.Page(lambda t=t: page(t), title=t, url_path=t) for t in ("One", "Another")]
st.navigation(pages).run()
"""
TEXT = """() => [...document.querySelectorAll('h1, h3, .finding, [data-testid=stMetric]')]
    .map(element => element.textContent).join()"""
DRAWN = """() => [...document.querySelectorAll('[data-testid=stPlotlyChart]')]
    .every(chart => chart.querySelector('.main-svg'))
    && [...document.querySelectorAll('iframe')]
        .every(frame => frame.contentDocument?.body?.dataset.drawn)"""


def timed(user: Visitor, act: Callable[[], float | None]) -> float:
    """`act` may return the moment from which to count."""
    before, started = user.page.evaluate(TEXT), time.perf_counter()
    started = act() or started
    done = f"before => ({TEXT})() !== before && ({SETTLED})() && ({DRAWN})()"
    user.page.wait_for_function(done, arg=before)
    seconds = time.perf_counter() - started
    user.page.wait_for_timeout(300)
    return seconds


def first_paint(browser: Browser, url: str) -> float:
    """In a new profile, until the first chart is drawn."""
    user, started = Visitor(browser, url), time.perf_counter()
    user.page.goto(url, wait_until="commit")
    user.page.wait_for_function("document.querySelector('.js-plotly-plot .main-svg')")
    seconds = time.perf_counter() - started
    user.context.close()
    return seconds


def follow(user: Visitor, title: str) -> None:
    user.page.get_by_test_id("stSidebar").get_by_role("link", name=title).click()


def measure(
    browser: Browser, url: str, pages: tuple[str, ...], gestures: dict[str, str], repeats: int
) -> dict[str, float]:
    """`gestures` gives the page of the lasso, and of each slider by its label."""
    times, user = defaultdict[str, list[float]](list), Visitor(browser, url)
    for turn in range(repeats + 1):  # the first warms the server, and is dropped
        user.page.goto("about:blank")
        times["first paint"].append(first_paint(browser, url))
        user.page.goto(url)
        user.page.locator(".js-plotly-plot .main-svg").first.wait_for()
        user.settle()
        reach = 0.3 + 0.6 * turn / repeats
        for title in pages:
            times[f"page change: {title}"].append(timed(user, partial(follow, user, title)))
            for name in (name for name, page in gestures.items() if page == title):
                if name == "lasso":
                    times[name].append(timed(user, partial(user.lasso, 0.02, reach)))
                else:
                    times[f"slider: {title}"].append(timed(user, partial(user.drag, name, reach)))
    user.context.close()
    return {name: median(seconds[1:]) for name, seconds in times.items()}


def ratios(browser: Browser, run: Run, folder: Path, repeats: int) -> pd.DataFrame:
    (folder / "minimal.py").write_text(MINIMAL.format(points=len(run.dataset)), encoding="utf-8")
    port = free_port()
    command = [sys.executable, "-m", "streamlit", "run", "minimal.py", f"--server.port={port}"]
    command += ["--server.address=127.0.0.1", "--server.headless=true"]
    with serving([*command, "--browser.gatherUsageStats=false"], port, folder) as url:
        plain = measure(browser, url, ("Another", "One"), {"lasso": "One", "Shift": "One"}, repeats)
    plain = {name.partition(":")[0]: seconds for name, seconds in plain.items()}
    acts = {"lasso": "Embeddings", "Paths": "Importance", "Edges added": "Robustness"}
    with dashboard(folder) as url:
        ours = measure(
            browser, f"{url}/importance?run={run.id}&projection=pca", PAGES, acts, repeats
        )
    kinds = [name.partition(":")[0] for name in ours]
    table = pd.DataFrame({"action": list(ours), "seconds": list(ours.values())})
    table["minimal page"] = [plain[kind] for kind in kinds]
    table["ratio"] = table["seconds"] / table["minimal page"]
    return table.assign(target=[TARGETS[kind] for kind in kinds]).sort_values("action")


def crowd(run: Run, folder: Path, visitors: int) -> str:
    """Nobody pauses between pages, and half of the visitors follow the run that trains."""
    training = create_run(make_plan(run.dataset, configure(folds=50, seed=1)))
    shared_before = is_shared(run.stored)
    try:
        share(training)
        share(run.stored)
        with dashboard(folder, "--room") as url:
            start_training(training)
            while training.status().active and not training.folds_done():
                time.sleep(0.2)
            views = browse(url, [run.id, training.id], visitors)
            state = training.status().state
    finally:
        share(run.stored, shared_before)
        training.delete()
    errors, seconds = [error for view in views for error in view.errors], [v.seconds for v in views]
    logged = (folder / "server.log").read_text().count("Traceback")
    return (
        f"{visitors} visitors saw {len(views)} pages, with {len(errors)} errors on them and "
        f"{logged} in the log. A page took {median(seconds):.1f} s (median), and at most "
        f"{max(seconds):.1f} s. At the end the other run was {state}. {' '.join(errors[:5])}"
    )


def main(data: str = "NCI1", run: str = "", repeats: int = 5, visitors: int = 20) -> None:
    """Trains a default run on DATA and deletes it afterwards, unless RUN names one."""
    opened = pxgl.open_run(run) if run else pxgl.train(data)
    try:
        with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            if repeats:
                print_table(ratios(browser, opened, Path(folder), repeats))
            if visitors:
                print(crowd(opened, Path(folder), visitors))
    finally:
        if not run:
            opened.stored.delete()


if __name__ == "__main__":
    typer.run(main)
