from pathlib import Path
from typing import Annotated, Any

import typer

from pxgl_core.cli import options
from pxgl_core.cli.output import print_json, print_table, progress_bar, records
from pxgl_core.errors import InputError


def _number(help: str) -> Any:
    return typer.Option(help=help, show_default=False)


def command(
    data: options.Data,
    method: Annotated[str, typer.Option(help="gnn, or egk for the ensemble kernel.")] = "gnn",
    unsupervised: Annotated[bool, typer.Option("--unsupervised", help="Find clusters.")] = False,
    preset: Annotated[str, typer.Option(help="default, or paper.")] = "default",
    patterns: options.Patterns = None,
    own: options.OwnPatterns = None,
    smarts: options.Smarts = None,
    folds: Annotated[int | None, _number("Cross-validation folds: 5 by default.")] = None,
    repeats: Annotated[int | None, _number("Use this many 80/10/10 splits instead.")] = None,
    splits: Annotated[Path | None, _number("Use the splits in this JSON file instead.")] = None,
    q: Annotated[int | None, _number("Distinct subgraphs kept per graph and pattern.")] = None,
    depth: Annotated[int | None, _number("GCN layers.")] = None,
    width: Annotated[int | None, _number("Dimensions of g and of each z.")] = None,
    epochs: Annotated[int | None, _number("The most passes over the data.")] = None,
    clusters: Annotated[int | None, _number("Clusters to look for, if unsupervised.")] = None,
    device: Annotated[str | None, _number("A torch device, such as cuda.")] = None,
    seed: int = 0,
    setting: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="Any setting, such as scaffolds=true."),
    ] = None,
    name: Annotated[str, typer.Option(help="A name for the run.")] = "",
    target: options.Target = None,
    threshold: options.Threshold = None,
    read: options.Read = None,
    json: options.Json = False,
) -> None:
    """Train a model, store the run, and say which patterns it relies on."""
    from pxgl_core.models.config import configure
    from pxgl_core.runs.api import train

    if sum(choice is not None for choice in (folds, repeats, splits)) > 1:
        raise InputError("Give only one of --folds, --repeats and --splits.")
    named = {"folds": folds, "repeats": repeats, "q": q, "depth": depth, "width": width}
    named |= {"epochs": epochs, "clusters": clusters, "seed": seed}
    settings: dict[str, Any] = {key: value for key, value in named.items() if value is not None}
    settings |= {"method": method, "preset": preset, "supervised": not unsupervised}
    settings |= {"patterns": patterns, **({"device": device} if device else {})}
    for text in setting or ():
        key, _, value = text.partition("=")
        settings[key.replace("-", "_")] = None if value.lower() == "none" else value
    if splits is None and {"folds", "repeats"} <= settings.keys():
        raise InputError("Give only one of folds and repeats.")
    named_patterns = settings.pop("patterns")
    usual = configure(**settings)
    if clusters and usual.supervised:
        raise InputError("--clusters goes with --unsupervised.")
    settings["patterns"] = options.chosen_patterns(named_patterns, usual.patterns, own, smarts)
    settings |= options.reading(target, threshold, read)
    with progress_bar() as progress:
        run = train(data, splits=splits, name=name, progress=progress, **settings)
    table, controls = run.importance, run.evidence.controls
    if json:
        print_json(
            {
                "run": run.id,
                "preset": run.config.preset,
                "finding": " ".join(run.finding),
                "metrics": run.metrics,
                "patterns": dict(zip(table.index, records(table), strict=True)),
                "controls": dict(zip(controls.index, records(controls), strict=True)),
                "duplicates_in_training": run.leaked_duplicates,
                **({} if run.config.supervised else {"clusters": len(run.outcomes)}),
            }
        )
        return
    print("\n".join(run.finding))
    shown = ["lambda", "lambda_std", "shapley", "alone", "verdict"]
    print_table(table[shown].rename(columns={"lambda": "λ", "lambda_std": "±"}).reset_index())
    print(", ".join(f"{key} {s['mean']:.3f} ± {s['std']:.3f}" for key, s in run.metrics.items()))
    print(f"Stored as run {run.id}")
