import pytest

from pxgl_core.runs import lesson
from pxgl_core.runs.store import list_runs


@pytest.fixture(autouse=True)
def empty_home(tmp_path, monkeypatch):
    monkeypatch.setenv("PXGL_HOME", str(tmp_path))


def test_the_example_trains_by_itself_only_once(monkeypatch):
    started = []
    monkeypatch.setattr(lesson, "start_training", started.append)
    lesson.greet()
    lesson.greet()
    assert started == list_runs() == [lesson.lesson_run("example")]
    started[0].delete()
    lesson.greet()
    assert list_runs() == []


def test_the_mystery_does_not_give_itself_away():
    stored = lesson.make_lesson_run("mystery")
    dataset, record = stored.plan().dataset, stored.record()
    shown = [stored.id, record.name, record.source, dataset.name, *dataset.class_names]
    assert lesson.MYSTERY.answer[0] not in " ".join(shown)
    assert (
        lesson.make_lesson_run("mystery")
        == stored
        != lesson.make_lesson_run("mystery", afresh=True)
    )
