import json
import shlex

import pytest

import pxgl_core as pxgl
from pxgl_core.cli import main
from pxgl_core.data.options import ImportOptions
from pxgl_core.runs.recipe import command_for, python_for, source_of


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [f"{'C' * n}{end},{n + 20 * len(end)}" for n in range(1, 13) for end in ("O", "C1CC1")]
    (tmp_path / "my data.csv").write_text("\n".join(["smiles,log P", *rows]))
    return "my data.csv"


def test_the_command_and_the_python_repeat_the_run(table, capsys):
    options = ImportOptions(target="log P", threshold=50, smiles="smiles", header_row=1)
    own = [
        pxgl.custom_pattern("it's", "a-b, b-c, a=OH"),
        pxgl.custom_pattern("ring", smarts="C1CC1"),
    ]
    run = pxgl.train(
        table,
        options=options,
        method="egk",
        patterns=["cycle:3-4", "path", *own],
        folds=2,
        seed=3,
        budget=None,
    )
    with pytest.raises(SystemExit):
        main([*shlex.split(command_for(run.stored.record()))[1:], "--json"])
    repeated = [pxgl.open_run(json.loads(capsys.readouterr().out)["run"])]
    exec(python_for(run.stored.record(), run.id), names := {})
    for other in (*repeated, names["run"]):
        assert other.id != run.id
        assert other.config == run.config
        assert other.importance.equals(run.importance)


def test_data_without_a_name_comes_from_the_run():
    assert source_of("a.csv", ImportOptions(node_attributes=("x, y",))) == ""
    run = pxgl.train(
        pxgl.generate("planted-star", graphs=30), method="egk", patterns="star", folds=2
    )
    assert command_for(run.stored.record()) is None
    exec(python_for(run.stored.record(), run.id), names := {})
    assert names["run"].importance.equals(run.importance)
