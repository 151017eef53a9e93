import os
import re
import subprocess

import pytest
from playwright.sync_api import expect

from pxgl_core.models.config import configure
from pxgl_core.runs import lesson
from pxgl_core.runs.sharing import share
from pxgl_core.runs.store import create_run
from pxgl_core.runs.trainer import start_training
from pxgl_core.training.plan import make_plan
from tests.browser.conftest import own_dashboard
from tests.browser.crowd import PAGES, browse
from tests.browser.driver import PXGL

KEY = "a-key-for-this-test"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("lecture")


@pytest.fixture(scope="module")
def room(browser, folder):
    home = os.environ | {"PXGL_HOME": str(folder / "home")}
    subprocess.run([*PXGL, "prepare", "--no-umap", "--share"], env=home, cwd=folder, check=True)
    with own_dashboard(folder, "--room", PXGL_OWNER_KEY=KEY) as url:
        yield url


def test_a_lecturer_gives_the_lesson(room, visit):
    user = visit(room)
    page, main = user.page, user.page.get_by_test_id("stMain")
    user.open(f"learn?owner={KEY}")
    expect(page.locator(".card")).to_have_count(7)
    assert KEY not in page.url
    page.reload()
    expect(page.get_by_test_id("stSidebar")).to_contain_text("You are presenting")

    user.press("Next")
    user.press("Wheels", "radio")
    expect(user.board("counted-graph").locator(".caption")).to_contain_text("Wheels: 1")
    expect(page.locator(".katex").first).to_be_visible()
    user.press("Next")
    expect(page.locator(".st-key-lesson-plots").first).to_contain_text("All patterns together (g)")
    user.press("Next")
    expect(main).to_contain_text(re.compile("relies (most )?on cycles"))

    user.press("Next")
    user.press("Wheels", "radio")
    expect(user.board("mystery").get_by_text("Wheels: 1")).to_have_count(4)
    page.get_by_role("button", name="Train live").click()
    expect(page.locator(".meters")).to_be_visible()
    expect(main).to_contain_text("Right! The answer is wheels")

    user.press("Next")
    flipped = (
        page.get_by_test_id("stMetric").filter(has_text="flipped").get_by_test_id("stMetricValue")
    )
    expect(flipped).to_have_text("0%")
    user.drag("Edges dropped", 0.6)
    expect(flipped).not_to_have_text("0%")
    user.press("Next")
    expect(page.locator(".st-key-compared").first).to_contain_text("Paper: accuracy")
    assert "Which patterns matter" in user.download("Handout").read_text("utf-8")


def test_visitors_browse_apart_and_cannot_train(room, visit):
    first, second = visit(room), visit(room)
    for user in (first, second):
        user.open("embeddings?projection=pca")
    first.lasso(0.02, 0.5)
    expect(first.page.get_by_role("heading", name="graphs selected")).to_be_visible()
    second.choose("Colour by", "Size")
    expect(second.page.get_by_role("heading", name="Nothing selected")).to_be_visible()

    second.page.locator(".st-key-plots [data-linked] .points path").last.click(force=True)
    expect(second.page).to_have_url(re.compile(r"graph=\d+"))
    assert "graph=" not in first.page.url
    second.press("t-SNE", "radio")
    title = second.page.get_by_text("All patterns together (g)").first.locator("..")
    expect(title).to_contain_text("· PCA")  # it stands in while a worker computes
    expect(title).not_to_contain_text("PCA")

    first.go("Train")
    expect(first.page.get_by_test_id("stMain")).to_contain_text("Only the person who is presenting")
    first.go("Robustness")
    first.press("What if", "tab")
    editor = first.board("editor")
    x, y = editor.locator("body").evaluate(
        """() => {
            const place = (id) => network.canvasToDOM(network.getPosition(id));
            const [a, b] = [place(EDGES[0].from), place(EDGES[0].to)];
            return [(a.x + b.x) / 2, (a.y + b.y) / 2];
        }"""
    )
    editor.locator("canvas").click(position={"x": x, "y": y})
    expect(first.finding).to_contain_text(re.compile("stays|flips"))


def test_twenty_visitors_browse_while_a_run_trains(room, folder, monkeypatch):
    monkeypatch.setenv("PXGL_HOME", str(folder / "home"))
    endless = configure(epochs=100_000, patience=100_000)
    training = create_run(make_plan(lesson.lesson_dataset("example"), endless))
    share(training)
    start_training(training)
    try:
        views = browse(room, [lesson.lesson_run("example").id, training.id], visitors=20)
        assert training.status().active
    finally:
        training.delete()
    assert len(views) == 20 * len(PAGES)
    assert [view for view in views if view.errors or view.title.lower() != view.page] == []
