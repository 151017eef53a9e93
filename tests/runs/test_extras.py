import json
import time

import pytest

import pxgl_core as pxgl
from pxgl_core.cli import main
from pxgl_core.errors import InputError
from pxgl_core.runs import extras, jobs
from pxgl_core.runs.claims import Cancelled
from pxgl_core.runs.jobs import Job
from tests.one_core import one_core  # noqa: F401


def train(**options):
    dataset = pxgl.generate("planted-cycle", graphs=40)
    return pxgl.train(dataset, patterns="cycle,star", folds=2, epochs=5, **options)


def test_workers_deliver_what_a_page_polls_for(monkeypatch):
    run = train()
    before = extras.poll_baselines(run, "majority,single")
    assert (before.status.state, list(before.table.index)) == ("idle", ["run"])
    assert extras.poll_baselines(run, "majority,single", start=True).status.active
    assert extras.poll_stability(run, start=True).status.active
    deadline = time.monotonic() + 120
    while extras.poll_baselines(run).status.active or extras.poll_stability(run).status.active:
        assert time.monotonic() < deadline
        time.sleep(0.2)
    status, table, missing = extras.poll_baselines(run, "majority,single")
    assert (status.state, missing) == ("done", [])
    assert list(table.index) == ["run", "majority", "single:cycle", "single:star"]
    assert table.loc["run", "accuracy"] == run.metrics["accuracy"]["mean"]
    monkeypatch.delattr(extras, "score_baseline")  # from here on, only the cache can answer
    monkeypatch.delattr(extras, "estimate_stability")
    assert run.baselines("majority,single").equals(table)
    assert run.stability() == extras.poll_stability(run).result


def test_stability_of_a_kernel_run_says_why_not():
    status, result = extras.poll_stability(train(method="egk"), start=True)
    assert (status.state, result) == ("failed", None)
    assert "supervised GNN" in status.error


def test_job_records_failure_cancellation_and_death(tmp_path, monkeypatch):
    job = Job(tmp_path, "work")
    with pytest.raises(InputError), job.running():
        raise InputError("No good.")
    assert (job.status().state, job.status().error) == ("failed", "No good.")
    with pytest.raises(Cancelled), job.running() as progress:
        job.cancel()
        progress("Working", 0.5)
    assert job.status().state == "cancelled"
    monkeypatch.setattr(jobs, "spawn", lambda *arguments: None)
    job.start()
    assert job.status().state == "waiting"
    monkeypatch.setattr("pxgl_core.runs.claims.START_SECONDS", -1)
    assert job.status().state == "interrupted"


def test_commands_print_one_json_object(capsys):
    run = train()

    def answer(*arguments):
        with pytest.raises(SystemExit) as ended:
            main([*arguments, run.id, "--json"])
        assert ended.value.code == 0
        return json.loads(capsys.readouterr().out)

    bounds = answer("bounds", "--graph", "3", "--drop-edges", "0.3", "--stability")
    assert bounds["drift"] == pytest.approx(run.bounds(3, drop_edges=0.3).drift)
    assert bounds["stability"]["eta"] == run.stability().eta
    scores = answer("baselines", "--only", "majority,forest")["baselines"]
    assert scores["majority"]["balanced_accuracy"] == 0.5
    assert scores["forest"]["accuracy"] is None
