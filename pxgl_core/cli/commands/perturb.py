from typing import Annotated

import typer

from pxgl_core.cli.options import Json, RunName
from pxgl_core.cli.output import print_json, progress_bar


def command(
    run: RunName,
    drop_edges: Annotated[float, typer.Option(help="The share of edges removed.")] = 0.0,
    add_edges: Annotated[float, typer.Option(help="New edges, as a share of the old.")] = 0.0,
    rewire_edges: Annotated[float, typer.Option(help="The share with one end moved.")] = 0.0,
    feature_noise: Annotated[float, typer.Option(help="Noise on node features, 0 to 1.")] = 0.0,
    change_labels: Annotated[float, typer.Option(help="The share of labels redrawn.")] = 0.0,
    most: Annotated[int | None, typer.Option(min=1, help="Use only this many graphs.")] = None,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    json: Json = False,
) -> None:
    """Change the held-out graphs at random, and see what the run makes of them."""
    from pxgl_core.explain.perturbation import Perturbation
    from pxgl_core.explain.robustness import Probe
    from pxgl_core.runs.run import open_run

    perturbation = Perturbation(drop_edges, add_edges, rewire_edges, feature_noise, change_labels)
    with progress_bar() as progress:
        progress("Reading the graphs as they are", 0)
        opened = open_run(run)
        probe = Probe(opened, most=most)
        progress("Counting and scoring the changed graphs", 0.5)
        response = probe.respond(perturbation, seed)
    if json:
        keys = ("drift", "flipped", "accuracy", "accuracy_before", "rank_agreement")
        names = [pattern.name for pattern in opened.config.patterns]
        drifts = dict(zip(names, response.pattern_drifts.mean(axis=1), strict=True))
        print_json({key: getattr(response, key) for key in keys} | {"pattern_drift": drifts})
        return
    score = "Balanced accuracy" if opened.imbalanced else "Accuracy"
    print(f"{response.flipped:.1%} of {len(response.graphs):,} predictions flipped.")
    if opened.config.supervised:
        print(f"{score} went from {response.accuracy_before:.1%} to {response.accuracy:.1%}.")
    print(f"g moved by {response.drift:.2f} times a graph's typical distance from the mean.")
