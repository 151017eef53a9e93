import numpy as np
import pytest

from pxgl_core.data.convert import to_networkx
from pxgl_core.data.loading import load
from pxgl_core.errors import InputError

TINY = {
    "A": "1, 2\n2, 1\n2, 3\n3, 2\n4, 5\n5, 4\n",
    "graph_indicator": "1\n1\n1\n2\n2\n3\n",
    "graph_labels": "1\n-1\n1\n",
    "node_labels": "0\n1\n0\n2\n2\n10\n",
}
EXPECTED = [
    ("1", ["0", "1", "0"], [(0, 1), (1, 2)]),
    ("-1", ["2", "2"], [(0, 1)]),
    ("1", ["10"], []),
]
PUBLISHED = {
    "MUTAG": (188, 2, 17.93, 19.79),
    "PROTEINS": (1113, 2, 39.06, 72.82),
    "NCI1": (4110, 2, 29.87, 32.30),
    "IMDB-BINARY": (1000, 2, 19.77, 96.53),
    "DD": (1178, 2, 284.32, 715.66),
    "REDDIT-BINARY": (2000, 2, 429.63, 497.75),
    "ENZYMES": (600, 6, 32.63, 62.14),
    "Mutagenicity": (4337, 2, 30.32, 30.77),
    "Tox21_AHR": (8169, 2, 18.09, 18.50),
    "Cuneiform": (267, 30, 21.27, 44.80),
    "Letter-low": (2250, 15, 4.68, 3.13),
    "Fingerprint": (2149, 15, 7.06, 5.76),
    "DBLP_v1": (19456, 2, 10.48, 19.65),
    "BZR_MD": (306, 2, 21.30, 225.06),
}


@pytest.fixture
def tiny(write):
    def tiny(name="T.zip", **changes):
        parts = TINY | changes
        return write(name, {f"T/T_{part}.txt": x for part, x in parts.items() if x is not None})

    return tiny


@pytest.mark.parametrize("name", ["T.zip", "folder"])
def test_every_graph_is_kept_even_a_last_one_without_edges(tiny, contents, name):
    assert contents(load(tiny(name))) == EXPECTED


def test_one_file_stands_for_its_set(tiny, contents, write):
    write("folder/T", {f"T_full_{part}.txt": text for part, text in TINY.items()})
    assert contents(load(tiny("folder") / "T" / "T_A.txt")) == EXPECTED


@pytest.mark.parametrize(
    "change",
    [
        str.rstrip,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace(" ", ""),
        lambda text: text.replace("\n", " \n\n") + " \n",
        lambda text: "\ufeff" + text,
    ],
)
def test_line_endings_and_spaces_change_nothing(tiny, contents, change):
    assert contents(load(tiny(**{part: change(text) for part, text in TINY.items()}))) == EXPECTED


def test_nodes_may_come_in_any_order(tiny, contents):
    path = tiny(
        A="2,4\n4,6\n1,5", graph_indicator="2\n1\n3\n1\n2\n1", node_labels="2\n0\n10\n1\n2\n0"
    )
    assert contents(load(path)) == EXPECTED


def test_classes_are_the_target_unless_numbers_are_cut(tiny):
    path = tiny(graph_attributes="0.5\n2.5\n3.5\n")
    assert load(path).class_sizes == {"-1": 1, "1": 2}
    assert load(path, threshold=3).class_sizes == {"< 3": 2, "≥ 3": 1}


def test_measurements_in_the_label_file_are_not_classes(tiny):
    with pytest.raises(InputError, match="--threshold"):
        load(tiny(graph_labels="0.5\n2.5\n3.5\n"))


def test_attributes_are_used_without_node_labels(tiny):
    dataset = load(tiny(node_labels=None, node_attributes=" 1.5, 2e1\n" * 6))
    assert dataset.attributes.tolist() == [[1.5, 20]] * 6
    assert not dataset.degree_labels


def test_nodes_without_features_get_degrees_and_the_user_is_told(tiny, contents, reported):
    dataset = load(tiny(node_labels=None))
    assert contents(dataset)[0][1] == ["deg 1", "deg 2", "deg 1"]
    assert "labelled by its degree" in reported(dataset, "info")[0]


def test_an_empty_last_graph_is_skipped(tiny, reported):
    dataset = load(tiny(graph_labels="1\n1\n-1\n-1\n"))
    assert dataset.targets.tolist() == [1, 1, 0]
    assert reported(dataset, "skipped")[0].endswith("graph id 4: It has no nodes.")


def test_a_set_without_any_edge_loads(tiny):
    assert load(tiny(A="")).edge_counts.tolist() == [0, 0, 0]


def test_loops_are_dropped_and_counted(tiny, reported):
    dataset = load(tiny(A="1,1\n1,2\n"))
    assert dataset.edge_counts.tolist() == [1, 0, 0]
    assert reported(dataset, "changed") == ["T.zip/T/T_A.txt: Self loops were dropped: 1."]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"A": "1, 2\n\n2, 1, 3\n"}, "T_A.txt, line 3: '2, 1, 3' is not 2 whole numbers"),
        ({"A": "1, 2\n2, x\n"}, "T_A.txt, line 2"),
        ({"A": "1, 2\n\n2, 7\n"}, "T_A.txt, line 3: '2, 7' has a node id outside 1 to 6"),
        ({"A": "0, 1\n"}, "T_A.txt, line 1"),
        ({"A": "1, 2\n3, 4\n"}, "T_A.txt, line 2: '3, 4' joins two different graphs"),
        ({"A": None}, "lacks T_A.txt"),
        ({"graph_indicator": "0\n0\n0\n1\n1\n2\n"}, "indicator.txt, line 1.*start at 1"),
        ({"graph_labels": "1\n2\n"}, "indicator.txt, line 6.*past the 2 graphs"),
        ({"graph_labels": "class\n1\n-1\n1\n"}, "graph_labels.txt, line 1.*takes no header"),
        ({"graph_labels": "class\nill\nwell\nill\n"}, "line 1: 'class' could be a header"),
        ({"graph_labels": "0\n1\n-1\n1\n"}, "line 1: '0' could be a header"),
        ({"A": "1, 2\r2, 7\r"}, "T_A.txt, line 2: '2, 7'"),
        ({"node_labels": "1\n"}, "node_labels.txt has 1 lines for 6 nodes"),
        ({"node_labels": "1\n1\n1,2\n1\n1\n1\n"}, "node_labels.txt, line 3"),
        ({"node_attributes": "1,2\n3\n"}, "node_attributes.txt, line 2"),
        ({"node_attributes": "1\n2\nnan\n1\n1\n1\n"}, "node_attributes.txt, line 3.*not finite"),
    ],
)
def test_a_fault_is_reported_with_file_and_line(tiny, changes, message):
    with pytest.raises(InputError, match=message):
        load(tiny(**changes))


@pytest.mark.parametrize("name", PUBLISHED)
def test_public_sets_have_their_published_counts(shared, name):
    dataset = load(name.lower())
    means = dataset.node_counts.mean(), dataset.edge_counts.mean()
    assert (len(dataset), len(dataset.class_names), *np.round(means, 2)) == PUBLISHED[name]


def test_names_come_from_both_styles_of_readme(shared):
    first = to_networkx(load("MUTAG"), 0)
    assert [first.nodes[node]["label"] for node in (13, 14, 15)] == ["C", "N", "O"]
    assert first.edges[14, 15]["label"] == "double"
    assert load("Mutagenicity").class_sizes == {"mutagen": 2401, "nonmutagen": 1936}
    assert to_networkx(load("Cuneiform"), 0).nodes[1]["label"] == "tailVertex/vertical"


def test_labels_of_graphs_without_nodes_are_skipped(shared, reported):
    dataset = load("Fingerprint")
    assert len(reported(dataset, "skipped")) == 651
    assert dataset.attribute_names == ("x", "y")
    assert [dataset.class_names[target] for target in dataset.targets[:2]] == ["L", "L"]


def test_a_numeric_set_asks_for_a_threshold(shared):
    with pytest.raises(InputError, match=r"from -9.15 to 1.13.*--threshold"):
        load("SOLUBILITY_REG")
    assert len(load("SOLUBILITY_REG", unlabelled=True)) == 257
    assert sum(load("SOLUBILITY_REG", threshold=-3).class_sizes.values()) == 257
