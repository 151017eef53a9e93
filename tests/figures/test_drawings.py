import json
import re
from base64 import b64decode
from dataclasses import replace
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest
from scipy.spatial.distance import pdist

import pxgl_core as pxgl
from pxgl_core.explain.perturbation import edit
from pxgl_core.figures import colours, drawings
from pxgl_core.figures.board import board_html
from pxgl_core.figures.icons import SHAPES, icon_uri
from pxgl_core.figures.layout import place
from pxgl_core.figures.still import picture_uri
from pxgl_core.figures.words import amount, chance, kind_of, subgraph_title
from pxgl_core.models.config import configure
from pxgl_core.patterns.describe import Subgraph
from pxgl_core.patterns.families import FAMILIES
from pxgl_core.patterns.pattern import parse_pattern

MARKUP = '</script><a href="x" onclick="alert(1)">λ'


def dataset_of(*graphs):
    return pxgl.load(list(graphs), unlabelled=True)


def decoded(uri):
    return ElementTree.fromstring(b64decode(uri.partition(",")[2]))


def test_every_pattern_has_its_own_colour_and_icon():
    patterns = [*map(parse_pattern, FAMILIES), pxgl.custom_pattern("mine", "a-b")]
    assert set(SHAPES) == set(FAMILIES)
    assert len({icon_uri(pattern) for pattern in patterns}) == len(patterns)
    used = {colours.pattern_colour(pattern) for pattern in patterns}
    assert len(used) == len(patterns)
    assert not used & set(colours.CLASSES)
    assert icon_uri(parse_pattern("cycle:5-6")) == icon_uri(parse_pattern("cycle"))


@pytest.mark.parametrize(
    "graph",
    [
        nx.empty_graph(2),
        nx.empty_graph(9),
        nx.star_graph(30),
        nx.complete_graph(7),
        nx.path_graph(2),
    ],
)
def test_no_two_nodes_share_a_spot(graph):
    points = place(len(graph), np.array(graph.edges).reshape(-1, 2))
    assert pdist(points).min() > 0.2


def test_a_large_graph_is_cut_down_around_what_is_lit():
    graph = nx.barabasi_albert_graph(4000, 2, seed=0)
    edges = np.array(list(graph.edges(3999)))
    marks = drawings.lit(np.unique(edges), edges, "#123456")
    picture = drawings.graph_picture(dataset_of(graph), 0, marks)
    assert picture.remark == f"{drawings.MOST_NODES} of 4,000 nodes"
    assert {node.number for node in picture.nodes if node.outline} == set(edges.ravel())
    assert sum(edge.colour == "#123456" for edge in picture.edges) == len(edges)


def test_a_dense_graph_says_that_edges_are_left_out():
    picture = drawings.graph_picture(dataset_of(nx.complete_graph(100)), 0)
    assert picture.remark == f"{len(picture.edges)} of 4,950 edges"


def test_before_and_after_share_a_layout_and_mark_the_changes():
    ring = dataset_of(nx.cycle_graph(6))
    before, after = drawings.before_and_after(
        ring, edit(ring, 0, remove=[(0, 1)], add=[(0, 3)]).dataset
    )
    assert [node[:3] for node in before.nodes] == [node[:3] for node in after.nodes]
    marked = {edge[:2]: edge.colour for edge in after.edges if edge.colour != colours.GREY}
    assert marked == {(0, 1): colours.REMOVED, (0, 3): colours.ADDED}


def test_a_molecule_lights_the_atoms_that_are_marked():
    phenol = pxgl.load(["c1ccccc1O"], unlabelled=True)
    marks = drawings.lit(np.array([5, 6]), np.array([[5, 6]]), "#E0601B")
    image = decoded(drawings.graph_picture(phenol, 0, marks, chemical=True).image)
    assert [shape.get("class") for shape in image if shape.tag.endswith("ellipse")] == [
        "atom-5",
        "atom-6",
    ]


def test_a_gallery_is_one_small_offline_page_and_writes_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    dataset = pxgl.generate("planted-star", graphs=4)
    fingerprint, pictures = (
        dataset.fingerprint,
        [drawings.named_picture(dataset, np.int64(n)) for n in range(4)],
    )
    html = board_html(pictures, columns=2, script_url="vis.js")
    nodes = json.JSONDecoder().raw_decode(html.partition("const NODES = ")[2])[0]
    assert len(nodes) == dataset.node_counts.sum()
    assert html.count("new vis.Network") == 1
    assert len(html) < 100_000
    assert not re.search(r"""(src|href)=["']?(https?:)?//""", board_html(pictures))
    assert not list(tmp_path.iterdir())
    assert replace(dataset).fingerprint == fingerprint


def test_names_and_labels_stay_text_in_a_board_and_a_still():
    graph = nx.path_graph(2)
    nx.set_node_attributes(graph, {0: MARKUP, 1: "<b"}, "label")
    picture = drawings.named_picture(replace(dataset_of(graph), graph_names=(MARKUP,)), 0)
    html = board_html([picture], name="board", script_url="vis.js")
    assert html.count("</script>") == 2
    assert "<a " not in html
    assert "innerHTML" not in html
    assert "<b" in "".join(decoded(picture_uri(picture, 200, 200)).itertext())


def test_subgraphs_and_numbers_are_put_in_plain_words():
    ring = Subgraph(
        0, tuple(range(6)), tuple("CCCCCN"), tuple((n, (n + 1) % 6, "aromatic") for n in range(6))
    )
    assert subgraph_title(ring) == "aromatic ring of 6 (5 × C, N)"
    assert subgraph_title(Subgraph(0, (0, 1), ("C", "O"), ((0, 1, "double"),))) == "C=O"
    degrees = Subgraph(0, (0, 1, 2), ("deg 1", "deg 65–128", "deg 1"), ((0, 1, ""), (1, 2, "")))
    assert subgraph_title(degrees) == "path of 3 (degrees 2 × 1, 65–128)"
    assert list(map(amount, [7, 9999, 12_400, 2.5e6, 8.2e10])) == [
        "7",
        "9,999",
        "12k",
        "2.5M",
        "82B",
    ]
    assert list(map(chance, [0.001, 0.5, 0.9999])) == ["under 1%", "50%", "over 99%"]


def title_of(graph):
    edges = tuple((a, b, "") for a, b in graph.edges)
    return subgraph_title(Subgraph(0, tuple(range(len(graph))), ("",) * len(graph), edges))


def test_each_shape_of_the_default_patterns_has_a_title_of_its_own():
    small = [graph for graph in nx.graph_atlas_g()[2:53] if nx.is_connected(graph)]
    shapes = [*small, *nx.nonisomorphic_trees(6)]
    titles = list(map(title_of, shapes))
    assert len(set(titles)) == len(shapes) == 36
    assert not [title for title in titles if title.startswith(("shape of", "tree of"))]
    reversed_ = (nx.relabel_nodes(g, dict(enumerate(range(len(g))[::-1]))) for g in shapes)
    assert list(map(title_of, reversed_)) == titles
    assert title_of(nx.house_graph()) == "house"
    assert title_of(nx.petersen_graph()) == "shape of 10"


def test_a_runs_kind_leaves_out_what_its_name_says():
    config = configure(preset="paper", shuffle_labels=True)
    assert kind_of(config).endswith("supervised, paper preset, shuffled classes")
    assert kind_of(config, "MUTAG · GNN, shuffled classes").endswith("supervised, paper preset")
