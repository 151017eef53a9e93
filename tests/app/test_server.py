import re
import socket
import subprocess
import sys
import tomllib

import pytest

from pxgl_core.cli import main
from pxgl_core.folders import dashboard_root


def test_the_defaults_are_private():
    settings = tomllib.loads((dashboard_root() / ".streamlit/config.toml").read_text("utf-8"))
    assert settings["server"]["address"] == "127.0.0.1"
    assert settings["server"]["showEmailPrompt"] is False
    assert settings["browser"]["gatherUsageStats"] is False
    assert settings["client"]["disableDataExport"] is True


def test_nothing_deprecated_or_pickling_is_used():
    for path in (dashboard_root() / "app").rglob("*.py"):
        source = path.read_text("utf-8")
        assert not re.search(r"use_container_width|components\.(v1\.)?html|cache_data", source), (
            path
        )


def test_a_port_in_use_gets_a_message(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(SystemExit) as ended:
        main(["--port", str(taken.getsockname()[1])])
    assert ended.value.code == 2
    assert "Choose another --port" in capsys.readouterr().err


def test_the_first_pages_import_no_heavy_library(runs):
    script = f"""
import sys, types
import pxgl_core.cli, pxgl_core.figures.report
from tests.app.runs import open_page
for view in ("home", "data", "train", "importance", "runs", "learn"):
    open_page(view, types.SimpleNamespace(id={runs["gnn"].id!r}))
print(sorted({{"torch", "umap", "torch_geometric"}} & set(sys.modules)))
"""
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=dashboard_root(), capture_output=True, text=True
    )
    assert done.stdout.strip() == "[]", done.stderr
