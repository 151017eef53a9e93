"""Which patterns a run gets: built-in ones, other sizes of them, and the user's own."""

import streamlit as st

from app.shell.guard import guarded
from app.widgets import patterns, text
from pxgl_core.figures.words import definition
from pxgl_core.patterns.families import FAMILIES
from pxgl_core.patterns.pattern import Pattern, custom_pattern, parse_pattern, parse_patterns


def pattern_choice(usual: tuple[Pattern, ...], molecular: bool) -> list[Pattern]:
    added: dict[str, Pattern] = st.session_state.setdefault("added-patterns", {})
    fitting = {name: pattern for name, pattern in added.items() if molecular or not pattern.smarts}
    known = {pattern.name: pattern for pattern in parse_patterns(FAMILIES)} | fitting
    # Only departures from the preset are remembered, so they outlast a change of preset.
    toggled: dict[str, bool] = st.session_state.setdefault("toggled-patterns", {})
    lit = [name for name, pattern in known.items() if toggled.get(name, pattern in usual)]

    def remember() -> None:
        now = st.session_state["patterns"]
        toggled.update({name: name in now for name in set(now) ^ set(lit)})

    st.session_state["patterns"] = lit
    st.pills(
        "Patterns",
        known,
        selection_mode="multi",
        format_func=lambda name: patterns.label(known[name]),
        key="patterns",
        on_change=remember,
        wrap=True,
        help="\n\n".join(text.literal(f"{p.title}: {definition(p)}") for p in known.values()),
    )
    with st.container(horizontal=True):
        with st.popover("Your own pattern", icon=":material/add:", type="tertiary"):
            _own_pattern(molecular)
        with st.popover("Other sizes", icon=":material/add:", type="tertiary"):
            _other_sizes()
    return [known[name] for name in lit]


@guarded
def _own_pattern(molecular: bool) -> None:
    with st.form("own-pattern", border=False, width=360):
        name = st.text_input("Name of the pattern", placeholder="square", max_chars=40)
        examples = st.text_area(
            "Edges",
            placeholder="a-b, b-c, c-d, d-a",
            help="One example graph per line. Write a=N to ask for the label N on node a.",
        )
        smarts = st.text_input("Or SMARTS", placeholder="[N+](=O)[O-]") if molecular else ""
        if st.form_submit_button("Add the pattern"):
            lines = filter(str.strip, examples.splitlines())
            _add(custom_pattern(name, *lines, smarts=smarts.split()))


def _other_sizes() -> None:
    name = st.selectbox(
        "Family", FAMILIES, format_func=lambda name: FAMILIES[name].title, width=320
    )
    family = FAMILIES[name]
    low, high = st.slider("Depth" if family.step is None else "Nodes", *family.limits, family.sizes)
    st.caption("Each range gets its own weight, so λ can choose among sizes.")
    if st.button("Add these sizes"):
        _add(parse_pattern(f"{name}:{low}-{high}"))


def _add(pattern: Pattern) -> None:
    st.session_state["added-patterns"][pattern.name] = pattern
    st.session_state["toggled-patterns"][pattern.name] = True
    st.rerun()
