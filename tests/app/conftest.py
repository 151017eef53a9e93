import sys

import pytest

from tests.app.runs import train_kinds


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("app")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PXGL_HOME", str(folder))
        return folder, train_kinds()


@pytest.fixture
def runs(trained, monkeypatch):
    """A run of every kind by name, in a home of their own."""
    monkeypatch.setenv("PXGL_HOME", str(trained[0]))
    monkeypatch.setenv("PXGL_DATA", "")
    return trained[1]


@pytest.fixture(autouse=True)
def keep_main(monkeypatch):
    """AppTest leaves the page as `__main__`, which processes spawned later would run again."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
