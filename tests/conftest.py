import os
from pathlib import Path

import pytest
from hypothesis import settings

SHARED = Path(__file__).resolve().parents[2] / "shared" / "datasets"

# Spinning OpenMP threads make small models crawl on a busy machine.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")

settings.register_profile("quick", deadline=None, derandomize=True, max_examples=40, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def pxgl_home(tmp_path_factory):
    """Keep runs and caches out of the user's own folder."""
    folder = tmp_path_factory.mktemp("home")
    os.environ["PXGL_HOME"] = str(folder)
    os.environ["PXGL_DATA"] = str(SHARED / "tu")
    return folder


@pytest.fixture(scope="session")
def shared():
    """The folder of public datasets beside the checkout."""
    if not SHARED.is_dir():
        pytest.skip("the public datasets are not beside this checkout")
    return SHARED
