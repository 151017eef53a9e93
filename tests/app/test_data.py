import pytest

import pxgl_core as pxgl
from pxgl_core.data.download import download
from pxgl_core.runs.shelf import shelve
from tests.app.runs import finding, labelled, open_page, rerun


def at_path(run, path):
    app = open_page("data", run, source="Your own files")
    return rerun(labelled(app.text_input, "Or the path of a file or folder").set_value(str(path)))


def test_a_teaching_set_takes_a_size_and_noise_and_survives_a_refresh(runs):
    app = open_page("data", runs["gnn"])
    labelled(app.selectbox, "Dataset").select("planted-star")
    app.select_slider[0].set_value(100)
    app = rerun(labelled(app.button, "Use this dataset").click())
    assert "planted-star holds 100 graphs" in finding(app)
    assert "“No star” means only that the planted star is missing" in finding(app)
    key = app.query_params["data"]
    again = open_page("train", runs["gnn"], data=key if isinstance(key, str) else key[0])
    assert "Ready to train on planted-star" in finding(again)


def test_a_failed_download_offers_upload(runs, monkeypatch):
    def refuse(*arguments):
        raise OSError(0, "no network")

    monkeypatch.setattr(f"{download.__module__}._fetch", refuse)
    app = open_page("data", runs["gnn"], source="TU catalogue")
    app = rerun(labelled(app.text_input, "Search").set_value("enzymes"))
    assert labelled(app.selectbox, "Dataset").options == ["ENZYMES"]
    assert "upload it" in rerun(labelled(app.button, "Download and use").click()).warning[0].value
    assert rerun(labelled(app.text_input, "Search").set_value("no such set")).info


def test_columns_that_cannot_be_guessed_are_asked_for(runs, tmp_path):
    rows = [f"n{graph},v{node},v{node + 1}" for graph in range(12) for node in range(graph + 2)]
    (tmp_path / "links.csv").write_text("\n".join(["colony,biter,bitten", *rows]))
    app = at_path(runs["gnn"], tmp_path / "links.csv")
    assert labelled(app.button, "Import").disabled
    for label, column in (("Graph", "colony"), ("Source node", "biter"), ("Target node", "bitten")):
        app = rerun(labelled(app.selectbox, label).select(column))
    app = rerun(labelled(app.button, "Import").click())
    assert "links holds 12 graphs without classes" in finding(app)


def test_a_file_that_changes_is_read_again(runs, tmp_path):
    for rows in (2, 3):
        (tmp_path / "same.csv").write_text(
            "\n".join(["smiles", *("C" * (n + 1) for n in range(rows))])
        )
        assert len(at_path(runs["gnn"], tmp_path / "same.csv").dataframe[0].value) == rows


@pytest.mark.parametrize("content", [None, b"", b"\x00\x01\xff" * 50])
def test_a_missing_or_unreadable_file_gets_a_message(runs, tmp_path, content):
    if content is not None:
        (tmp_path / "bad.csv").write_bytes(content)
    assert "bad" in at_path(runs["gnn"], tmp_path / "bad.csv").warning[0].value


def test_datasets_of_one_name_share_no_results(runs):
    shown = set()
    for seed in (1, 2):
        key = shelve(pxgl.generate("planted-star", graphs=20, seed=seed))
        shown.add(open_page("data", runs["gnn"], data=key).get("iframe")[0].proto.srcdoc)
    assert len(shown) == 2
