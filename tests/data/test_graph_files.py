import json

import networkx as nx
import pytest

from pxgl_core.data.loading import load
from pxgl_core.errors import InputError

FORMATS = {
    "graphml": lambda graph: "\n".join(nx.generate_graphml(graph)),
    "gml": lambda graph: "\n".join(nx.generate_gml(graph)),
    "gexf": lambda graph: "\n".join(nx.generate_gexf(graph)),
    "json": lambda graph: json.dumps(nx.node_link_data(graph, edges="links")),
    "edgelist": lambda graph: "\n".join(nx.generate_edgelist(graph)),
    "txt": lambda graph: "# edges\n" + "\n".join(nx.generate_edgelist(graph, data=False)),
    "csv": lambda graph: "Source,Target\n" + "\n".join(nx.generate_edgelist(graph, ",", False)),
}
PATHS = {"g10": nx.path_graph(4), "g2": nx.path_graph(3), "g1": nx.path_graph(2)}


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize(
    "labels", ["a\nb\na\n", "class\na\nb\na\n", "file,y\ng10.{0},a\nG1,a\ndata/g2.{0},b\n"]
)
def test_a_folder_of_graphs_is_labelled_in_order_or_by_name(write, suffix, labels):
    files = {f"{name}.{suffix}": FORMATS[suffix](graph) for name, graph in PATHS.items()}
    dataset = load(write("a.zip", files | {"Labels.txt": labels.format(suffix)}))
    assert dataset.graph_names == ("g1", "g2", "g10")
    assert dataset.edge_counts.tolist() == [1, 2, 3]
    assert dataset.targets.tolist() == [0, 1, 0]
    assert dataset.degree_labels


@pytest.mark.parametrize("suffix", ["graphml", "gml", "json"])
def test_labels_and_attributes_come_from_the_files(write, contents, reported, suffix):
    graph = nx.MultiDiGraph([(0, 1), (0, 1), (1, 0), (1, 1)], toxic="yes")
    graph.add_nodes_from([(0, {"atom": "é", "mass": 1.5}), (1, {"atom": "N", "mass": 14.0})])
    dataset = load(write(f"a.{suffix}", FORMATS[suffix](graph)))
    assert contents(dataset) == [("yes", ["é", "N"], [(0, 1)])]
    assert dataset.attributes.tolist() == [[1.5], [14]]
    assert len(reported(dataset, "changed")) == 3


@pytest.mark.parametrize(
    "content",
    [
        "1\t\t2\n2 3\n",
        "1,2;\n2, 3, 0.5\n",
        "1|2\n2 | 3\n",
        "1 2 0,5\n2 3 1,7\n",
        "1;2;0,5\n2;3;1,5\n",
        "1,2.0\n2,3.0\n",
        "1 2 # first, of two\n2 3\n",
        "sep=;\n1;2\n2;3\n",
        "protein1 protein2\n1 2\n2 3\n",
        "My network\nSource,Target\na,b\nSource,Target\nb,c\n",
        '"Doe, J.","Roe, A."\n"Roe, A.","Poe, E."\n',
        '"New York" "Los Angeles"\n"Los Angeles" Boston\n',
        "sp|P1 sp|P2\nsp|P2 sp|P3\n",
        "h i\ni j\n",
        '"1,000","1,001"\n"1,001",2\n',
        "| from | to |\n|---|:-:|\n|a|New York|\n| New York | c |\n",
        "a source\nsource target\n",
    ],
)
def test_an_edge_list_reads_the_same_however_it_was_typed(write, contents, content):
    dataset = load(write("a.edgelist", content))
    assert contents(dataset) == [(None, ["deg 1", "deg 2", "deg 1"], [(0, 1), (1, 2)])]


@pytest.mark.parametrize("values", [{}, {"weight": 0.5, "type": "kin"}])
def test_a_text_file_from_networkx_is_an_edge_list(write, values):
    graph = nx.Graph([(0, 1, values), (1, 2, values)])
    dataset = load(write("a.txt", FORMATS["edgelist"](graph)))
    assert (dataset.node_counts.tolist(), dataset.edge_counts.tolist()) == ([3], [2])


def test_no_graph_of_a_folder_is_taken_for_something_else(write):
    files = {"a.csv": "1,2\n", "b.csv": "ann,bob\nbob,cy\n", "excitation.csv": "1,2\n"}
    files |= {"g1.csv": "drug,bob\ncy,dee\n", "g2.csv": "1,2\n"}
    assert load(write("folder", files)).edge_counts.tolist() == [1, 2, 1, 2, 1]


def test_gexf_alone_gives_no_classes(write):
    assert load(write("a.gexf", FORMATS["gexf"](PATHS["g2"]))).class_names == ()


def test_json_may_hold_many_graphs_and_link_nodes_by_name(write):
    graph = {"nodes": [{"name": "a"}, {"name": "b"}], "links": [{"source": "b", "target": "a"}]}
    dataset = load(write("a.json", json.dumps([graph | {"label": 0}, graph | {"label": 1}])))
    assert (dataset.edge_counts.tolist(), dataset.targets.tolist()) == ([1, 1], [0, 1])


def test_folders_may_be_the_classes(write):
    files = {"all/ill/1.edgelist": "1 2", "all/well/1.edgelist": "1 2\n2 3", "all/well/2.el": "1 2"}
    dataset = load(write("a.zip", files))
    assert dataset.class_sizes == {"ill": 1, "well": 2}
    assert dataset.graph_names == ("ill/1", "well/1", "well/2")


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.gml": "graph [ node [ id"}, "a.gml cannot be read as GML"),
        ({"a.graphml": "<graphml><graph>"}, "a.graphml cannot be read as GraphML"),
        ({"a.json": '{"rows": []}'}, "needs a list 'nodes'"),
        ({"a.json": '{"nodes": [{"id": 1}], "edges": [{"source": 1, "target": 2}]}'}, "not listed"),
        ({"a.edgelist": "1 2\n0 1 0 1 0 1\n"}, "a.edgelist, line 2"),
        ({"a.txt": "2\n2 0\n0 1 1\n0 1 5\n"}, "a.txt, near line 4"),
        ({"a.el": "1 2", "b.el": "1 2", "labels.txt": "0\n1\n1\n"}, "3 labels for 2 graphs"),
        ({"a.el": "1 2", "b.el": "1 2", "labels.txt": "sick\n1\n"}, "1 labels for 2 graphs"),
        ({"1.el": "1 2", "2.el": "1 2", "y.csv": "id,y\n0,a\n1,b\n"}, "'id' counts from 0, but"),
        ({"a.el": "1 2", "b.el": "1 2", "labels.txt": "N\nP\nP\n"}, "3 labels for 2 graphs"),
        ({"a.txt": "0 1\n1 0", "b.txt": "0 0\n0 0", "c.txt": "0\n1"}, "an adjacency matrix"),
        ({"a.el": "hub 1\n1 2\n2 3\n"}, "line 1: 'hub 1' could be a title or an edge"),
        ({"a.el": "1 2", "b.el": "1 2", "labels.txt": "c ill\nd well\n"}, "no column with the"),
        ({"a.el": "1 2\t0.5\n"}, "line 1.*one kind of separator"),
        ({"a.txt": "1\n2 0\n0 1 1\n0 1 0\n1 0\n0 0\n"}, "line 5: the file goes on after"),
    ],
)
def test_a_broken_graph_file_is_named(write, files, message):
    with pytest.raises(InputError, match=message):
        load(write("folder", files))


@pytest.mark.parametrize(
    ("name", "graphs", "nodes", "edges", "classes"),
    [
        ("MUTAG_gml_folder.zip", 188, 3371, 3721, {"-1": 63, "1": 125}),
        ("MUTAG_double_slash.zip", 188, 3371, 3721, {"-1": 63, "1": 125}),
        ("MUTAG_cleaned_graphml_folder.zip", 135, 2545, 2813, {}),
        ("MUTAG_cleaned_edgelist_folder.zip", 135, 2545, 2813, {}),
        ("IMDBBINARY_gin_text_macos.zip", 1000, 19773, 96531, {"0": 500, "1": 500}),
        ("karate.gml", 1, 34, 78, {}),
        ("miserables.json", 1, 77, 254, {}),
    ],
)
def test_public_files_have_their_counts(shared, name, graphs, nodes, edges, classes):
    dataset = load(shared / "graph-files" / name)
    sizes = len(dataset), dataset.node_counts.sum(), dataset.edge_counts.sum()
    assert (sizes, dataset.class_sizes) == ((graphs, nodes, edges), classes)


def test_a_gml_label_is_a_type_only_where_it_repeats(shared):
    assert len(load(shared / "graph-files" / "MUTAG_gml_folder.zip").node_label_names) == 7
    assert load(shared / "graph-files" / "karate.gml").node_label_names == ("Mr. Hi", "Officer")


GEXF = """<gexf xmlns="http://www.gexf.net/1.2draft"><graph>
<attributes class="node">
  <attribute id="0" title="role" type="string"><default>cook</default></attribute>
  <attribute id="1" title="age" type="integer"><default>30</default></attribute>
  <attribute id="2" title="kind" type="string"><default/></attribute>
</attributes>
<attributes class="edge">
  <attribute id="0" title="bond" type="string"><default>kin</default></attribute>
</attributes>
<nodes><node id="a"/><node id="b"/><node id="c">
  <attvalues><attvalue for="0" value="vet"/><attvalue for="1" value="0"/></attvalues>
</node></nodes>
<edges><edge source="a" target="b"/><edge source="b" target="c">
  <attvalues><attvalue for="0" value="work"/></attvalues>
</edge></edges></graph></gexf>"""
GRAPHML = """<graphml>
<key id="0" for="node" attr.name="role" attr.type="string"><default>cook</default></key>
<key id="1" for="all" attr.name="age" attr.type="int"><default>30</default></key>
<key id="2" for="node" attr.name="kind" attr.type="string"><default xml:space="preserve"/></key>
<key id="3" attr.name="bond" attr.type="string"><default>kin</default></key>
<key id="4" for="graph" attr.name="outcome" attr.type="string"><default>well</default></key>
<graph><node id="a"/><node id="b"/>
<node id="c"><data key="0">vet</data><data key="1">0</data></node>
<edge source="a" target="b"/><edge source="b" target="c"><data key="3">work</data></edge>
</graph></graphml>"""


@pytest.mark.parametrize(
    ("name", "content", "outcome"),
    [("a.gexf", GEXF, None), ("a.graphml", GRAPHML, "well")],
    ids=["gexf", "graphml"],
)
def test_a_value_left_out_is_the_files_default(write, contents, name, content, outcome):
    dataset = load(write(name, content))
    assert contents(dataset) == [(outcome, ["cook", "cook", "vet"], [(0, 1), (1, 2)])]
    assert dataset.attributes.tolist() == [[30], [30], [0]]
    assert (dataset.edge_label_names, dataset.edge_list()[1].tolist()) == (("kin", "work"), [0, 1])


def test_a_named_node_among_numbered_ones_keeps_its_edges(write):
    assert load(write("a.el", "hub 1\nhub 2\n1 2\n2 3\n3 4\n")).edge_counts.tolist() == [5]


@pytest.mark.parametrize(
    "matrix",
    [
        "0 1\n1 0\n",
        "0,1,1\n1,0,0\n1,0,0\n",
        "0 2 0 0\n0 0 3 0\n0 0 0 1\n5 0 0 0\n",
        "5 2 1\n2 4 0\n1 0 3\n",
        "1.0 0.3 0.2\n0.31 1.0 0.7\n0.2 0.7 1.0\n",
        "0,1,2\n0,1,1\n1,0,0\n1,0,0\n",
        "a,0,1,1\nb,1,0,0\nc,1,0,0\n",
    ],
)
def test_small_adjacency_matrices_are_not_edge_lists(write, matrix):
    with pytest.raises(InputError, match=r"g2\.csv looks like an adjacency matrix"):
        load(write("folder", {"g1.csv": "0\n", "g2.csv": matrix}))


@pytest.mark.parametrize(
    ("lists", "edges"),
    [
        (["1 2\n2 3\n", "1 2 0.5\n2 3 0.7\n3 1 0.2\n"], [2, 3]),
        (["1 2 3\n2 3 1\n3 1 2\n", "1 2 3\n"], [3, 1]),
    ],
)
def test_an_edge_list_may_be_square(write, lists, edges):
    files = {f"g{number}.txt": text for number, text in enumerate(lists)}
    assert load(write("folder", files)).edge_counts.tolist() == edges


@pytest.mark.parametrize("header", ["", "class\n", "Clinical outcome\n"])
@pytest.mark.parametrize(
    "classes",
    [
        ["not toxic", "very toxic", "not toxic", "very toxic"],
        ["type 2", "type 1", "type 2", "type 1"],
        ["control group", "mild, early onset", "control group", "control group"],
        ["healthy", "patient", "healthy", "type 2 diabetes", "healthy", "patient"],
    ],
)
def test_a_list_of_classes_is_read_line_by_line(write, contents, header, classes):
    files = {f"{number}.el": "1 2" for number in range(1, len(classes) + 1)}
    dataset = load(write("folder", files | {"labels.txt": header + "\n".join(classes)}))
    assert [graph[0] for graph in contents(dataset)] == classes


@pytest.mark.parametrize(
    "labels",
    [
        "c ill\nb ill\na well\n",
        "graph y\n" + "c ill\nb ill\na well\n" * 2,
    ],
)
def test_spaces_may_also_part_names_from_classes(write, labels):
    files = {"a.el": "1 2", "b.el": "1 2", "c.el": "1 2", "labels.txt": labels}
    assert load(write("folder", files)).targets.tolist() == [1, 0, 0]


@pytest.mark.parametrize("header", ["", "graph class\n"])
def test_a_class_after_a_name_keeps_all_its_words(write, header):
    labels = header + "a not toxic\nb toxic\nc not toxic\nd not toxic"
    files = {f"{name}.el": "1 2" for name in "abcd"} | {"labels.txt": labels}
    assert load(write("folder", files)).class_sizes == {"not toxic": 3, "toxic": 1}
