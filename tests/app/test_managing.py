import time

import pytest

import pxgl_core as pxgl
from pxgl_core.figures.report import report_html
from pxgl_core.figures.sentences import about_comparison
from pxgl_core.models.config import configure
from pxgl_core.runs import sharing
from pxgl_core.runs.store import create_run, find_run
from pxgl_core.runs.trainer import train_stored
from pxgl_core.training.plan import make_plan
from tests.app.runs import finding, labelled, open_page, rerun

RUN_VIEWS = ("importance", "embeddings", "subgraphs", "robustness", "predict")


@pytest.fixture
def spare(runs):
    run = pxgl.train(runs["kernel"].dataset, method="egk", patterns="cycle,path", folds=2)
    yield run
    run.stored.delete()


@pytest.fixture
def started(runs, monkeypatch):
    """The runs that a page asked a worker to train. No worker starts."""
    ids = []
    monkeypatch.setattr("pxgl_core.runs.trainer.spawn", lambda job, run_id: ids.append(run_id))
    yield ids
    for run_id in set(ids):
        find_run(run_id).delete()


def test_deleting_a_run_that_another_tab_shows(spare):
    tabs = [open_page(view, spare) for view in RUN_VIEWS]
    rerun(labelled(open_page("runs", spare).button, "Delete this run").click())
    assert not spare.stored.folder.exists()
    for tab in tabs:
        assert "has been deleted" in finding(rerun(tab))
    assert "has been deleted" not in finding(
        rerun(labelled(tabs[0].button, "Open the newest run").click())
    )


def test_renaming(spare):
    app = open_page("runs", spare)
    labelled(app.text_input, "New name").set_value("Rings")
    rerun(labelled(app.button, "Save the name").click())
    assert spare.stored.record().name == "Rings"


def test_a_damaged_run_gets_a_message_and_can_be_deleted(spare):
    (spare.stored.folder / "run.json").write_text("{")
    for view in ("home", "train", "importance", "runs"):
        app = open_page(view, spare)
        assert "missing or damaged" in app.warning[0].value
    rerun(labelled(app.button, "Delete this run").click())
    assert not spare.stored.folder.exists()


def test_the_first_fold_shows_while_others_train(spare):
    spare.stored.fold_path(1).unlink()
    spare.stored.write_status(
        spare.stored.status().model_copy(update={"state": "waiting", "folds_done": 1})
    )
    for view in ("train", "importance"):
        app = open_page(view, spare)
        assert "showing the 1 finished so far" in app.get("progress")[0].proto.text
        assert app.get("plotly_chart")


def test_an_interrupted_run_can_be_resumed(runs, started):
    stored = create_run(make_plan(runs["kernel"].dataset, configure(folds=2)))
    stored.write_status(stored.status().model_copy(update={"state": "running"}))
    app = open_page("importance", stored)
    assert "interrupted" in app.warning[0].value
    rerun(labelled(app.button, "Resume training").click())
    assert started == [stored.id]


def test_the_form_starts_a_run_with_its_settings(runs, started):
    app = open_page("train", runs["kernel"])
    labelled(app.text_input, "Name of the pattern").set_value("square")
    app.text_area[0].set_value("a-b-c-d-a")
    app = rerun(labelled(app.button, "Add the pattern").click())
    labelled(app.number_input, "Subgraphs kept (Q)").set_value(7)
    labelled(app.number_input, "Folds").set_value(3)
    app = rerun(labelled(app.button, "Train").click())
    config = find_run(started[0]).record().config
    assert (config.q, config.folds, config.patterns[-1].name) == (7, 3, "square")
    assert config.patterns[:-1] == configure().patterns
    rerun(labelled(app.button, "Cancel").click())
    assert (find_run(started[0]).folder / "cancel").exists()


def test_a_bad_pattern_gets_a_message(runs):
    app = open_page("train", runs["kernel"])
    labelled(app.text_input, "Name of the pattern").set_value("apart")
    app.text_area[0].set_value("a-b, c-d")
    assert "connected" in rerun(labelled(app.button, "Add the pattern").click()).warning[0].value


def test_the_shuffled_control_is_one_click(runs, started):
    app = open_page("importance", runs["one split"])
    rerun(labelled(app.button, "Retrain with shuffled classes").click())
    plan = find_run(started[0]).plan()
    assert plan.config.shuffle_labels
    assert (plan.dataset.targets != runs["one split"].dataset.targets).any()
    assert [list(split.test) for split in plan.splits] == [list(range(20))]
    control = train_stored(find_run(started[0]))
    texts = [
        element.proto.body for element in open_page("importance", runs["one split"]).get("html")
    ]
    assert any("With shuffled classes the same training reaches" in text for text in texts)
    assert "is noise" in finding(open_page("subgraphs", control))
    assert "With shuffled classes" in report_html(runs["one split"])
    pair = [control, runs["one split"]]
    assert "With shuffled classes" in about_comparison(pair, ["a", "b"])[0]
    app = open_page("predict", control)
    assert "mean nothing" in finding(app)
    assert not app.dataframe
    app = rerun(labelled(app.button, "Use the run with the true classes").click())
    assert "Score new graphs" in finding(app)
    app = open_page("train", control)
    assert labelled(app.selectbox, "Dataset").value == "planted-cycle"
    rerun(labelled(app.button, "Train").click())
    assert list(find_run(started[-1]).plan().dataset.targets) == list(runs["gnn"].dataset.targets)


def test_baselines_train_in_a_worker(spare):
    app = open_page("runs", spare, show="Baselines")
    labelled(app.pills, "Baselines to train").set_value(["majority"])
    app = rerun(labelled(app.button, "Train the baselines").click())
    deadline = time.monotonic() + 180
    while "best baseline" not in finding(app) and time.monotonic() < deadline:
        time.sleep(0.5)
        app = rerun(app)
    assert "Majority class" in finding(app)


def test_a_study_starts_with_what_was_chosen(runs, monkeypatch):
    jobs = []
    monkeypatch.setattr("pxgl_core.runs.jobs.spawn", lambda *words: jobs.append(words))
    app = open_page("runs", runs["gnn"], show="Studies")
    labelled(app.multiselect, "Datasets").set_value(["planted-star"])
    labelled(app.multiselect, "Configurations").set_value(["size"])
    app = rerun(labelled(app.button, "Run the study").click())
    assert '"datasets":["planted-star"],"only":["size"]' in jobs[0][1]
    assert app.get("progress")


def test_visitors_see_only_shared_runs_and_change_nothing(runs, spare, monkeypatch):
    monkeypatch.setenv(sharing.ACCESS, "room")
    monkeypatch.setenv(sharing.OWNER_KEY, "right")
    sharing.share(spare.stored)
    for view in RUN_VIEWS:
        assert "is not shared" in finding(open_page(view, runs["molecules"], owner="wrong"))
    assert "onerror" not in finding(open_page("data", runs["molecules"]))
    pages = [(view, {}) for view in ("home", "data", "train", "runs", *RUN_VIEWS)]
    pages += [("runs", {"show": tab}) for tab in ("Compare", "Baselines", "Studies")]
    pages += [("learn", {"step": step}) for step in ("4. λ", "5. Guess")]
    harmless = {"Reset", "Previous", "Next", "Back", "Draw again"}
    for view, query in pages:
        app = open_page(view, spare, **query)
        assert len(app.sidebar.selectbox[0].options) == 1
        assert {button.label for button in app.button if not button.disabled} <= harmless
        assert not app.get("file_uploader")
        assert not app.text_input
    owner = open_page("runs", runs["molecules"], owner="right")
    assert "owner" not in owner.query_params
    rerun(labelled(owner.toggle, "Visitors can see it").set_value(True))
    assert sharing.is_shared(runs["molecules"].stored)
    sharing.share(runs["molecules"].stored, False)
