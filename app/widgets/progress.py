"""Work that is under way, here or in a worker process."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from app.shell import access
from app.widgets.text import literal
from pxgl_core.errors import InputError
from pxgl_core.progress import Progress
from pxgl_core.runs.claims import JobStatus
from pxgl_core.runs.records import Status
from pxgl_core.runs.store import StoredRun
from pxgl_core.runs.trainer import start_training

ENDINGS = {
    "failed": "failed",
    "cancelled": "was cancelled",
    "interrupted": "was interrupted, perhaps by a restart",
}


@contextmanager
def progress_bar() -> Iterator[Progress]:
    place = st.empty()
    try:
        yield lambda stage, fraction: bar(stage, fraction, place)
    finally:
        place.empty()


def bar(stage: str, fraction: float, place: DeltaGenerator | None = None) -> None:
    (place or st).progress(min(max(fraction, 0.0), 1.0), literal(stage))


def training_status(stored: StoredRun, folds_shown: int) -> Status:
    """For a fragment that polls. The page reruns when there is more to show, or nothing left."""
    try:
        status = stored.status()
    except InputError:
        st.rerun()
    if not status.active or status.folds_done != folds_shown:
        st.rerun()
    notes = [status.stage]
    if (left := status.seconds_left) is not None:
        time = f"{left / 60:.0f} minutes" if left > 100 else f"{max(left, 2):.0f} seconds"
        notes.append(f"about {time} left")
    if folds_shown:
        notes.append(f"showing the {folds_shown} finished so far")
    bar(" · ".join(notes), status.fraction)
    return status


@st.fragment(run_every=1.5)
def follow_training(stored: StoredRun, folds_shown: int) -> None:
    training_status(stored, folds_shown)


def stopped(stored: StoredRun, status: Status) -> None:
    done = f"{stored.folds_done()} of {stored.record().folds} folds"
    st.warning(literal(f"Training {ENDINGS[status.state]}, with {done} finished. {status.error}"))
    if access.is_owner() and st.button("Resume training", icon=":material/play_arrow:"):
        start_training(stored)
        st.rerun()


def job(
    status: JobStatus,
    label: str,
    *,
    start: Callable[[], object],
    poll: Callable[[], JobStatus],
    cancel: Callable[[], object],
) -> None:
    """A button that starts slow work, or its progress."""
    if status.active:
        _follow_job(poll, status.stage)
        if access.is_owner() and st.button("Stop", key=f"stop-{label}"):
            cancel()
        return
    if status.state in ENDINGS:
        st.warning(literal(f"The last attempt {ENDINGS[status.state]}. {status.error}"))
    if st.button(label, type="primary", disabled=not access.is_owner()) and access.is_owner():
        start()
        st.rerun()


@st.fragment(run_every=1.5)
def _follow_job(poll: Callable[[], JobStatus], stage_shown: str) -> None:
    status = poll()
    if not status.active or status.stage != stage_shown:
        st.rerun()
    bar(status.stage, status.fraction)
