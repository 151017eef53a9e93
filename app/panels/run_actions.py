"""What can be done with one run."""

import tempfile
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from app.panels.settings import start
from app.shell import access, address, cache, page
from app.shell.guard import guarded
from app.widgets.files import empty_uploaders, upload_key
from app.widgets.text import aside, literal
from pxgl_core.figures.report import report_html
from pxgl_core.figures.sentences import about_shuffled
from pxgl_core.runs import sharing
from pxgl_core.runs.exchange import SUFFIX, export_run, import_run
from pxgl_core.runs.recipe import command_for, python_for
from pxgl_core.runs.run import Run
from pxgl_core.runs.shuffled import create_shuffled, find_shuffled
from pxgl_core.runs.store import StoredRun


def actions(stored: StoredRun) -> None:
    with st.container(border=True):
        top, row = st.container(), st.container(horizontal=True, vertical_alignment="center")
        with top:
            _finished(stored, row)
        if access.is_owner():
            with row:
                _manage(stored)
        _recipe(stored)


def report_button(run: Run, label: str = "Report") -> None:
    st.download_button(
        label,
        lambda: _report(run, run.stored.record().name, find_shuffled(run.stored)),
        f"{run.id}.html",
        "text/html",
        on_click="ignore",
        icon=":material/description:",
        help="One HTML file that opens offline and explains itself to a colleague.",
    )


@cache.shared(4)
def _report(run: Run, name: str, control: StoredRun | None) -> str:
    """Made once for a whole room, and again if the run gets another name, or a control."""
    return report_html(run)


def shuffle_button(run: Run) -> None:
    if not (access.is_owner() and run.config.supervised) or run.config.shuffle_labels:
        return
    if control := find_shuffled(run.stored):
        aside(about_shuffled(run, cache.opened(control, control.folds_done())))
        return
    about = "A control: with the classes dealt out at random, no pattern should matter."
    if st.button("Retrain with shuffled classes", icon=":material/shuffle:", help=about):
        start(create_shuffled(run.stored))


def importer() -> None:
    upload = st.file_uploader("Import a run that was exported", SUFFIX, key=upload_key("run-file"))
    if upload:
        with tempfile.TemporaryDirectory() as folder, st.spinner("Checking the run"):
            path = Path(folder, f"upload{SUFFIX}")
            path.write_bytes(upload.getvalue())
            address.put(**address.of_run(import_run(path).id))
        empty_uploaders()
        st.rerun()


@guarded
def _finished(stored: StoredRun, row: DeltaGenerator) -> None:
    st.subheader(literal(stored.record().name), anchor=False)
    run = page.ready(stored)
    with row:
        if run:
            report_button(run)
        if access.is_owner() and stored.status().state == "done":
            st.download_button(
                "Export",
                lambda: _exported(stored),
                stored.id + SUFFIX,
                on_click="ignore",
                icon=":material/download:",
                help="One file that any PXGL can open. It contains the graphs and their names.",
            )


def _exported(stored: StoredRun) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        return export_run(stored, Path(folder, "run")).read_bytes()


def _manage(stored: StoredRun) -> None:
    with st.popover("Rename", icon=":material/edit:", key=f"rename-{stored.id}"):
        _rename(stored)
    with st.popover("Delete", icon=":material/delete:", key=f"delete-{stored.id}"):
        st.write("The run and its copy of the graphs are removed for good.")
        if st.button("Delete this run", type="primary"):
            stored.delete()
            address.put(**address.of_run(None))
            st.rerun()
    if access.in_room():
        key = f"share-{stored.id}"
        st.session_state[key] = sharing.is_shared(stored)
        st.toggle(
            "Visitors can see it",
            key=key,
            on_change=lambda: sharing.share(stored, st.session_state[key]),
        )


@guarded
def _rename(stored: StoredRun) -> None:
    with st.form(f"name-{stored.id}", border=False):
        name = st.text_input("New name", max_chars=200)
        if st.form_submit_button("Save the name"):
            stored.rename(name)
            st.rerun()


@guarded
def _recipe(stored: StoredRun) -> None:
    record = stored.record()
    with st.expander("The command and the Python that repeat this run"):
        if command := command_for(record):
            st.code(command, "bash", wrap_lines=True)
        st.code(python_for(record, stored.id), "python", wrap_lines=True)
