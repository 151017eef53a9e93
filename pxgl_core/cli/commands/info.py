from dataclasses import asdict

from pxgl_core.cli.options import Data, Json, Read, Target, Threshold, reading
from pxgl_core.cli.output import print_json, print_table, progress_bar

MOST_SHOWN = 12


def command(
    data: Data,
    target: Target = None,
    threshold: Threshold = None,
    read: Read = None,
    json: Json = False,
) -> None:
    """Describe a dataset, with all that was skipped or changed in reading it."""
    from pxgl_core.data.duplicates import row_report
    from pxgl_core.data.loading import load

    with progress_bar() as progress:
        dataset = load(data, progress=progress, **reading(target, threshold, read))
    sizes = {
        "graphs": len(dataset),
        "nodes": int(dataset.node_counts.sum()),
        "edges": int(dataset.edge_counts.sum()),
    }
    if json:
        notes = list(map(asdict, dataset.notes))
        print_json(
            {"name": dataset.name, **sizes, "classes": dataset.class_sizes}
            | {"skipped": [note for note in notes if note["kind"] == "skipped"]}
            | {"notes": [note for note in notes if note["kind"] != "skipped"]}
        )
        return
    print(f"{dataset.name}: " + ", ".join(f"{size:,} {what}" for what, size in sizes.items()))
    classes = ", ".join(f"{name} ({size:,})" for name, size in dataset.class_sizes.items())
    print(f"Classes: {classes or 'none'}")
    if len(report := row_report(dataset)):
        print(
            "Notes: "
            + ", ".join(f"{n} {kind}" for kind, n in report["kind"].value_counts().items())
        )
        print_table(report.groupby("kind").head(MOST_SHOWN // report["kind"].nunique()))
