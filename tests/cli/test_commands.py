import json
import math
import subprocess
import sys

import networkx as nx
import pandas as pd
import pytest

import pxgl_core as pxgl
from pxgl_core.cli import main
from pxgl_core.spreadsheet import to_csv
from tests.kinds import trained


@pytest.fixture
def run_command(capsys):
    def run(*arguments, status=0):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        printed = capsys.readouterr()
        assert stop.value.code == status, printed.err
        if status:
            return printed.err
        return json.loads(printed.out) if "--json" in arguments else printed.out

    return run


@pytest.fixture
def table(tmp_path):
    rows = [f"=ring {n},C1{'C' * n}C1,yes,{n}" for n in range(1, 7)]
    rows += [f"ring alcohol {n},OC1{'C' * n}C1,yes,{n}" for n in range(1, 7)]
    rows += [f"chain {n},{'C' * n}O,no,{n}" for n in range(1, 13)]
    path = tmp_path / "assay.csv"
    path.write_text("\n".join(["name,smiles,cyclic,length", *rows, "broken,C1CC,no,1"]))
    return path


def test_info_counts_and_lists_what_was_skipped(run_command, table):
    found = run_command("info", table, "--target", "cyclic", "--json")
    assert (found["graphs"], found["nodes"], found["edges"]) == (24, 162, 150)
    assert found["classes"] == {"no": 12, "yes": 12}
    assert len(found["skipped"]) == 1
    assert "24 graphs" in run_command("info", table, "--target", "cyclic")


def test_count_gives_a_total_per_graph(run_command, table):
    own = ("--own", "square=a-b-c-d-a", "--smarts", "alcohol=[OH]")
    found = run_command("count", table, "--patterns", "cycle", *own, "--exact", "--json")["counts"]
    assert found["cycle"] == [1] * 12 + [0] * 12
    assert (sum(found["square"]), sum(found["alcohol"])) == (2, 18)
    assert "cycle" in run_command("count", table)


def test_train_then_predict_from_an_exported_file(run_command, table, tmp_path):
    found = run_command("train", table, "--target", "cyclic", "--method", "egk", "--json")
    assert found["metrics"]["accuracy"]["mean"] > 0.9
    assert found["patterns"]["wheel"]["verdict"] == "absent"
    assert found["patterns"]["cycle"]["lambda"] == pytest.approx(
        pxgl.open_run(found["run"]).importance.loc["cycle", "lambda"]
    )
    assert found["run"] in [row["run"] for row in run_command("runs", "--json")["runs"]]
    file, output = tmp_path / "run.pxgl", tmp_path / "out.csv"
    run_command("export", found["run"], "-o", file)
    scored = run_command("predict", file, table, "-o", output, "--json")
    assert scored["predictions"] == ["yes"] * 12 + ["no"] * 12
    assert pd.read_csv(output)["name"][0] == "'=ring 1"
    assert "yes" in run_command("predict", file, "--smiles", "CC1CCCC1")
    assert "is the input" in run_command("predict", file, table, "-o", table, status=2)
    assert "is the input" in run_command("predict", file, table, "-o", file, status=2)
    assert "is a folder" in run_command("export", file, "-o", tmp_path, status=2)


def test_train_takes_the_network_options(run_command):
    options = ["--q", 5, "--depth", 1, "--width", 8, "--epochs", 2, "--set", "dropout=0.1"]
    text = run_command("train", "planted-star", "--repeats", 2, "--patterns", "star:4-5", *options)
    run = pxgl.open_run(text.split()[-1])
    assert (run.config.q, run.config.dropout, run.folds[1].parts.shape) == (5, 0.1, (1, 30, 8))


def test_explain_and_perturb_match_python(run_command):
    run = trained("gnn")
    found = run_command("explain", run.id, "--graph", 4, "--json")
    assert found["prediction"] == run.explain(4).prediction
    assert found["node_scores"] == pytest.approx(run.explain(4).node_scores, abs=1e-5)
    assert len(found["subgraphs"]) == 10
    assert found["prediction"] in run_command("explain", run.id, "--graph", 4)
    shaken = run_command("perturb", run.id, "--drop-edges", 0.2, "--json")
    assert shaken["drift"] == pytest.approx(run.perturb(drop_edges=0.2).drift)
    assert "0.0% of 90 predictions flipped" in run_command("perturb", run.id)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["info", "planted-cyle"], "planted-cycle"),
        (["count", "planted-cycle", "--patterns", "ring"], "cycle"),
        (["train", "planted-cycle", "--folds", 3, "--repeats", 2], "only one"),
        (["train", "planted-cycle", "--folds", 1], "folds"),
        (["train", "planted-cycle", "--set", "colour=red"], "colour"),
        (["train", "planted-cycle", "--set", "method=none"], "method"),
        (["explain", "no-such-run"], "no-such-run"),
        (["perturb", "missing.pxgl"], "missing.pxgl"),
    ],
)
def test_bad_input_ends_with_status_2_and_a_message(run_command, arguments, message):
    assert message in run_command(*arguments, status=2)


def test_the_command_starts_without_the_heavy_libraries():
    script = "import sys, pxgl_core.cli as c; c.make_app(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert "typer" in loaded.split()
    assert not {"torch", "numba", "streamlit", "pandas", "umap"} & set(loaded.split())


def test_cells_never_run_as_formulas():
    cells = ["=1+1", " @SUM(A1)", "-1", "+cmd", "plain", "\t=x"]
    text = to_csv(pd.DataFrame({"=head": cells, "number": [-1.5] * 6})).decode()
    firsts = [line.split(",")[0] for line in text.splitlines()]
    assert firsts == ["'=head", "'=1+1", "' @SUM(A1)", "-1", "'+cmd", "plain", "'\t=x"]


def test_clustering_needs_no_target_and_takes_own_patterns_alone(run_command, table):
    own = ("--patterns", "", "--smarts", "alcohol=[OH]", "--smarts", "ring=[R]")
    kind = ("--method", "egk", "--set", "supervised=false", "--folds", 2)
    found = run_command("train", table, *own, *kind, "--json")
    assert list(found["patterns"]) == ["alcohol", "ring"]
    assert pxgl.open_run(found["run"]).config.epochs == 15


def test_import_options_are_given_with_read(run_command, tmp_path):
    path = tmp_path / "two.csv"
    path.write_text("smiles,parent smiles,class\nCC,CCCC,a\nCO,CCCO,b\n")
    assert run_command("info", path, "--read", "smiles=smiles", "--json")["nodes"] == 4
    assert run_command("info", path, "--read", "smiles=parent smiles", "--json")["nodes"] == 8
    assert "sheet" in run_command("info", path, "--read", "page=2", status=2)


def test_a_count_past_64_bits_does_not_wrap_around(run_command, tmp_path):
    nx.write_graphml(nx.star_graph(1000), path := tmp_path / "hub.graphml")
    (found,) = run_command("count", path, "--patterns", "star:10", "--json")["counts"]["star:10"]
    assert found > 2**64
    assert found == pytest.approx(math.comb(1000, 9), rel=0.5)
    assert "star:10" in run_command("count", path, "--patterns", "star:10")
