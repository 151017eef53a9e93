from typing import Annotated

import typer

from pxgl_core.cli.options import Json, RunName
from pxgl_core.cli.output import print_json, print_table, records


def command(
    run: RunName,
    graph: Annotated[int, typer.Option(help="The graph's number, from 0 in file order.")] = 0,
    most: Annotated[int, typer.Option(min=1, help="How many subgraphs to list.")] = 10,
    json: Json = False,
) -> None:
    """Split one graph's prediction among its patterns, subgraphs and nodes."""
    from pxgl_core.explain.faithfulness import faithfulness
    from pxgl_core.runs.run import open_run

    opened = open_run(run)
    explanation = opened.explain(graph)
    subgraphs, check = explanation.subgraphs(most), faithfulness(explanation)
    places = zip(subgraphs["pattern"], subgraphs["column"], strict=True)
    subgraphs["nodes"] = [explanation.where(*place)[0].tolist() for place in places]
    subgraphs = subgraphs.drop(columns=["column", "subgraph"])
    probability = explanation.probabilities[explanation.target]
    if json:
        keys = (
            "prediction",
            "held_out",
            "score",
            "baseline",
            "node_scores",
            "edges",
            "edge_scores",
        )
        print_json(
            {key: getattr(explanation, key) for key in keys}
            | {"probability": probability, "patterns": explanation.patterns["score"].to_dict()}
            | {"subgraphs": records(subgraphs), "faithfulness": records(check)}
        )
        return
    seen = "" if explanation.held_out else " No model held this graph out."
    print(
        f"{opened.dataset.graph_names[graph]}: {explanation.prediction} ({probability:.0%}).{seen}"
    )
    print(f"Score {explanation.score:.2f}, from {explanation.baseline:.2f} for an average graph:")
    print_table(explanation.patterns[["score", "subgraphs", "lacking"]].reset_index())
    subgraphs["count"] = list(map(round, subgraphs["count"]))
    print_table(subgraphs[["pattern", "name", "count", "score"]])
    if len(check) > 1:
        print(
            f"Cutting out the top subgraph leaves {check['top'][1]:.0%}; "
            f"cutting as many edges at random leaves {check['random'][1]:.0%}."
        )
