import pytest

from tests.app.runs import KINDS, finding, labelled, open_page, rerun

VIEWS = [
    *[(view, {}) for view in ("home", "data", "train", "importance", "embeddings", "predict")],
    *[("subgraphs", {"view": tab}) for tab in ("In one graph", "Typical of each group")],
    *[
        ("robustness", {"lab": tab})
        for tab in ("One graph", "Many graphs", "What if", "Bounds", "Stability")
    ],
    *[("runs", {"show": tab}) for tab in ("All runs", "Compare", "Baselines")],
]


@pytest.mark.parametrize("kind", KINDS)
def test_every_view_leads_with_a_finding(runs, kind):
    findings = []
    for view, query in VIEWS:
        app = open_page(view, runs[kind], **query)
        assert not [warning.value for warning in app.warning], (view, query)
        findings.append(finding(app))
    assert all(findings)
    assert len(set(findings)) == len(VIEWS)  # so each tab really was opened


@pytest.mark.parametrize("kind", ["gnn", "unlabelled", "one split"])
def test_embeddings_take_every_colouring(runs, kind):
    app = open_page("embeddings", runs[kind])
    figures = set()
    for choice in labelled(app.selectbox, "Colour by").options:
        app = rerun(labelled(app.selectbox, "Colour by").select(choice))
        figures.add(app.get("plotly_chart")[0].proto.spec)
    assert len(figures) >= 3


@pytest.mark.parametrize("graph", ["0", "1"])
def test_graphs_without_edges_are_shown(runs, graph):
    for view, query in VIEWS[4:13]:
        assert finding(open_page(view, runs["tiny"], graph=graph, **query))


def test_a_graph_that_no_model_held_out_is_marked(runs):
    assert "seen in training" in finding(open_page("subgraphs", runs["one split"], graph="40"))
    assert "seen in training" not in finding(open_page("subgraphs", runs["one split"], graph="3"))


def test_a_damaged_address_falls_back(runs):
    junk = {"graph": "9" * 5000, "selection": "%%%", "projection": "x", "data": "../../runs"}
    assert "neighbours" in finding(
        open_page("embeddings", runs["kernel"], **junk | {"projection": "pca"})
    )
    app = open_page("data", runs["kernel"], **junk)
    assert "no longer kept" in app.warning[0].value
    assert "planted-cycle holds 60 graphs" in finding(app)


def test_remixing_changes_the_score_but_not_the_run(runs):
    run = runs["kernel"]
    files = {path: path.read_bytes() for path in run.stored.folder.glob("fold*")}
    app = open_page("importance", run)
    assert app.metric[0].value == f"{run.evidence.controls.at['model', 'accuracy']:.1%}"
    for slider in app.slider:
        slider.set_value(0.0)
    app = rerun(app)
    assert app.metric[0].delta.startswith("-")
    assert not rerun(labelled(app.button, "Reset").click()).metric[0].delta
    assert files == {path: path.read_bytes() for path in run.stored.folder.glob("fold*")}


@pytest.mark.parametrize("kind", ["gnn", "kernel", "paper"])
def test_zero_strength_changes_nothing(runs, kind):
    app = open_page("robustness", runs[kind])
    app = rerun(app.slider(key="drop_edges").set_value(0))
    assert "Nothing that the model sees has changed" in finding(app)
    assert "Nothing" not in finding(rerun(app.slider(key="add_edges").set_value(50)))


def test_what_if_edits_apply_and_undo(runs):
    app = open_page("robustness", runs["kernel"], lab="What if")
    app = rerun(labelled(app.selectbox, "Node").select(0))
    app = rerun(labelled(app.selectbox, "Join to, or cut from").select(5))
    assert "its probability" in finding(app) or "flips" in finding(app)
    assert "Click an edge" in finding(rerun(labelled(app.button, "Undo all edits").click()))


def test_pasted_smiles_are_scored_and_bad_ones_listed(runs):
    app = open_page("predict", runs["molecules"])
    app.text_area[0].set_value("NS(=O)(=O)c1ccccc1\nnot a molecule\nC")
    app = rerun(labelled(app.button, "Score").click())
    assert "2 graphs were scored" in finding(app)
    assert "could not be read: 1" in finding(app)
    app.text_area[0].set_value("((")
    assert rerun(labelled(app.button, "Score").click()).warning


def test_the_bounds_lead_with_one_sentence(runs):
    app = open_page("robustness", runs["gnn"], lab="Bounds")
    assert finding(app).count("<p>") == finding(app).count(".") == 1
    assert len(app.expander[0].get("html")) > 3
