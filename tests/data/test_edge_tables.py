import pytest

from pxgl_core.data.convert import to_networkx
from pxgl_core.data.loading import load
from pxgl_core.data.options import ImportOptions
from pxgl_core.data.proposal import propose
from pxgl_core.errors import InputError

FLAT = "graph,source,target,label\ng1,1,2,well\ng1,2,3,well\ng2,2,1,ill\n"
TABLES = {
    "edges": [["Subject", "From", "To", "Type"], [7, "a", "b", "kin"], [8, "b", "c", "work"]],
    "nodes": [
        ["subject", "node", "job", "age"],
        *([7, "b", "cook", 30], [7, "a", "vet", 41.5], [7, "z", "vet", 9]),
        *([8, "b", "cook", 30], [8, "c", "cook", 52], [9, "a", "vet", 20]),
    ],
    "labels": [["subject", "outcome"], [9, "ill"], [8, "ill"], [7, "well"], [6, "well"]],
}


def as_text(tables):
    return {
        f"{name}.csv": "\n".join(",".join(map(str, row)) for row in rows)
        for name, rows in tables.items()
    }


@pytest.mark.parametrize(
    "content",
    [
        FLAT,
        FLAT.replace(",", ";"),
        FLAT.replace(",", " "),
        FLAT.replace("graph,source,target", "Patient,Node 1,Node 2"),
        FLAT.replace("g1,2,3,well", "G1,2.0,3E+00,Well"),
        FLAT.replace("g1,2,3,well", "g1,2,3,"),
        FLAT.replace("g1,2,3,well", "g1,2,3,well.").replace("label", "outcome"),
        FLAT.replace("g2", "# checked twice, by Ann, in May, ill\ng2"),
        FLAT.replace("g2", "\ufeffgraph,source,target,label\ng2"),
        FLAT.replace(",", " ").replace(" 1 ", ' "New York" '),
        FLAT.replace("label\n", "label\n:--,--:,---,---\n").replace(",", "|"),
        "|" + FLAT.replace("label\n", "label\n-,-,-,-\n").replace(",", "|").replace("\n", "|\n|"),
        FLAT.replace("label\n", "label\n-----,------,------,-----\n").replace(",", "  "),
        "Contacts\n\n" + FLAT + "Total,5,6,\n",
        "graph,source,target,label\ng1,1,2,well\ng2,2,1,ill\ng1,2,3,well\n",
    ],
    ids=range(15),
)
def test_an_edge_table_reads_the_same_however_it_was_saved(write, contents, content):
    dataset = load(write("a.csv", content))
    assert dataset.graph_names == ("g1", "g2")
    assert contents(dataset) == [
        ("well", ["deg 1", "deg 2", "deg 1"], [(0, 1), (1, 2)]),
        ("ill", ["deg 1", "deg 1"], [(0, 1)]),
    ]


@pytest.mark.parametrize("form", ["folder", "a.zip", "workbook"])
def test_node_and_label_tables_join_the_edges(write, workbook, contents, reported, form):
    path = workbook(**TABLES) if form == "workbook" else write(form, as_text(TABLES))
    dataset = load(path)
    assert contents(dataset) == [
        ("well", ["cook", "vet", "vet"], [(0, 1)]),
        ("ill", ["cook", "cook"], [(0, 1)]),
        ("ill", ["vet"], []),
    ]
    assert dataset.attributes[:, 0].tolist() == [30, 41.5, 9, 30, 52, 20]
    assert to_networkx(dataset, 1).edges[0, 1]["label"] == "work"
    assert reported(dataset, "skipped")[0].endswith("line 5: There is no graph '6'.")
    assert load(path, options=propose(path).options).fingerprint == dataset.fingerprint


def test_features_can_be_chosen_or_refused(write):
    options = ImportOptions(node_label="", edge_label="", node_attributes=())
    dataset = load(write("folder", as_text(TABLES)), options=options)
    assert dataset.degree_labels and dataset.edge_label_names == ()


def test_a_node_table_without_graphs_describes_nodes_everywhere(write, contents):
    files = {"edges.csv": FLAT, "nodes.csv": "id,label\n1,x\n2,y\n4,z\n"}
    labels = [labels for _, labels, _ in contents(load(write("folder", files)))]
    assert labels == [["x", "y", "unknown"], ["y", "x"]]


def test_direction_weights_loops_and_parallel_edges_are_reported(write, reported):
    table = "source,target,weight\na,b,1\nb,a,2\na,b,3\nc,c,4\nd,,\n"
    dataset = load(write("a.csv", table))
    assert (dataset.node_counts.tolist(), dataset.edge_counts.tolist()) == ([4], [1])
    assert reported(dataset, "changed") == [
        "a.csv: Self loops were dropped: 1.",
        "a.csv: Parallel edges were merged: 1.",
    ]
    assert "a.csv: These properties of edges are not used: 'weight'." in reported(dataset, "info")


def test_a_label_that_varies_within_graphs_labels_edges(write):
    dataset = load(write("a.csv", "graph,src,dst,label\n1,a,b,x\n1,b,c,y\n2,a,b,y\n2,a,c,x\n"))
    assert (dataset.edge_label_names, dataset.class_names) == (("x", "y"), ())


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"e.csv": FLAT + "g3,1,2,ill\ng1,3,4,ill\n"}, "line 6: 'label' is 'ill', but.*line 2"),
        ({"e.csv": FLAT + ",1,3,\n"}, "line 5 does not say which graph"),
        ({"e.csv": FLAT, "y.csv": "graph,z\ng1,0\ng1,1\n"}, "y.csv, line 3.*one row per graph"),
        ({"e.csv": FLAT, "labels.csv": "graph,z\nh1,0\nh2,1\n"}, "no column with the graphs'"),
        ({"e.csv": FLAT, "nodes.csv": "node,z\n1,a\n1,b\n"}, "nodes.csv, line 3.*one row per node"),
        ({"e.csv": FLAT.replace("g1", "g3"), "y.txt": "0\n1\n"}, "not in the order of their"),
    ],
)
def test_a_contradiction_is_reported_with_its_line(write, files, message):
    with pytest.raises(InputError, match=message):
        load(write("folder", files))


def test_an_unusual_graph_column_is_found_or_can_be_chosen(write):
    path = write("a.csv", "state,site,from,to\na,1,1,2\na,1,2,3\na,2,1,2\nb,3,1,2\n")
    assert load(path).graph_names == ("1", "2", "3")
    path = write("b.csv", "site,state,from,to\n1,a,1,2\n1,a,2,3\n2,a,1,2\n3,b,1,2\n")
    assert "could name the graphs: 'site', 'state'" in propose(path).problem
    assert load(path, options=ImportOptions(graph="site")).class_sizes == {"a": 2, "b": 1}


@pytest.mark.parametrize(
    ("table", "nodes", "edges"),
    [
        ('source,target\n1,"1,000"\n"1,000",2\n', 3, 2),
        ("source;target\n1;1.000\n1.000;2\n", 3, 2),
        ("source,target\n1.000,2\n2.000,3\n", 3, 2),
        ("g,h\nh,i\ni,j\nj,k\n", 5, 4),
        ("a,b\nb,y\nb,c\n", 4, 3),
        ("JUN,ATF2\nJUN,FOS\nATF2,MAPK8\n", 4, 3),
        ("ann,bob\nbob,cy\n", 3, 2),
        ("u,v\na,b\nb,u\n", 3, 2),
        ("source,target\nsource,a\na,target\n", 3, 2),
        ("| source | target |\n|---|---|\n| a | b |\n| b | c |\n", 3, 2),
        ("# FromNodeId\tToNodeId\n1\t2\n2\t3\n", 3, 2),
    ],
)
def test_every_node_and_edge_of_a_small_table_is_found(write, table, nodes, edges):
    dataset = load(write("a.csv", table))
    assert (dataset.node_counts.tolist(), dataset.edge_counts.tolist()) == ([nodes], [edges])


def test_a_surplus_number_is_not_part_of_a_node(write, reported):
    dataset = load(write("a.txt", "1 2\n2 3\n3 1 0.5\n"))
    assert dataset.node_counts.tolist() == [3]
    assert reported(dataset, "skipped")[0].startswith("a.txt, line 3: It has more")


def test_a_files_name_does_not_hide_it_or_make_it_a_node_table(write):
    files = {
        "citations.csv": "graph,source,target\ng1,1,2\ng2,1,2\n",
        "converted.csv": "name,y\ng2,a\ng1,b\n",
        "LICENSE.txt": "from,to\n1990,2020\n",
    }
    assert load(write("folder", files)).targets.tolist() == [1, 0]


def test_a_second_node_table_is_not_taken_for_classes(write, reported):
    files = {
        "edges.csv": "graph,source,target\n1,1,2\n2,1,2\n",
        "nodes.csv": "node,role\n1,cook\n2,vet\n",
        "nodes_more.csv": "node,sex\n1,f\n2,m\n",
    }
    dataset = load(write("folder", files))
    assert dataset.class_names == ()
    assert reported(dataset, "info")[0].startswith("folder/nodes_more.csv: It is a second")


def test_labels_that_differ_only_in_letter_case_are_pointed_out(write, reported):
    dataset = load(write("a.csv", "source,target,type\n1,2,kin\n2,3,Kin\n3,4,work\n"))
    assert any(note.endswith("labels: 'Kin', 'kin'.") for note in reported(dataset, "info"))


def test_numbered_tables_of_different_kinds_are_not_a_series_of_graphs(write, contents):
    files = {"table1.csv": "source,target\na,b\n", "table2.csv": "node,role\na,cook\nb,vet\n"}
    assert contents(load(write("folder", files))) == [(None, ["cook", "vet"], [(0, 1)])]


def test_a_table_called_citation_is_data(write):
    files = {"citation.csv": "graph,source,target\ng1,1,2\n", "labels.csv": "graph,y\ng1,a\n"}
    assert load(write("folder", files)).class_sizes == {"a": 1}
