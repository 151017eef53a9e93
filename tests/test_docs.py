import re
import shlex
from pathlib import Path

import pytest

from pxgl_core.cli import main
from pxgl_core.models.config import Config
from pxgl_core.runs.store import list_runs

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
REFERENCE = ROOT / "docs" / "reference.md"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.S)


def commands(page):
    lines = "".join(blocks(page, "sh")).splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("pxgl ")]


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_python_examples_run(page):
    names = {"__name__": "__main__"}
    for block in blocks(page, "python"):
        exec(compile(block, str(page), "exec"), names)
    assert len(names) > 2


def test_the_reference_commands_run():
    for arguments in commands(REFERENCE):
        with pytest.raises(SystemExit) as stop:
            main([list_runs()[0].id if word == "RUN" else word for word in arguments])
        assert stop.value.code == 0, arguments
    assert {path.suffix for path in Path().iterdir()} == {".csv", ".html", ".pxgl"}


def test_every_command_in_the_docs_has_known_options():
    for arguments in (arguments for page in PAGES for arguments in commands(page)):
        with pytest.raises(SystemExit) as stop:
            main([*arguments, "--help"])
        assert stop.value.code == 0, arguments


def test_the_reference_lists_each_setting_with_its_default():
    text = REFERENCE.read_text(encoding="utf-8")
    for name, field in Config.model_fields.items():
        assert field.is_required() or f"| `{name}` | `{field.default}` |" in text


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
