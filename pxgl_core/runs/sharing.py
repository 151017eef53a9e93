"""Who may do what when the dashboard is shown to a room, and which runs the room sees."""

import os
import secrets
from ipaddress import ip_address

from pxgl_core.runs.store import StoredRun

ACCESS = "PXGL_ACCESS"  # "room" or "open"; unset, the address decides
OWNER_KEY = "PXGL_OWNER_KEY"


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False


def is_room(host: str | None) -> bool:
    """Whether a server on this address treats everyone without the owner's key as a visitor."""
    access = os.environ.get(ACCESS)
    return access != "open" and (access == "room" or not is_loopback(host))


def is_owner_key(key: object) -> bool:
    wanted = os.environ.get(OWNER_KEY, "")
    return bool(wanted) and secrets.compare_digest(str(key).encode(), wanted.encode())


def is_shared(stored: StoredRun) -> bool:
    return (stored.folder / "shared").exists()


def share(stored: StoredRun, shared: bool = True) -> None:
    if shared:
        (stored.folder / "shared").touch()
    else:
        (stored.folder / "shared").unlink(missing_ok=True)
