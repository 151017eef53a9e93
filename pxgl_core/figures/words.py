"""The plain names and short definitions that the dashboard and the report share."""

from collections import Counter
from dataclasses import replace

from pxgl_core.figures.shape_names import shape_name
from pxgl_core.models.config import Config
from pxgl_core.patterns.describe import Subgraph
from pxgl_core.patterns.families import FAMILIES
from pxgl_core.patterns.pattern import CUSTOM, Pattern

LONGEST_NAME = 22
DEGREE = "deg "  # begins each label of a dataset whose nodes are labelled by degree
METHODS = {"gnn": "Neural network (GNN)", "egk": "Kernel (EGK)"}
PREDICTORS = {
    "model": "This model",
    "chance": "Majority class",
    "size": "Graph size alone",
    "composition": "Size and node features",
}
METRICS = {
    "accuracy": "Accuracy",
    "balanced_accuracy": "Balanced accuracy",
    "auroc": "AUROC",
    "nmi": "NMI",
    "silhouette": "Silhouette",
}
CHANGES = {
    "drop_edges": "Edges dropped",
    "add_edges": "Edges added",
    "rewire_edges": "Edges rewired",
    "feature_noise": "Feature noise",
    "change_labels": "Labels changed",
}
VERDICTS = {
    "matters": "The model's predictions on unseen graphs are reliably better for it.",
    "redundant": "It tells more than size and node features, but the model makes little use of it.",
    "no evidence": "It does not reliably help the model, once all the patterns tested are allowed "
    "for, nor add to size and node features. That is not proof that it is useless.",
    "absent": "It was found in no graph.",
}
UNSUPERVISED = (
    "No classes were used, so every score is agreement with the clusters found: it says what "
    "shaped them, not that they are right."
)
TERMS = {
    "Pattern weight (λ)": "The share that the model gives a pattern when it mixes them. The "
    "weights add up to 1. A weight alone proves little; the verdict rests on held-out graphs.",
    "Contribution (Shapley)": "How much a pattern lowers the error (Brier score) on held-out "
    "graphs, averaged over every combination of the other patterns.",
    "Score alone": "The held-out accuracy of a simple model that sees only this pattern. Counts "
    "grow with a graph, so compare it with size alone.",
    "Loss without it": "How much the error (Brier score) grows when only this pattern is hidden. "
    "It is small when another pattern can stand in.",
    "Overlap": "How alike two patterns' own predictions are: 1 is the same, 0 is unrelated.",
    "Held-out": "The graphs are dealt into folds. Each is scored by a model that never saw it.",
    "Push": "How far something moves a prediction toward a class, in log-odds. The patterns' "
    "pushes add up to the distance from an average graph's prediction.",
    "Separation": "How often a held-out graph's nearest neighbours are of its own kind, measured "
    "before the embedding is flattened for the plot.",
    "Drift": "How far an embedding moved. At 1 it moved as far as a typical graph lies from the "
    "average one.",
    "Accuracy": "The share of graphs in the right class. Clusters are first matched to classes.",
    "Balanced accuracy": "Accuracy with each class counting the same, whatever its size.",
    "AUROC": "The chance that a graph of a class scores higher for it than another graph does. "
    "0.5 is guessing.",
    "NMI": "How much the clusters tell about the classes, from 0 to 1.",
    "Silhouette": "How tight and how far apart the clusters are, from -1 to 1.",
}


def definition(pattern: Pattern) -> str:
    if pattern.family == CUSTOM:
        return "A pattern defined for this run" + "".join(f", {query}" for query in pattern.smarts)
    return FAMILIES[pattern.family].definition


def subgraph_title(subgraph: Subgraph) -> str:
    """Its name, unless that is hard to read beside a drawing: then its shape and its labels."""
    name = subgraph.name
    if subgraph.depth == 0 and subgraph.labels[0]:  # "node 0" would pass for a node's number
        return f"node labelled {subgraph.labels[0]}"
    if subgraph.depth is not None:
        return name.partition(": ")[0]
    if not any(subgraph.labels):
        kind, _, spelled = name.partition(": ")
        return (shape_name(subgraph) or kind) if spelled else name
    if len(name) <= LONGEST_NAME and not set(name) & set("{["):
        return name
    bare = replace(
        subgraph,
        labels=("",) * len(subgraph.nodes),
        edges=tuple((a, b, "") for a, b, _ in subgraph.edges),
    )
    tally = Counter(sorted(subgraph.labels)).most_common()
    labels = ", ".join(f"{n} × " * (n > 1) + label for label, n in tally)
    if all(label.startswith(DEGREE) for label in subgraph.labels):
        labels = "degrees " + labels.replace(DEGREE, "")
    aromatic = all(bond == "aromatic" for *_, bond in subgraph.edges)
    return f"{'aromatic ' * aromatic}{subgraph_title(bare)} ({labels})"


def several(count: int, noun: str) -> str:
    """Such as `1 graph` or `1,250 classes`."""
    return f"{count:,} {noun}" + ("es" if noun.endswith("s") else "s") * (count != 1)


def class_label(name: str) -> str:
    """For a class that stands alone, where a bare 1 would say nothing."""
    return f"class {name}" if name.lstrip("-").isdecimal() else name


def amount(count: float) -> str:
    """Such as 1,250 or 82B. Counts that large are estimates, so more digits would say nothing."""
    for size, unit in ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k")):
        if count >= max(size, 1e4):
            return (
                f"{count / size:,.0f}{unit}" if count >= 10 * size else f"{count / size:.1f}{unit}"
            )
    return f"{count:,.0f}"


def chance(probability: float) -> str:
    """No model is certain, so a probability is never rounded to 100%."""
    if probability >= 0.995:
        return "over 99%"
    return "under 1%" if probability < 0.005 else f"{probability:.0%}"


def kind_of(config: Config, beside: str = "") -> str:
    """Such as `Kernel (EGK), unsupervised, paper preset`, less what a name `beside` it lists."""
    traits = ["supervised" if config.supervised else "unsupervised"]
    traits += ["paper preset"] * (config.preset == "paper")
    traits += ["shuffled classes"] * config.shuffle_labels
    listed = beside.split(", ")
    return ", ".join([METHODS[config.method], *(trait for trait in traits if trait not in listed)])
