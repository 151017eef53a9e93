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
        "Contacts\n\n" + FLAT + "Total,5,6,\n",
        "graph,source,target,label\ng1,1,2,well\ng2,2,1,ill\ng1,2,3,well\n",
    ],
    ids=range(8),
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
    ],
)
def test_a_contradiction_is_reported_with_its_line(write, files, message):
    with pytest.raises(InputError, match=message):
        load(write("folder", files))
