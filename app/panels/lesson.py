"""The lesson's live figures, a function per step."""

import streamlit as st

from app.panels import maps
from app.panels.comparison import side_by_side
from app.panels.live import live
from app.panels.run_actions import report_button
from app.shell import access, cache, current, page
from app.widgets import patterns, show, text
from pxgl_core.explain.perturbation import Perturbation
from pxgl_core.explain.selection import typical_graph
from pxgl_core.figures import sentences
from pxgl_core.figures.importance import evidence_chart, ranked
from pxgl_core.figures.lesson import census_pictures, largest_picture
from pxgl_core.figures.picture import Picture
from pxgl_core.figures.robustness import response_pictures
from pxgl_core.patterns.counted import Counted, count_patterns
from pxgl_core.patterns.families import SEVEN
from pxgl_core.patterns.pattern import parse_patterns
from pxgl_core.runs import lesson, sharing
from pxgl_core.runs.processes import keep_ready
from pxgl_core.runs.run import Run
from pxgl_core.runs.store import StoredRun
from pxgl_core.runs.trainer import start_training

PATTERNS = parse_patterns(SEVEN)
NAMED = {pattern.name: pattern for pattern in PATTERNS}


def the_patterns() -> None:
    patterns.cards(PATTERNS)


def counting() -> None:
    counted = _one_graph()
    name = _pills("Pattern", "cycle", "counted")
    whole, kinds = census_pictures(counted, name or "cycle", st.session_state.get("counted-shape"))
    left, right = st.columns([3, 2])
    with left:
        show.board([whole], "counted-graph", height=330)
    with right:
        remember = st.session_state.__setitem__
        show.board(
            kinds[:6],
            "shapes",
            columns=3,
            height=161,
            on_click=lambda value: remember("counted-shape", value),
        )


def embeddings() -> None:
    if run := _run("example"):
        show.chart(maps.still_plots(run), "lesson-plots")
        text.aside(sentences.about_separation(run, maps.separation(run, 0)))


def weights() -> None:
    if run := _run("example"):
        _evidence(run)


def guess() -> None:
    place, asked = st.container(), st.session_state.get("asked")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        guessed, stored = _pills("Your guess", None, "guess"), _stored("mystery")
        if access.is_owner() and st.button(
            "Train live", type="primary", icon=":material/play_arrow:"
        ):
            _train("mystery", afresh=not (stored and stored.status().active))
            st.session_state["asked"] = True
            st.rerun()
        if stored:
            st.toggle("Show the answer", key="asked")
    if not (asked and stored):
        if access.is_owner():
            keep_ready()
        with place:
            show.board(_suspects(guessed), "mystery", columns=4, height=195)
        return
    if (status := stored.status()).active:
        live(stored, status.folds_done)
    elif run := page.ready(stored):
        answer = NAMED[lesson.MYSTERY.answer[0]]
        mark = "" if guessed is None else "Right! " if guessed == answer.name else "Not quite. "
        text.finding(f"{mark}The answer is {answer.title.lower()}. {lesson.MYSTERY.description}")
        _evidence(run)


def break_it() -> None:
    if run := _run("example"):
        left, right = st.columns([1, 3], gap="medium")
        dropped = left.slider("Edges dropped", 0, 60, format="%d%%", key="lesson-drop")
        perturbation = Perturbation(drop_edges=dropped / 100)
        with right:
            one = cache.response(run, typical_graph(run), perturbation, 0)
            show.board(response_pictures(run, one), "broken", height=340)
        with left:
            many = cache.response(run, None, perturbation, 0)
            st.metric(f"Accuracy on {len(many.graphs)} graphs", f"{many.accuracy:.0%}")
            st.metric("Predictions flipped", f"{many.flipped:.0%}")
            st.metric("Drift of g", f"{many.drift:.2f}")


def presets() -> None:
    if (default := _run("example")) and (paper := _run("paper")):
        titles = [
            f"{name}: accuracy {run.metrics['accuracy']['mean']:.0%}"
            for name, run in (("Paper", paper), ("Default", default))
        ]
        side_by_side([paper, default], titles)


def handout() -> None:
    """The example's report, once it has trained."""
    stored = _stored("example")
    if stored and stored.status().state == "done":
        report_button(cache.opened(stored, stored.folds_done()), "Handout: the example's report")


def _pills(label: str, default: str | None, key: str) -> str | None:
    return st.pills(
        label,
        NAMED,
        default=default,
        required=default is not None,
        format_func=lambda name: patterns.label(NAMED[name]),
        key=key,
        persist_state="session",
    )


def _evidence(run: Run) -> None:
    order = ranked(run.evidence, run.config.patterns)
    show.chart(evidence_chart(run.evidence, order, ("lambda", "shapley")), "lesson-evidence")
    st.caption("Dots are single folds, whiskers 95% intervals, and the dotted line equal weights.")
    text.aside(" ".join(run.finding))


@cache.shared(2, "Counting")
def _counted(role: str) -> Counted:
    return count_patterns(lesson.lesson_dataset(role), PATTERNS)


@cache.shared(1)
def _one_graph() -> Counted:
    counted = _counted("example")
    one = counted.dataset.subset([lesson.with_every_pattern(counted)])
    return count_patterns(one, PATTERNS, cache=False)


@cache.shared(8)
def _suspects(guessed: str | None) -> list[Picture]:
    """Graphs of both groups. A guess lights that pattern's largest occurrence in each."""
    counted = _counted("mystery")
    graphs = lesson.smallest_of_each_class(counted.dataset, 4)
    return [largest_picture(counted, graph, guessed) for graph in graphs]


def _stored(role: str) -> StoredRun | None:
    stored = lesson.lesson_run(role)
    return stored if stored and current.may_see(stored) else None


def _train(role: str, afresh: bool = False) -> None:
    stored = lesson.make_lesson_run(role, afresh=afresh)
    if access.in_room():  # its graphs are generated, and the room is following the lesson
        sharing.share(stored)
    start_training(stored)


def _run(role: str) -> Run | None:
    """The lesson's run, or the one click that makes it."""
    if stored := _stored(role):
        return page.ready(stored)
    if not access.is_owner():
        st.info("This step needs a run that the person who is presenting has not shared.")
    elif st.button("Train the model for this step", type="primary", key=f"train-{role}"):
        _train(role)
        st.rerun()
    return None
