"""Each fault is caused for real, in a real worker process where there is one."""

import shutil
import subprocess
import sys
import time

import numpy as np
import pytest

import pxgl_core as pxgl
from pxgl_core.folders import home
from pxgl_core.models.config import configure
from pxgl_core.runs import processes
from pxgl_core.runs.processes import keep_ready, spawn
from pxgl_core.runs.store import create_run, list_runs
from pxgl_core.runs.trainer import start_training, train_stored
from pxgl_core.training.plan import make_plan

DATASET = pxgl.generate("planted-cycle", graphs=60)
SLOW = {"epochs": 250, "patience": 250, "folds": 4, "patterns": "cycle,star"}
ENDLESS = {"epochs": 100_000, "patience": 100_000, "patterns": "cycle"}


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("PXGL_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PXGL_CORES", "1")
    yield
    for stored in list_runs():
        stored.cancel()


def new_run(**settings):
    return create_run(make_plan(DATASET, configure(**settings)))


def wait_for(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_killed_worker_is_interrupted_and_resumes_with_its_folds():
    stored = new_run(**SLOW)
    worker = spawn("train", stored.id)
    wait_for(lambda: stored.status().folds_done >= 1)
    worker.kill()
    wait_for(lambda: stored.status().state == "interrupted")
    first = pxgl.open_run(stored.id)
    written = stored.fold_path(0).stat().st_mtime_ns
    assert 1 <= len(first.folds) < 4
    start_training(stored)
    wait_for(lambda: stored.status().state == "done")
    assert len(pxgl.open_run(stored.id).folds) == 4
    assert stored.fold_path(0).stat().st_mtime_ns == written


def test_training_outlives_the_process_that_started_it():
    stored = new_run(**SLOW)
    script = (
        "import sys, time\n"
        "from pxgl_core.runs import store, trainer\n"
        "trainer.start_training(store.find_run(sys.argv[1]))\n"
        "time.sleep(300)"
    )
    with subprocess.Popen([sys.executable, "-c", script, stored.id]) as server:
        wait_for(lambda: stored.status().history)
        server.kill()
    assert stored.status().state == "running"
    wait_for(lambda: not stored.status().active)
    assert stored.status().summary.metrics["accuracy"]["mean"] > 0.8


def test_a_run_started_twice_trains_once_and_can_be_cancelled():
    stored = new_run(**ENDLESS)
    start_training(stored)
    start_training(stored)
    wait_for(lambda: stored.status().history)
    with pytest.raises(pxgl.InputError, match="already being trained"):
        train_stored(stored)
    assert stored.status().state == "running"
    stored.cancel()
    wait_for(lambda: stored.status().state == "cancelled")
    time.sleep(3)  # the second worker must not pick the run up
    wait_for(lambda: not stored.status().active)
    assert stored.status().state == "cancelled"


def test_deleting_a_running_run_stops_its_worker():
    stored = new_run(**ENDLESS)
    worker = spawn("train", stored.id)
    wait_for(lambda: stored.status().history)
    stored.delete()
    wait_for(lambda: worker.poll() is not None)
    assert list_runs() == []


def test_a_worker_that_never_starts_does_not_wait_for_ever(monkeypatch):
    stored = new_run()
    assert stored.status().state == "waiting"
    monkeypatch.setattr("pxgl_core.runs.claims.START_SECONDS", 0)
    assert stored.status().state == "interrupted"


@pytest.mark.parametrize("killed", [False, True])
def test_a_ready_worker_takes_the_next_job_unless_it_has_died(killed):
    keep_ready()
    ready, stored = processes._ready[home()], new_run(folds=2, epochs=2)
    if killed:
        ready.kill()
        ready.wait()
    assert (spawn("train", stored.id) is ready) != killed
    wait_for(lambda: stored.status().state == "done")


def test_a_ready_worker_without_a_job_goes_away(monkeypatch):
    monkeypatch.setattr(processes, "READY_SECONDS", 1)
    keep_ready()
    assert processes._ready[home()].wait(120) == 0


def test_divergence_fails_with_a_remedy():
    stored = new_run(preset="paper", learning_rate=1e30)
    with pytest.raises(pxgl.InputError, match="diverged"):
        train_stored(stored)
    assert stored.status().state == "failed"
    assert "learning rate" in stored.status().error


@pytest.mark.parametrize("room", [2_000, 60_000], ids=["for the graphs", "for a fold"])
def test_a_disk_that_takes_no_more_loses_no_finished_run(room):
    resource = pytest.importorskip("resource", reason="file size limits need a POSIX system")
    finished = pxgl.train(DATASET, folds=2, epochs=2)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        with pytest.raises(pxgl.InputError, match="Free some disk space"):
            pxgl.train(DATASET, folds=2, epochs=2, budget=999)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not any(stored.status().active for stored in list_runs())
    assert not list(finished.stored.folder.parent.parent.rglob(".*"))
    assert np.array_equal(pxgl.open_run(finished.id).probabilities, finished.probabilities)


FILL_THE_DISK = """
import contextlib, pathlib, sys
import pxgl_core as pxgl
from pxgl_core.runs.store import list_runs

data, filler = pxgl.generate("planted-cycle", graphs=60), pathlib.Path(sys.argv[1], "filler")
finished = pxgl.train(data, method="egk", folds=2)

def fill(stage, fraction):
    with contextlib.suppress(OSError):
        filler.write_bytes(bytes(8_000_000 * stage.startswith("Training")))

try:
    pxgl.train(data, method="egk", folds=2, progress=fill)
except pxgl.InputError as error:
    print(error)
assert not any(stored.status().active for stored in list_runs())
assert pxgl.open_run(finished.id).finding == finished.finding
"""


def test_a_disk_that_fills_during_training_ends_in_a_message(tmp_path):
    small_disk = 'mount -t tmpfs -o size=6m none "$0" && PXGL_HOME="$0" exec "$@"'
    private = ["unshare", "--map-root-user", "--mount", "sh", "-c", small_disk, tmp_path]
    if not shutil.which("unshare") or subprocess.run([*private, "true"]).returncode:
        pytest.skip("a small disk of its own needs Linux's user namespaces")
    script = [sys.executable, "-c", FILL_THE_DISK, tmp_path]
    said = subprocess.run([*private, *script], stdout=subprocess.PIPE, text=True, check=True).stdout
    assert "No space left on device" in said
    assert "Free some disk space" in said


@pytest.mark.parametrize("name", ["fold-1.safetensors", "dataset.safetensors", "run.json"])
def test_a_corrupt_run_file_is_named(name):
    run = pxgl.train(DATASET, method="egk", folds=2)
    path = run.stored.folder / name
    path.write_bytes(path.read_bytes()[:-3] + b"bad")
    with pytest.raises(pxgl.InputError, match=f"{name} of run {run.id} is missing or damaged"):
        pxgl.open_run(run.id)
    assert len(list_runs()) == 1


def test_a_corrupt_status_or_cache_is_recovered_from():
    run = pxgl.train(DATASET, method="egk", folds=2)
    points = run.embeddings().points
    for path in [run.stored.folder / "status.json", *run.stored.folder.glob("cache-*")]:
        path.write_bytes(b"\0" * 50)
    assert run.stored.status().state == "done"
    np.testing.assert_allclose(pxgl.open_run(run.id).embeddings().points, points, atol=1e-5)
