"""What each view found, in plain text. The sentences may hold names that users chose."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import isnan

import numpy as np
import pandas as pd

from pxgl_core.data.dataset import Dataset
from pxgl_core.data.teaching import TEACHING_SETS
from pxgl_core.explain.attribution import Explanation
from pxgl_core.explain.bootstrap import LEVEL
from pxgl_core.explain.importance import MATTERS
from pxgl_core.explain.prediction import Predictions
from pxgl_core.explain.robustness import Response
from pxgl_core.figures.words import METRICS, PREDICTORS, chance, several, subgraph_title
from pxgl_core.runs.compare import changed_verdicts, same_test
from pxgl_core.runs.run import Run
from pxgl_core.runs.shuffled import with_true_classes
from pxgl_core.training.trained import Trained

CLEAR_FALL = 0.05  # in probability, beyond what random cuts do


def score_name(trained: Trained) -> str:
    """What the evidence and the robustness lab call accuracy."""
    if not trained.config.supervised:
        return "Same cluster"
    return "Balanced accuracy" if trained.imbalanced else "Accuracy"


def about_dataset(dataset: Dataset) -> str:
    things, parts = ("molecules", "atoms") if dataset.smiles else ("graphs", "nodes")
    count = len(dataset.class_names)
    classes = f"in {several(count, 'class')}" if count else "without classes"
    classes += f" of “{dataset.target_column}”" * bool(dataset.target_column)
    return (
        f"{dataset.name} holds {len(dataset):,} {things} {classes}, typically of "
        f"{np.median(dataset.node_counts):,.0f} {parts}."
    )


def about_classes(dataset: Dataset) -> list[str]:
    """The names of a teaching set's classes, where they could be taken too literally."""
    recipe = TEACHING_SETS.get(dataset.name)
    if not recipe or len(recipe.plants) != 1 or recipe.class_names != dataset.class_names:
        return []
    without, planted = recipe.class_names
    meaning = f"“{without.capitalize()}” means only that the planted {planted} is missing."
    return [f"{recipe.description} {meaning}"]


def about_separation(trained: Trained, separation: Mapping[str, float]) -> str:
    kind = "class" if trained.dataset.class_names else "cluster"
    alone = [p for p in trained.config.patterns if not isnan(separation.get(p.space, np.nan))]
    if not alone:
        return f"This fold holds out too few graphs to say how well each {kind} keeps together."
    best = max(alone, key=lambda pattern: separation[pattern.space])
    return (
        f"With all patterns together, {separation['g']:.0%} of a graph's neighbours share its "
        f"{kind}. The best pattern alone, {best.title}, reaches {separation[best.space]:.0%}."
    )


def about_prediction(explanation: Explanation, supervised: bool) -> str:
    dataset, graph = explanation.counted.dataset, explanation.graph
    best = int(explanation.probabilities.argmax())
    outcome, truth = explanation.outcomes[best], int(dataset.targets[graph])
    verb = "is predicted to be" if supervised else "falls in"
    sentence = f"{graph_name(dataset, graph)} {verb} “{outcome}” "
    sentence += f"({chance(explanation.probabilities[best])})"
    if supervised and truth >= 0:
        known = dataset.class_names[truth]
        sentence += ", which is right" if known == outcome else f", but it is “{known}”"
    pattern = explanation.counted.patterns[int(explanation.pattern_scores.argmax())]
    if explanation.pattern_scores.max() <= 0:
        return f"{sentence}."
    return f"{sentence}. The strongest push toward “{explanation.prediction}”: {pattern.title}."


def graph_name(dataset: Dataset, graph: int) -> str:
    name = dataset.graph_names[graph]
    return f"Graph {name}" if name.isdecimal() else name


def leading_subgraph(table: pd.DataFrame) -> pd.Series:
    """The first significant row of `distinctive_subgraphs`, or else the first."""
    return table.iloc[(table["p_value"] < LEVEL).argmax()]


def about_group(table: pd.DataFrame, group: str) -> str:
    """For a table of `distinctive_subgraphs`."""
    if table.empty:
        return f"No subgraph is commoner in {group} than in the other graphs."
    top = leading_subgraph(table)
    name = f"“{subgraph_title(top['subgraph'])}”"
    times = f" at least {top['at_least']:,} times" * int(top["at_least"] > 1)
    found = f"{top['inside']:.0%} hold {name}{times}, against {top['outside']:.0%} of the rest"
    if top["p_value"] >= LEVEL:
        return f"No subgraph is reliably commoner in {group}. The nearest: {found}."
    return f"What sets {group} apart: {found}."


def doubts(run: Run, pattern: str | None = None) -> list[str]:
    """What a reader of single subgraphs should know about the run, and about their pattern."""
    found = []
    if run.config.shuffle_labels:
        return ["This run's classes were shuffled, so whatever shows here is noise."]
    if pattern and run.importance.at[pattern, "verdict"] != MATTERS:
        title = next(p.title for p in run.config.patterns if p.name == pattern)
        verdict = run.importance.at[pattern, "verdict"]
        found.append(
            f"That describes the data. For the model, the verdict on {title} is “{verdict}”."
        )
    if run.config.supervised and not run.evidence.controls["beaten"].iloc[1:].all():
        found.append(run.finding[0])
    return found


def about_shuffled(run: Run, shuffled: Run) -> str:
    own, other = (r.evidence.controls.at["model", "accuracy"] for r in (run, shuffled))
    found = f"With shuffled classes the same training reaches {other:.0%} rather than {own:.0%}"
    if shuffled.evidence.controls.at["chance", "beaten"]:
        return f"{found}. It beat chance, which happens by luck in about one run of twenty."
    return f"{found}, and finds no pattern, as it should."


def about_faithfulness(check: pd.DataFrame) -> str:
    cuts = check.iloc[1:]
    gaps = cuts["random"] - cuts["top"]
    answer, shown = "Yes.", cuts.loc[gaps.idxmax()]
    if gaps.mean() < CLEAR_FALL:
        answer, shown = "Not clearly: random cuts do about as much, or more.", cuts.iloc[-1]
    return (
        f"{answer} With the top {shown['removed']:.0f} cut out, the probability is "
        f"{chance(shown['top'])}. With as many random edges cut, it is {chance(shown['random'])}."
    )


def about_change(trained: Trained, response: Response) -> str:
    """For the response of one graph."""
    before, after = response.before[0], response.after[0]
    name, old = graph_name(trained.dataset, response.graphs[0]), before.argmax()
    was, first, then = trained.outcomes[old], chance(before[old]), chance(after[old])
    if not response.drift:
        return f"Nothing that the model sees has changed: {name} stays “{was}” ({first})."
    if old != after.argmax():
        now = trained.outcomes[after.argmax()]
        return f"{name} flips from “{was}” ({first}) to “{now}” ({chance(after.max())})."
    moves = f"remains {first}" if first == then else f"goes from {first} to {then}"
    return f"{name} stays “{was}”; its probability {moves}."


def about_response(trained: Trained, response: Response) -> str:
    """For the response of many graphs."""
    sentence = f"On {len(response.graphs):,} graphs, {response.flipped:.0%} of the predictions flip"
    if trained.config.supervised:
        sentence += (
            f" and {score_name(trained).lower()} goes from "
            f"{response.accuracy_before:.0%} to {response.accuracy:.0%}"
        )
    old, new = (
        trained.config.patterns[v.argmax()] for v in (response.shapley_before, response.shapley)
    )
    lead = f"is still {old.title}" if old == new else f"changes from {old.title} to {new.title}"
    return f"{sentence}. The leading pattern {lead}."


def about_score(run: Run) -> str:
    if not run.config.supervised:
        found = f"The run found {len(run.outcomes)} clusters"
        matched = run.metrics.get("accuracy")
        return (
            f"{found}, which match the classes for {matched['mean']:.0%} of the graphs."
            if matched
            else f"{found}."
        )
    accuracy = run.evidence.controls["accuracy"]
    return (
        f"On graphs it never saw, the model's {score_name(run).lower()} is "
        f"{accuracy['model']:.0%}. Size and node features give "
        f"{accuracy['composition']:.0%}, size alone {accuracy['size']:.0%}, and the "
        f"majority class {accuracy['chance']:.0%}."
    )


def predictor_names(trained: Trained) -> dict[str, str]:
    return PREDICTORS | ({} if trained.config.supervised else {"chance": "Largest cluster"})


def controls_axis(trained: Trained) -> str:
    if trained.config.supervised:
        return f"{score_name(trained)} on held-out graphs, with 95% intervals"
    return "How much of the clustering each can retrace"


def about_predictions(predictions: Predictions) -> tuple[str, list[str]]:
    """A headline, and the reasons for doubt."""
    new, labels, odd = predictions.counted.dataset, predictions.labels, predictions.unfamiliar.sum()
    if len(new) == 1:
        sure = chance(predictions.probabilities.max())
        headline = f"{graph_name(new, 0)} is predicted to be “{labels[0]}” ({sure})."
        notes = ["It is unlike the graphs that the model learned from."] * int(odd)
    else:
        counts = ", ".join(f"{n:,} as “{label}”" for label, n in Counter(labels).most_common(4))
        headline = f"{len(new):,} graphs were scored: {counts}."
        notes = [f"Unlike the graphs that the model learned from: {odd:,}."] * bool(odd)
    trained = predictions.trained
    if trained.config.supervised and trained.dataset.target_column:
        notes.append(f"The classes are those of “{trained.dataset.target_column}”.")
    skipped = sum(note.kind == "skipped" for note in new.notes)
    return headline, notes + [f"Rows that could not be read: {skipped:,}."] * bool(skipped)


def about_comparison(runs: Sequence[Run], titles: Sequence[str]) -> tuple[str, list[str]]:
    """A headline on the verdicts, then what can be said of the scores."""
    if len(runs) == 2:
        for run, other in (runs, runs[::-1]):
            if other.config.shuffle_labels and with_true_classes(other.stored, [run.stored]):
                return about_shuffled(run, other), ["The weights of a shuffled run mean nothing."]
    changed, common = changed_verdicts(runs)
    headline = f"The runs agree on the verdict for {common - changed} of {common} shared patterns."
    if not same_test(runs):
        return headline, [
            "They were not tested on the same graphs and folds, so compare their scores with care."
        ]
    scores = [run.metrics.get("accuracy", {}).get("mean", 0) for run in runs]
    noise = max(
        run.metrics.get("accuracy", {}).get("std", 0) / len(run.folds) ** 0.5 for run in runs
    )
    if max(scores) - sorted(scores)[-2] <= noise:
        close = "On the same folds, the best scores are too close to call one run more accurate."
        return headline, [close] * (max(scores) > 0)
    leader = titles[int(np.argmax(scores))]
    best = f"On the same folds, {leader} is the most accurate: {max(scores):.1%}."
    return headline, [best]


def about_baselines(scored: pd.DataFrame, metric: str) -> str:
    """The first row is the run's."""
    if len(scored) < 2:
        return "How does this run compare with other models on the same folds?"
    own, best = scored.iloc[0], scored.iloc[1:].nlargest(1, metric).iloc[0]
    return (
        f"{METRICS[metric]}: {own[metric]:.1%} for this run, and {best[metric]:.1%} for the best "
        f"baseline, {best['title']}."
    )


def about_pushes(explanation: Explanation) -> str:
    held, lacking, attributes = explanation.patterns[["subgraphs", "lacking", "attributes"]].sum()
    also = f", its nodes' attributes {attributes:+.2f}" if attributes else ""
    return (
        f"Toward “{explanation.prediction}”, an average graph scores {explanation.baseline:+.2f}. "
        f"The subgraphs this one has add {held:+.2f}{also}, and those it lacks {lacking:+.2f}. "
        f"That makes {explanation.score:+.2f}."
    )
