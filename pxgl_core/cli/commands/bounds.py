from dataclasses import asdict
from typing import Annotated

import typer

from pxgl_core.cli.options import Json, RunName
from pxgl_core.cli.output import print_json, progress_bar

USUAL_STRENGTH = 0.1


def command(
    run: RunName,
    graph: Annotated[int, typer.Option(help="The graph's number, from 0.")] = 0,
    drop_edges: Annotated[
        float | None, typer.Option(help="The share of edges removed: 0.1 if no strength is given.")
    ] = None,
    add_edges: Annotated[float, typer.Option(help="New edges, as a share of the old.")] = 0.0,
    rewire_edges: Annotated[float, typer.Option(help="The share with one end moved.")] = 0.0,
    feature_noise: Annotated[float, typer.Option(help="Noise on node features, 0 to 1.")] = 0.0,
    change_labels: Annotated[float, typer.Option(help="The share of labels redrawn.")] = 0.0,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    stability: Annotated[
        bool, typer.Option("--stability", help="Also illustrate Theorem 5.2, which retrains.")
    ] = False,
    retrainings: Annotated[int, typer.Option(min=1, help="Graphs to leave out in turn.")] = 3,
    json: Json = False,
) -> None:
    """Change one graph, and set the drift of g beside the bounds on it."""
    from pxgl_core.explain.bounds import drift_bounds
    from pxgl_core.explain.perturbation import Perturbation
    from pxgl_core.runs.run import open_run

    others = (add_edges, rewire_edges, feature_noise, change_labels)
    if drop_edges is None:
        drop_edges = 0.0 if any(others) else USUAL_STRENGTH
    perturbation = Perturbation(drop_edges, *others)
    with progress_bar() as progress:
        progress("Changing the graph", 0)
        opened = open_run(run)
        bounds = drift_bounds(opened, graph, perturbation, seed)
        estimate = opened.stability(retrainings, progress) if stability else None
    if not json:
        print("\n".join(bounds.sentences + (("", *estimate.sentences) if estimate else ())))
        return
    content = asdict(bounds) | {"perturbation": asdict(perturbation)}
    if estimate:
        content["stability"] = asdict(estimate) | {"sentences": estimate.sentences}
    print_json(content)
