import pytest
from tests.app.runs import train_kinds


@pytest.fixture(scope="package")
def runs(tmp_path_factory):
    """A run of every kind by name, in a home of their own."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PXGL_HOME", str(tmp_path_factory.mktemp("app")))
        patch.setenv("PXGL_DATA", "")
        yield train_kinds()
