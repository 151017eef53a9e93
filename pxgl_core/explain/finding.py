"""The evidence in plain sentences. They are plain text, and may hold names that users chose."""

from collections.abc import Sequence

import pandas as pd

from pxgl_core.explain.importance import FEWEST_HELD_OUT, MATTERS, REDUNDANT, Evidence
from pxgl_core.patterns.families import FAMILIES
from pxgl_core.patterns.pattern import CUSTOM, Pattern
from pxgl_core.training.splits import FEWEST_IN_CLASS
from pxgl_core.training.trained import Trained

NEARLY = 0.85  # of a broad pattern's gain: enough for a narrower one to account for it
NEARLY_BEYOND = 0.75  # the same for its gain beyond the control, which is noisier
RETRACED = 0.9  # of the clusters: enough to say that size or composition explains them


def finding(trained: Trained, evidence: Evidence) -> list[str]:
    """The headline, then what qualifies it. Any reason for doubt comes first."""
    config, controls = trained.config, evidence.controls
    patterns = {pattern.name: pattern for pattern in config.patterns}
    accuracy = controls["accuracy"].map("{:.0%}".format)
    score = "balanced accuracy" if trained.imbalanced else "accuracy"
    sentences: list[str] = []
    if not config.supervised:
        for control, what in (("size", "graph size"), ("composition", "size and node features")):
            if controls.loc[control, "accuracy"] >= RETRACED and not sentences:
                sentences.append(
                    f"The clusters mostly follow {what}, which alone places "
                    f"{accuracy[control]} of the graphs as the model does."
                )
    elif trained.distinct_held_out < FEWEST_HELD_OUT:
        return [
            f"Only {trained.distinct_held_out} different graphs were held out, too few to tell "
            f"the model from chance. Verdicts need {FEWEST_HELD_OUT}: use more graphs or repeats.",
            *_caveats(trained),
        ]
    elif not controls.loc["chance", "beaten"]:
        subject = "As expected with shuffled classes, the" if config.shuffle_labels else "The"
        sentences.append(
            f"{subject} model does not clearly beat chance ({score} {accuracy['model']} against "
            f"{accuracy['chance']}), so there is nothing to explain."
        )
        if controls.loc["size", "accuracy_low"] > controls.loc["chance", "accuracy_high"]:
            sentences.append(f"Graph size alone reaches {accuracy['size']}.")
        return sentences + _caveats(trained)
    else:
        for control, what in (
            ("size", "Graph size alone does"),
            ("composition", "Size and node features alone do"),
        ):
            if not controls.loc[control, "beaten"] and not sentences:
                better = controls.loc[control, "accuracy"] > controls.loc["model", "accuracy_high"]
                how = "better than" if better else "about as well as"
                sentences.append(
                    f"{what} {how} the model ({score} {accuracy[control]} against "
                    f"{accuracy['model']}), so the patterns may only be measuring that."
                )
    sentences += _reliance(evidence.table, patterns, config.supervised, len(trained.outcomes))
    if config.supervised and controls["beaten"].iloc[1:].all():
        sentences.append(
            f"Its held-out {score} is {accuracy['model']}, against {accuracy['composition']} from "
            f"size and node features alone and {accuracy['chance']} by chance."
        )
    return sentences + _caveats(trained)


def _reliance(
    table: pd.DataFrame, patterns: dict[str, Pattern], supervised: bool, outcomes: int
) -> list[str]:
    ranked = table.sort_values("shapley", ascending=False)
    leaders = [patterns[name] for name in ranked.index[ranked["verdict"] == MATTERS]]
    spare = [patterns[name] for name in ranked.index[ranked["verdict"] == REDUNDANT]]
    if not leaders:
        sentences = ["No single pattern stands out on these graphs."]
    else:
        subject = "The model relies" if supervised else f"The {outcomes} clusters found rest"
        whole = "the contributions" if supervised else "the structure found"
        first = f"{_name(leaders[0])} ({table.loc[leaders[0].name, 'share']:.0%} of {whole})"
        rest = f", then on {_listed(leaders[1:])}" if leaders[1:] else ""
        sentences = [f"{subject} {'most ' if rest else ''}on {first}{rest}."]
        if narrower := _narrower(leaders[0], table, patterns):
            sentences.append(
                f"{leaders[0].title} contain {_name(narrower)}, which do nearly as well alone: "
                f"the more specific answer is {_name(narrower)}."
            )
    if spare:
        groups = "classes" if supervised else "clusters"
        sentences.append(
            f"The {groups} also show in {_listed(spare)}, but the model makes little use of that."
        )
    return sentences


def _narrower(leader: Pattern, table: pd.DataFrame, patterns: dict[str, Pattern]) -> Pattern | None:
    """The narrowest pattern inside a broad leader that predicts nearly as well by itself."""
    gains = table["alone_gain"]
    inside = [
        pattern
        for pattern in patterns.values()
        if leader.family in _broader(pattern) and gains[pattern.name] > 0
        if gains[pattern.name] >= NEARLY * gains[leader.name]
    ]
    if table.at[leader.name, "beyond_control_low"] > 0:
        # Size and node features lift every pattern alike, so what it adds to them must match too.
        added = table["beyond_control"]
        inside = [p for p in inside if added[p.name] >= NEARLY_BEYOND * added[leader.name]]
    specific = [pattern for pattern in inside if pattern.family not in ("path", "tree")]
    # Paths and trees count a graph's size too, so they must show that they know more than that.
    general = [pattern for pattern in inside if table.at[pattern.name, "beyond_control_low"] > 0]
    return max(specific or general, key=lambda pattern: gains[pattern.name], default=None)


def _broader(pattern: Pattern) -> tuple[str, ...]:
    return ("graphlet",) if pattern.family == CUSTOM else FAMILIES[pattern.family].within


def _caveats(trained: Trained) -> list[str]:
    caveats = []
    rare = [name for name, size in trained.dataset.class_sizes.items() if size < FEWEST_IN_CLASS]
    if rare and trained.config.supervised:
        names = ", ".join(f"“{name}”" for name in rare[:5]) + " and more" * (len(rare) > 5)
        caveats.append(
            f"Classes of fewer than {FEWEST_IN_CLASS} graphs cannot be learned: {names}."
        )
    if trained.config.shuffle_labels:
        caveats.append("This is a control run: its classes were shuffled.")
    if trained.config.preset == "paper":
        caveats.append(
            "This run follows the paper to the letter, where λ need not reflect importance."
        )
    if leaked := trained.leaked_duplicates:
        caveats.append(
            f"In the given splits {leaked} test graphs have a duplicate in training, which can "
            "flatter the score."
        )
    return caveats


def _name(pattern: Pattern) -> str:
    return f"“{pattern.title}”" if pattern.family == CUSTOM else pattern.title.lower()


def _listed(patterns: Sequence[Pattern]) -> str:
    *others, last = map(_name, patterns)
    return f"{', '.join(others)} and {last}" if others else last
