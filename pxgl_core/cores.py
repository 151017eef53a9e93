"""How many threads one process may keep busy."""

import os
from functools import cache

import joblib

_allotted = cache(joblib.cpu_count)  # unlike `os.cpu_count`, it heeds a container's limits


def usable_cores() -> int:
    """All cores, or `PXGL_CORES`, which a study sets so that its jobs do not compete."""
    given = os.environ.get("PXGL_CORES", "")
    return max(int(given), 1) if given.isdecimal() else _allotted()
