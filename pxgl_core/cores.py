"""How many threads one process may keep busy."""

import os


def usable_cores() -> int:
    """All cores, or `PXGL_CORES`, which a study sets so that its jobs do not compete."""
    given = os.environ.get("PXGL_CORES", "")
    return max(int(given), 1) if given.isdecimal() else os.cpu_count() or 1
