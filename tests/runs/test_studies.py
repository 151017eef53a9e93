import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import pxgl_core as pxgl
from pxgl_core.cli import main
from pxgl_core.errors import InputError
from pxgl_core.runs.studies import runner
from pxgl_core.runs.studies.cells import CellResult, make_cells
from pxgl_core.runs.studies.definition import read_study, shipped_studies
from pxgl_core.runs.studies.executors import SeparateProcesses
from pxgl_core.runs.studies.runner import make_request, poll_study, run_study, start_study
from pxgl_core.runs.studies.tables import Outcome, Results
from tests.one_core import one_core  # noqa: F401

STUDY = """
datasets = ["planted-cycle", { data = "tiny.csv", target = "kind" }]
seeds = [0, 1]
[settings]
folds = 2
patterns = "cycle,path:2-3"
epochs = 10
[configurations]
gnn = {}
egk = { method = "egk" }
clusters = { supervised = false }
size = { baseline = "size" }
"""


def write(folder, text=STUDY):
    rows = [f"{'C' * n}{end},{k}" for n in range(1, 16) for end, k in (("O", "a"), ("C1CC1", "b"))]
    (folder / "tiny.csv").write_text("\n".join(["smiles,kind", *rows]))
    (folder / "study.toml").write_text(text, encoding="utf-8")
    return folder / "study.toml"


def numbers(results):
    """Everything but the clock."""
    return results.model_dump(exclude={"outcomes": {"__all__": {"result": {"seconds"}}}})


@pytest.fixture
def computed(monkeypatch):
    """Run cells in this process, and list them."""
    calls = []

    @contextmanager
    def here(jobs, scheduler):
        with ThreadPoolExecutor(1) as pool:
            yield pool, lambda: 1

    monkeypatch.setattr(runner, "open_executor", here)
    monkeypatch.setattr(runner, "on_one_core", lambda work, *a: calls.append(a) or work(*a))
    return calls


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """The study on two jobs, started and polled as a page does it."""
    folder = tmp_path_factory.mktemp("study")
    request, deadline = make_request(write(folder), folder / "out", jobs=2), time.monotonic() + 180
    start_study(request)
    while poll_study(request.folder).status.active:
        assert time.monotonic() < deadline
        time.sleep(0.2)
    status, results = poll_study(request.folder)
    assert (status.state, results.failed) == ("done", 0)
    return request, results


def test_tables_agree_with_ordinary_runs(finished):
    request, results = finished
    settings = {"method": "egk", "folds": 2, "patterns": "cycle,path:2-3", "epochs": 10}
    runs = [pxgl.train("planted-cycle", seed=seed, **settings) for seed in (0, 1)]

    def rows(name, index):
        table = pd.read_csv(request.folder / f"{name}.csv")
        return table.query("dataset == 'planted-cycle' and configuration == 'egk'").set_index(index)

    brier = rows("metrics", "metric").loc["brier"]
    assert brier["mean"] == pytest.approx(np.mean([r.metrics["brier"]["mean"] for r in runs]), 1e-3)
    assert (brier["folds"], brier["seeds"]) == (4, 2)
    assert brier["standard_error"] == pytest.approx(brier["std"] / 2)
    cycle = rows("patterns", "pattern").loc["cycle"]
    shapley = np.mean([run.importance.loc["cycle", "shapley"] for run in runs])
    assert (cycle["shapley"], cycle["verdict"]) == (pytest.approx(shapley, 1e-3), "matters")
    apart = np.mean([run.separation(fold)["g"] for run in runs for fold in (0, 1)])
    assert rows("separation", "space").loc["g", "separation"] == pytest.approx(apart, abs=0.01)
    assert (request.folder / "results.md").read_text(encoding="utf-8") == results.markdown()


def test_dask_gives_the_same_table_though_a_worker_is_killed(finished, tmp_path):
    distributed = pytest.importorskip("distributed")
    request, expected = finished
    with ExitStack() as stack:
        local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp"}
        cluster = stack.enter_context(distributed.LocalCluster(n_workers=0, **local))
        client, workers = stack.enter_context(distributed.Client(cluster)), {}
        for name in ("first", "second"):
            (own := tmp_path / name).mkdir()
            command = [sys.executable, "-m", "dask", "worker", cluster.scheduler_address]
            command += ["--name", name, "--host", "127.0.0.1", "--nthreads", "1", "--no-nanny"]
            command += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
            environment = os.environ | {"PXGL_HOME": str(own), "PXGL_DATA": ""}
            workers[name] = stack.enter_context(subprocess.Popen(command, cwd=own, env=environment))
            stack.callback(workers[name].kill)
        client.wait_for_workers(2, timeout=120)
        killed = []

        def kill_a_busy_worker(stage, fraction):
            busy = [address for address, tasks in client.processing().items() if tasks]
            if fraction > 0 and busy and not killed:
                killed.append(cluster.scheduler.workers[busy[0]].name)
                workers[killed[0]].kill()

        address = cluster.scheduler_address
        results = run_study(
            make_request(request.source, tmp_path / "out", scheduler=address), kill_a_busy_worker
        )
    assert killed
    assert numbers(results) == numbers(expected)
    assert any(tmp_path.glob("*/cache/census/*"))  # the workers counted for themselves


def test_only_changed_and_damaged_cells_are_computed_again(tmp_path, computed):
    def run(text=STUDY, **options):
        computed.clear()
        part = {"datasets": ["tiny.csv"], "only": ["egk", "size"]} | options
        return run_study(make_request(write(tmp_path, text), tmp_path / "out", **part))

    first = run()
    assert len(computed) == 4
    assert (run(), computed) == (first, [])
    next((tmp_path / "out" / "cells").iterdir()).write_text("{")
    assert numbers(run()) == numbers(first)
    assert len(computed) == 1
    run(STUDY.replace("path:2-3", "path:2"))
    assert [baseline for _, baseline in computed] == ["", ""]
    run(fresh=True)
    assert len(computed) == 4


def test_key_follows_classes_and_splits(tmp_path):
    study = read_study(write(tmp_path))
    cell = next(make_cells(study, study.contents.datasets[1]))
    plan = cell.plan
    relabelled = replace(plan, dataset=replace(plan.dataset, targets=1 - plan.dataset.targets))
    plans = (plan, relabelled, replace(plan, splits=plan.splits[::-1]))
    assert len({replace(cell, plan=other).key for other in plans}) == 3
    assert replace(cell, configuration="renamed").key == cell.key


def test_failed_cell_is_reported_and_the_rest_are_kept(tmp_path, computed, capsys):
    path = write(tmp_path, STUDY + 'hopeless = { patterns = "wheel" }')
    options = ["--datasets", "tiny.csv", "--only", "hopeless,size", "-o", str(tmp_path / "out")]
    with pytest.raises(SystemExit) as ended:
        main(["study", str(path), *options, "--json"])
    answer = json.loads(capsys.readouterr().out)
    assert ended.value.code == 1
    assert {row["configuration"] for row in answer["metrics"]} == {"size"}
    assert [row["state"] for row in answer["problems"]] == ["failed", "failed"]
    assert "wheel" in answer["problems"][0]["reason"]


def test_process_that_dies_loses_only_its_own_task():
    executor = SeparateProcesses(1)
    dying, after = executor.submit(os._exit, 1), executor.submit(abs, -3)
    with pytest.raises(InputError, match="process ended"):
        dying.result()
    assert after.result() == 3
    executor.stop()


def test_splits_come_from_the_dataset_the_option_or_the_study(tmp_path):
    for place, test in (("near", [0, 1]), ("far", [2, 3]), ("own", [4, 5])):
        (tmp_path / place).mkdir()
        (tmp_path / place / "tiny.json").write_text(json.dumps([{"test": test}]))

    def tested(extra="", option=None, named='"near"'):
        data = f'{{ data = "tiny.csv", name = "tiny", target = "kind"{extra} }}'
        text = f"splits = {named}\ndatasets = [{data}]\n[configurations.gnn]"
        study = read_study(write(tmp_path, text))
        (cell,) = make_cells(study, *study.contents.datasets, option)
        return [split.test.tolist() for split in cell.plan.splits]

    assert tested() == [[0, 1]]
    assert tested(option=tmp_path / "far") == [[2, 3]]
    assert tested(', splits = "own/tiny.json"', tmp_path / "far") == [[4, 5]]
    assert len(tested(", repeats = 3")) == 3
    with pytest.raises(InputError, match="--splits"):
        tested(named="true")
    with pytest.raises(InputError, match=r"has no tiny\.json"):
        tested(option=tmp_path)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("seeds = [0, 1]", "seeds = [0, 1", "line"),
        ("seeds =", "seed =", "seed: Extra"),
        ("[0, 1]", "[1, 1]", "twice"),
        ("epochs = 10", "epoch = 10", "'gnn'.*epoch"),
        ("epochs = 10", "seed = 1", "list `seeds`"),
        ('method = "egk"', "method = 3", "'egk'.*method"),
        ('baseline = "size"', 'baseline = "gat"', "'size'.*no baseline 'gat'"),
        ('target = "kind"', "folds = 3, repeats = 2", "one of folds"),
    ],
)
def test_mistakes_name_the_file_and_the_place(tmp_path, old, new, message):
    with pytest.raises(InputError, match=rf"study\.toml.*{message}"):
        read_study(write(tmp_path, STUDY.replace(old, new)))


def test_shipped_studies_are_sound_and_follow_the_paper():
    studies = {name: read_study(name) for name in shipped_studies()}

    def configs(name):
        return {
            c.name: c.config
            for c in studies[name].contenders(studies[name].contents.datasets[0], 0)
        }

    assert {config.repeats for config in configs("paper-supervised").values()} == {10}
    clustering = configs("paper-clustering")
    assert {(config.supervised, config.folds) for config in clustering.values()} == {(False, 5)}
    assert clustering["gnn-untrained"].epochs == 0
    assert "kernel:cycle" in clustering
    assert configs("ablation-q")["q-all"].q is None


def test_names_stay_text_in_markdown_and_csv(tmp_path):
    result = CellResult(scores=[{"accuracy": 0.5}, {"accuracy": 1.0}])
    outcome = Outcome(dataset="=1+1", configuration="<b>a|b</b>\n*c*", seed=0, result=result)
    results = Results(name="[x](y)", description="", outcomes=[outcome])
    results.write(tmp_path)
    assert r"| \<b\>a\|b\</b\> \*c\* | 75.0 ± 35.4 (25.0) |" in results.markdown()
    assert results.markdown().startswith(r"# \[x\](y)")
    assert pd.read_csv(tmp_path / "metrics.csv")["dataset"][0] == "'=1+1"
