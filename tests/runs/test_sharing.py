import pytest

from pxgl_core.runs import sharing


@pytest.mark.parametrize(
    ("host", "room"),
    [("127.0.0.1", False), ("localhost", False), ("::1", False)]
    + [(host, True) for host in ("0.0.0.0", "::", "192.0.2.7", "laptop.example", "", None)],
)
def test_any_address_but_loopback_is_a_room(host, room, monkeypatch):
    monkeypatch.delenv(sharing.ACCESS, raising=False)
    assert sharing.is_room(host) == room


def test_the_owner_can_overrule_the_address(monkeypatch):
    monkeypatch.setenv(sharing.ACCESS, "open")
    assert not sharing.is_room("0.0.0.0")
    monkeypatch.setenv(sharing.ACCESS, "room")
    assert sharing.is_room("127.0.0.1")


def test_without_a_key_nobody_is_the_owner(monkeypatch):
    monkeypatch.delenv(sharing.OWNER_KEY, raising=False)
    assert not sharing.is_owner_key("")
    monkeypatch.setenv(sharing.OWNER_KEY, "k")
    assert [sharing.is_owner_key(key) for key in ("k", "", "λ")] == [True, False, False]
