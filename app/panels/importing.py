"""From a file to the options that read it rightly: proposed by PXGL, corrected by the user."""

from typing import Any

import numpy as np
import streamlit as st

from app.shell import cache
from app.widgets import show, text
from app.widgets.files import stamp
from pxgl_core.data.options import ImportOptions, listed_names, with_overrides
from pxgl_core.data.proposal import Proposal, propose, target_values
from pxgl_core.errors import InputError
from pxgl_core.figures.datasets import threshold_chart

MOLECULE_COLUMNS = {"smiles": "SMILES", "name": "Compound name"}
EDGE_COLUMNS = {
    "graph": "Graph",
    "source_node": "Source node",
    "target_node": "Target node",
    "edge_label": "Edge label",
}
COLUMNS = {
    "molecule table": MOLECULE_COLUMNS,
    "SDF": {"name": "Compound name"},
    "edge table": EDGE_COLUMNS,
    "table": MOLECULE_COLUMNS | EDGE_COLUMNS,
}


def import_step(data: str, *, with_target: bool = True) -> ImportOptions | None:
    """None while something is still to be chosen."""
    top, chosen = st.container(), dict[str, Any]()
    corrections = st.expander("Correct how the file is read")
    with corrections:
        chosen |= _layout(data)
        try:
            first = _proposal(data, chosen)
        except InputError as error:
            top.warning(text.literal(str(error)))
            return None
        if first.sheets:
            usual = (
                first.sheets.index(first.options.sheet)
                if first.options.sheet in first.sheets
                else None
            )
            sheet = top.selectbox("Sheet", first.sheets, usual, key=f"sheet-{data}")
            chosen |= {"sheet": sheet} if sheet != first.options.sheet else {}
            first = _proposal(data, chosen)
        with top if first.problem else corrections:
            chosen |= _columns(first, f"{data}{chosen}")
    proposal = _proposal(data, chosen)
    with top:
        read = {"SMILES": proposal.options.smiles, "names": proposal.options.name}
        used = "".join(f", {what} from “{column}”" for what, column in read.items() if column)
        text.aside(f"Read as: {proposal.kind}, {proposal.rows:,} rows{used}.")
        if not proposal.preview.empty:
            show.grid(proposal.preview, lines=4)
        if proposal.problem:
            st.warning(text.literal(proposal.problem))
            return None
        target = _target(data, proposal, chosen) if with_target else {"target": ""}
    return None if target is None else with_overrides(None, **chosen, **target)


def _proposal(data: str, chosen: dict[str, Any]) -> Proposal:
    return _proposed(data, stamp(data), with_overrides(None, **chosen).model_dump_json())


@cache.shared(16, "Looking at the file")
def _proposed(data: str, changed: object, options: str) -> Proposal:
    return propose(data, ImportOptions.model_validate_json(options))


@cache.shared(4, "Reading the numbers")
def _values(data: str, changed: object, target: str, options: str) -> np.ndarray:
    return target_values(data, target, ImportOptions.model_validate_json(options))


def _layout(data: str) -> dict[str, Any]:
    with st.container(horizontal=True):
        header = st.number_input(
            "Line of the header",
            0,
            value=None,
            placeholder="Automatic",
            help="0 if there is none.",
            key=f"header-{data}",
        )
        decimal = st.selectbox(
            "Decimal mark", [".", ","], None, placeholder="Automatic", key=f"decimal-{data}"
        )
    return {"header_row": header, "decimal": decimal}


def _columns(proposal: Proposal, key: str) -> dict[str, Any]:
    """Only what the user changed, so that PXGL still proposes the rest."""
    chosen: dict[str, Any] = {}
    choices = ["", *proposal.columns]
    with st.container(horizontal=True):
        for field, label in COLUMNS.get(proposal.kind, {}).items():
            usual = getattr(proposal.options, field) or ""
            index = choices.index(usual) if usual in choices else 0
            column = st.selectbox(
                label, choices, index, lambda c: c or "None", key=f"{field}-{key}"
            )
            chosen |= {field: column} if column != choices[index] else {}
        if proposal.kind in ("edge table", "graphs"):
            usual = proposal.options.node_label or ""
            label = st.text_input(
                "Node label", usual, key=f"label-{key}", help="A column or attribute of the nodes."
            )
            listed = ", ".join(proposal.options.node_attributes or ())
            typed = st.text_input(
                "Node attributes",
                listed,
                key=f"attributes-{key}",
                help="Numeric ones, with commas between.",
            )
            chosen |= {"node_label": label} if label != usual else {}
            chosen |= {"node_attributes": listed_names(typed)} if typed != listed else {}
    return chosen


def _target(data: str, proposal: Proposal, chosen: dict[str, Any]) -> dict[str, Any] | None:
    choices, usual = [*proposal.target_candidates, ""], proposal.options.target
    left, right = st.columns([1, 2])
    target = left.selectbox(
        "What to predict",
        choices,
        choices.index(usual) if usual in choices else None if proposal.target_candidates else 0,
        lambda column: column or "Nothing: look for clusters",
        placeholder="Choose a column",
        key=f"target-{data}{choices}",
    )
    if target is None:
        right.info("Several columns could be the target. Choose one.")
        return None
    must = target in proposal.continuous_targets
    if not must and not (
        target in proposal.numeric_targets and left.toggle("Cut it at a threshold")
    ):
        return {"target": target}
    values = _values(data, stamp(data), target, with_overrides(None, **chosen).model_dump_json())
    key, low, high = f"cut-{data}{target}", float(values.min()), float(values.max())
    st.session_state.setdefault(key, float(f"{np.median(values):.3g}"))
    threshold = left.number_input("Threshold", key=key, format="%g", help="At first, the median.")
    with right:
        show.chart(threshold_chart(values, threshold, target), "threshold")
    if low < high:
        st.session_state[f"{key}-slider"] = float(np.clip(threshold, low, high))
        left.slider(
            "Move the threshold",
            low,
            high,
            step=10 ** np.floor(np.log10((high - low) / 50)),
            format="%g",
            key=f"{key}-slider",
            on_change=lambda: st.session_state.update({key: st.session_state[f"{key}-slider"]}),
        )
    return {"target": target, "threshold": threshold}
