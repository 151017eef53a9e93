"""`python -m benchmarks.answers [CHECK...]`: does PXGL find answers that are known beforehand?"""

import os
import tempfile
from collections.abc import Iterator
from itertools import combinations
from typing import Annotated, Any

import numpy as np
import typer

import pxgl_core as pxgl
from pxgl_core.data.teaching import generate_with_truth
from pxgl_core.folders import home
from pxgl_core.training.metrics import auroc

METHODS = ("gnn", "egk")
PLANTED = ("cycle", "clique", "wheel", "star")


def _train(data: Any, **settings: Any) -> pxgl.Run:
    run = pxgl.train(data, **settings)
    run.stored.delete()
    return run


def planted(files: list[str]) -> Iterator[str]:
    """Ten seeds of each planted set. Graphlets hold the other shapes, so they are not ranked."""
    for method in METHODS:
        for pattern in PLANTED:
            scores = []
            for seed in range(10):
                dataset, truth = generate_with_truth(f"planted-{pattern}", seed=seed)
                run = _train(dataset, method=method, seed=seed)
                nodes = [
                    auroc(run.explain(graph).node_scores, truth[dataset.nodes_of(graph)])
                    for graph in np.flatnonzero(dataset.targets)[:20]
                ]
                first = run.importance["shapley"].drop("graphlet").idxmax() == pattern
                weight = run.importance.loc[pattern, "lambda"]
                scores.append([first, run.metrics["accuracy"]["mean"], weight, np.mean(nodes)])
            yield "{}, {}: first in {:.0%}, accuracy {:.3f}, λ {:.2f}, node AUROC {:.3f}".format(
                method, pattern, *np.array(scores).mean(axis=0)
            )


def shuffled(files: list[str]) -> Iterator[str]:
    """With shuffled classes, any verdict but `no evidence` or `absent` is a false finding."""
    for method in METHODS:
        false = 0
        for seed in range(100):
            data = "MUTAG" if seed % 2 else pxgl.generate("planted-cycle", graphs=200, seed=seed)
            run = _train(data, method=method, seed=seed, shuffle_labels=True)
            false += run.importance["verdict"].isin(["matters", "redundant"]).any()
        yield f"{method}: a false finding in {false} of 100 runs"


def size(files: list[str]) -> Iterator[str]:
    for method in METHODS:
        sets = (pxgl.generate("size-only", seed=seed) for seed in range(10))
        said = sum(_train(d, method=method).finding[0].startswith("Graph size alone") for d in sets)
        yield f"{method}: size is named first in {said} of 10 runs"


def seeds(files: list[str]) -> Iterator[str]:
    """Five-fold accuracy, and the share of verdicts that two seeds agree on, over three seeds."""
    for method in METHODS:
        for name in ("MUTAG", "PROTEINS", "NCI1"):
            runs = [_train(name, method=method, seed=seed) for seed in range(3)]
            pairs = combinations([run.importance["verdict"] for run in runs], 2)
            same = " ".join(f"{(a == b).mean():.0%}" for a, b in pairs)
            scores = " ".join(f"{run.metrics['accuracy']['mean']:.3f}" for run in runs)
            yield f"{method}, {name}: accuracy {scores}; same verdicts {same}"


def molecules(files: list[str]) -> Iterator[str]:
    """AUROC beside a random forest on Morgan fingerprints, on the same folds."""
    for file in files:
        runs = {method: pxgl.train(file, method=method) for method in METHODS}
        scores = {method: run.metrics["auroc"]["mean"] for method, run in runs.items()}
        scores["forest"] = runs["egk"].baselines("forest").loc["forest", "auroc"]
        yield f"{runs['egk'].dataset.name}: " + ", ".join(f"{k} {v:.3f}" for k, v in scores.items())


CHECKS = {check.__name__: check for check in (planted, shuffled, size, seeds, molecules)}


def main(
    checks: Annotated[list[str] | None, typer.Argument(help=f"Of {', '.join(CHECKS)}.")] = None,
    table: Annotated[list[str] | None, typer.Option(help="A molecule table to score.")] = None,
) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        downloads = os.environ.get("PXGL_DATA", ""), str(home("datasets"))
        os.environ |= {"PXGL_HOME": scratch, "PXGL_DATA": os.pathsep.join(filter(None, downloads))}
        for name in checks or CHECKS:
            for line in CHECKS[name](table or []):
                print(f"{name}: {line}", flush=True)


if __name__ == "__main__":
    typer.run(main)
