from dataclasses import replace

import pytest

import pxgl_core as pxgl
from pxgl_core.folders import home
from pxgl_core.runs.shelf import MOST_KEPT, keep_upload, shelve, unshelve


def test_keys_go_by_content_and_not_by_name():
    dataset = pxgl.generate("planted-star", graphs=10)
    flipped = replace(dataset, targets=1 - dataset.targets)
    assert shelve(dataset) == shelve(replace(dataset)) != shelve(flipped)
    kept = unshelve(shelve(flipped, "a.csv --target y"))
    assert (kept.source, list(kept.dataset.targets)) == ("a.csv --target y", list(flipped.targets))
    first, second = (keep_upload({"same.csv": content}) for content in (b"1", b"2"))
    assert (first.read_bytes(), second.read_bytes()) == (b"1", b"2")


@pytest.mark.parametrize(
    "name", ["../../up.csv", "C:\\data\\up.csv", "/etc/up.csv", "..", "a<b>:c.csv"]
)
def test_an_upload_stays_in_its_folder(name):
    path = keep_upload({name: b"x"})
    assert path.resolve().parents[2] == home("cache", "uploads")
    assert not set(path.name) & set('<>:"|?*\\')


def test_several_files_make_a_folder():
    folder = keep_upload({"edges.csv": b"a", "labels.csv": b"b"})
    assert sorted(path.name for path in folder.iterdir()) == ["edges.csv", "labels.csv"]


def test_old_uploads_make_room():
    paths = [keep_upload({"a.csv": bytes([n])}) for n in range(MOST_KEPT + 3)]
    assert len(list(home("cache", "uploads").iterdir())) == MOST_KEPT
    assert paths[-1].exists()


@pytest.mark.parametrize("key", ["../../runs", "0" * 16, ""])
def test_an_unknown_key_gets_a_message(key):
    with pytest.raises(pxgl.InputError, match="Choose it again"):
        unshelve(key)
