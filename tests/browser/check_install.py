"""`make check-install`: PXGL as a stranger gets it. Too slow to be part of `make test`."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.driver import free_port, serving

ROOT = Path(__file__).resolve().parents[2]


def files_under(folder):
    return {path for path in folder.rglob("*") if "__pycache__" not in path.parts}


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_serves_its_dashboard_and_trains(source, tmp_path, visit):
    environment, work = tmp_path / "environment", tmp_path / "work"
    work.mkdir()
    subprocess.run([sys.executable, "-m", "venv", environment], check=True)
    scripts = next(environment.glob("*/pip*")).parent
    target = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        subprocess.run(
            [scripts / "pip", "wheel", "-q", "--no-deps", "-w", tmp_path, ROOT], check=True
        )
        (target,) = tmp_path.glob("*.whl")
    install = [scripts / "pip", "install", "-q", "-c", ROOT / "constraints.txt", target]
    subprocess.run(install, check=True, cwd=work)
    package = next(environment.rglob("site-packages")) / "pxgl_core"
    installed, port = files_under(package), free_port()
    assert not (package.parent / "app").exists()

    command = [str(scripts / "pxgl"), "--no-browser", f"--port={port}"]
    with serving(command, port, work, PXGL_HOME=str(tmp_path / "home"), PXGL_DATA="") as url:
        user = visit(url)
        user.open()
        expect(user.page.locator(".card")).to_have_count(7)
        logo = user.page.get_by_test_id("stSidebarLogo")
        assert logo.evaluate("image => image.naturalWidth") > 0
        user.go("Train")
        train = user.page.get_by_role("button", name=re.compile("Train$"))
        expect(train).to_have_css("background-color", "rgb(11, 127, 122)")  # the theme's own
        train.click()
        expect(user.finding).to_contain_text("On graphs it never saw", timeout=180_000)
        user.go("Importance")
        expect(user.finding).to_contain_text("cycles")
        user.go("Subgraphs")
        expect(user.board("gallery").locator(".cell").first).to_be_visible()
        user.page.close()
    assert [path.name for path in work.iterdir()] == ["server.log"]
    assert files_under(package) == installed
