import json
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pxgl_core as pxgl
from pxgl_core.folders import home
from pxgl_core.runs import files
from pxgl_core.runs.store import find_run, list_runs
from tests.kinds import every_kind, trained

FIXTURES = Path(__file__).parent / "format-1"


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    return trained("egk").export(tmp_path_factory.mktemp("export") / "rings.pxgl")


def rewritten(source, target, name, change):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for member in old.namelist():
            content = old.read(member)
            new.writestr(member, change(content) if member == name else content)
    return target


@every_kind
def test_an_exported_run_opens_whole_in_an_empty_home(kind, tmp_path, monkeypatch):
    run = trained(kind)
    path, expected = run.export(tmp_path / "run.pxgl"), run.explain(3).node_scores
    monkeypatch.setenv("PXGL_HOME", str(tmp_path / "elsewhere"))
    opened = pxgl.open_run(path)
    assert opened.importance.equals(run.importance)
    assert pxgl.open_run(path).importance.equals(run.importance)  # now from the run's cache
    assert opened.dataset.graph_names == run.dataset.graph_names
    np.testing.assert_allclose(opened.explain(3).node_scores, expected, atol=1e-5)
    assert pxgl.open_run(path).id == opened.id
    assert len(list_runs()) == 1


@pytest.mark.parametrize("method", ["gnn", "egk"])
def test_format_1_still_opens_and_its_models_give_the_same_answers(method):
    """The stored parts came from the release that wrote the file; the census is taken today."""
    run = pxgl.open_run(FIXTURES / f"{method}.pxgl")
    assert run.importance["shapley"].idxmax() == "cycle"
    for number, fold in enumerate(run.folds):
        parts = run.model(number).encoder.parts(run.counted, fold.split.test)
        np.testing.assert_allclose(parts, fold.parts, atol=1e-4)


def test_a_run_records_where_it_came_from():
    run = trained("gnn")
    record = json.loads((run.stored.folder / "run.json").read_text())
    assert (record["format"], record["fingerprint"]) == (1, run.dataset.fingerprint)
    assert record["versions"]["numpy"] == np.__version__
    assert record["config"]["folds"] == 3


def test_a_newer_format_is_refused(exported, tmp_path):
    def newer(content):
        return json.dumps(json.loads(content) | {"format": 2})

    with pytest.raises(pxgl.InputError, match=r"format 2.*Update PXGL"):
        pxgl.open_run(rewritten(exported, tmp_path / "newer.pxgl", "run.json", newer))


@given(data=st.data())
def test_a_damaged_export_opens_unchanged_or_is_refused(exported, data):
    with zipfile.ZipFile(exported) as archive:
        name = data.draw(st.sampled_from([None, *archive.namelist()]))

    def damage(content):
        place = data.draw(st.integers(0, len(content) - 1))
        patch = data.draw(st.binary(max_size=4))
        return content[:place] + patch + content[place + data.draw(st.sampled_from([1, 10**9])) :]

    path = rewritten(exported, exported.with_name("damaged.pxgl"), name, damage)
    if name is None:
        path.write_bytes(damage(path.read_bytes()))
    try:
        opened = pxgl.open_run(path)
    except pxgl.InputError as error:
        assert "damaged.pxgl" in str(error)
    else:
        assert np.array_equal(opened.probabilities, trained("egk").probabilities)
        opened.stored.delete()
    assert not list(home("runs").glob(".new-*"))


def test_edges_that_leave_their_graph_are_refused(exported, tmp_path):
    def stray(content):
        (tmp_path / "arrays").write_bytes(content)
        arrays = files.read_arrays(tmp_path / "arrays")
        arrays["neighbours"][0] = 120
        files.write_arrays(tmp_path / "arrays", arrays)
        return (tmp_path / "arrays").read_bytes()

    with pytest.raises(pxgl.InputError, match="does not describe the stored graphs"):
        pxgl.open_run(rewritten(exported, tmp_path / "x.pxgl", "dataset.safetensors", stray))


def test_archive_members_stay_inside_the_run(exported, tmp_path):
    path = Path(shutil.copy(exported, tmp_path / "extra.pxgl"))
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("../escaped.json", "{}")
    assert pxgl.open_run(path).dataset.name == "planted-cycle"
    assert not list(home().rglob("escaped.json"))


def test_rename_and_delete(exported, tmp_path, monkeypatch):
    monkeypatch.setenv("PXGL_HOME", str(tmp_path))
    stored = pxgl.open_run(exported).stored
    stored.rename(" λ study ")
    assert find_run(stored.id).record().name == "λ study"
    stored.delete()
    assert list(home("runs").iterdir()) == []
    for attempt in (stored.record, stored.status, lambda: find_run(stored.id)):
        with pytest.raises(pxgl.InputError, match="deleted"):
            attempt()
    with pytest.raises(pxgl.InputError, match="no run"):
        find_run("..")
