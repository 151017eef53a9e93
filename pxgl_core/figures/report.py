"""A run as one HTML file for someone who has never seen PXGL. It has no scripts and no links."""

from typing import Any

from pxgl_core.explain.colouring import colour_choices, colouring
from pxgl_core.explain.perturbation import Perturbation
from pxgl_core.explain.projections import project
from pxgl_core.explain.robustness import Probe
from pxgl_core.explain.selection import typical_graph
from pxgl_core.figures import sentences, words
from pxgl_core.figures.colours import class_colour, pattern_colour
from pxgl_core.figures.explanation import gallery, heat_picture, occurrences_picture
from pxgl_core.figures.icons import icon_uri
from pxgl_core.figures.importance import ranked
from pxgl_core.figures.still import picture_uri, scatter_uri
from pxgl_core.figures.templates import template
from pxgl_core.runs.recipe import command_for, python_for
from pxgl_core.runs.run import Run, open_run
from pxgl_core.runs.shuffled import find_shuffled

MOST_GROUPS = 6
PROBED_GRAPHS = 100
DAMAGE = Perturbation(drop_edges=0.1)


def report_html(run: Run) -> str:
    record, evidence = run.stored.record(), run.evidence
    patterns = [
        {"pattern": pattern, "icon": icon_uri(pattern), "colour": pattern_colour(pattern)}
        | evidence.table.loc[pattern.name].to_dict()
        for pattern in ranked(evidence, run.config.patterns)
    ]
    return template("report.html").render(
        run=run,
        record=record,
        patterns=patterns,
        shuffled=_shuffled(run),
        words=words,
        sentences=sentences,
        drawn=picture_uri,
        skipped=sum(note.kind == "skipped" for note in run.dataset.notes),
        groups=[_group(run, name) for name in run.outcomes[:MOST_GROUPS]],
        example=_example(run),
        scatter=_scatter(run),
        damaged=sentences.about_response(run, Probe(run, most=PROBED_GRAPHS).respond(DAMAGE)),
        command=command_for(record),
        python=python_for(record, run.id),
    )


def _shuffled(run: Run) -> str:
    control = find_shuffled(run.stored)
    return sentences.about_shuffled(run, open_run(control)) if control else ""


def _group(run: Run, name: str) -> dict[str, Any]:
    table = run.distinctive(name, most=5)
    return {
        "sentence": sentences.about_group(table, f"“{name}”"),
        "pictures": gallery(run.counted, table),
    }


def _example(run: Run) -> dict[str, Any]:
    explanation = run.explain(typical_graph(run))
    rows = explanation.subgraphs(2)
    pictures = [heat_picture(explanation, chemical=True)]
    pictures += [occurrences_picture(explanation, row, chemical=True) for _, row in rows.iterrows()]
    return {
        "sentence": sentences.about_prediction(explanation, run.config.supervised),
        "pictures": pictures,
    }


def _scatter(run: Run) -> dict[str, Any]:
    spaces, (values, names) = run.embeddings(), colouring(run, colour_choices(run)[0])
    points = project(spaces["g"]).coordinates[spaces.held_out]
    colours = [class_colour(int(value)) for value in values[spaces.graphs[spaces.held_out]]]
    return {
        "image": scatter_uri(points, colours),
        "legend": [(name, class_colour(number)) for number, name in enumerate(names[:10])],
        "sentence": sentences.about_separation(run, run.separation()),
    }
