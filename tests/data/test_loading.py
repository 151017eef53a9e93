import gzip
import subprocess
import sys

import pytest
from rdkit import Chem

from pxgl_core.data import limits
from pxgl_core.data.built_in import BUILT_IN
from pxgl_core.data.loading import load
from pxgl_core.data.molecules import to_mol
from pxgl_core.data.options import ImportOptions
from pxgl_core.errors import InputError

TABLE = "smiles,y\nCCO,0\nCCN,1\n"


def test_teaching_sets_and_datasets_pass_through():
    dataset = load("Planted-Cycle")
    assert len(dataset) == 300
    assert load(dataset) is dataset
    with pytest.raises(InputError, match="has its classes already"):
        load(dataset, threshold=1)


def test_the_built_in_series_is_what_its_description_says():
    dataset = load("sulfonamides")
    assert "1,017 aryl sulfonamides" in BUILT_IN["sulfonamides"]
    assert dataset.class_sizes == {"< 6.5": 525, "≥ 6.5": 492}
    assert (dataset.graph_names[0], dataset.targets[0]) == ("1520012", 0)
    group = Chem.MolFromSmarts("cS(=O)(=O)[#7]")
    assert sum(to_mol(dataset, graph).HasSubstructMatch(group) for graph in range(1017)) == 1014
    assert load("sulfonamides", threshold=9).class_names == ("< 9", "≥ 9")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("MUTAGG", "Did you mean 'MUTAG'"),
        ("planted_cycle", "Did you mean 'planted-cycle'"),
        ("no/such/file.csv", "no file or dataset called 'no/such/file.csv'"),
        ("x" * 5000, "no file or dataset"),
        ("", "no file or dataset"),
        ([], "empty"),
        (7, "cannot read int"),
    ],
    ids=range(7),
)
def test_an_unknown_source_gets_a_remedy(source, message):
    with pytest.raises(InputError, match=message):
        load(source)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "a.csv is empty"),
        ("a.csv", "\n \n,,\n", "a.csv is empty"),
        ("a.zip", {}, "a.zip is empty"),
        ("a.csv", "smiles,y\n", "a header but no rows"),
        ("a.csv", b"\x00\x01\x02", "binary data"),
        ("a.zip", "no zip", "a.zip cannot be read"),
        ("a.csv.gz", "no gzip", "a.csv.gz cannot be read"),
        ("a.xlsx", "no workbook", "not a readable Excel workbook"),
        ("a.pkl", "a pickle", "cannot read 'a.pkl'. It reads a TU dataset"),
        ("a.csv", "age,height\n30,170\n", "no column of SMILES and no columns of edges"),
        ("a.csv", 'smiles,y\nCCO,0\n"CCN,1\nCC,0\n', "line 3: a quotation mark"),
    ],
)
def test_an_unusable_file_is_named_with_the_cause(write, name, content, message):
    with pytest.raises(InputError, match=message):
        load(write(name, content))


def test_a_threshold_must_be_a_number(write):
    with pytest.raises(InputError, match="'threshold' is wrong"):
        load(write("a.csv", TABLE), threshold=float("nan"))


def test_gzip_and_zip_hold_tables_too(write):
    assert load(write("A.CSV.GZ", gzip.compress(TABLE.encode()))).smiles == ("CCO", "CCN")
    packed = {"d/a.csv": TABLE, "__MACOSX/d/._a.csv": b"\0", "d/README.txt": "About, this"}
    assert load(write("a.zip", packed)).smiles == ("CCO", "CCN")


def test_archive_members_are_never_written(write, tmp_path):
    path = write("inner/a.zip", {"../outside.csv": TABLE})
    assert len(load(path)) == 2
    assert [file for file in tmp_path.rglob("*") if file.is_file()] == [path]


@pytest.mark.parametrize(
    ("limit", "name", "content", "unit"),
    [
        ("FILE_BYTES", "a.csv", TABLE, "bytes"),
        ("TEXT_BYTES", "a.csv", TABLE, "bytes"),
        ("UNPACKED_BYTES", "a.zip", {"a.csv": TABLE}, "unpacked bytes"),
        ("FILES", "a.zip", dict.fromkeys("abc", "x"), "files"),
        ("NODES", "a.edgelist", "1 2\n2 3\n", "nodes"),
        ("GRAPH_NODES", "a.csv", "source,target\n1,2\n2,3\n", "nodes in one graph"),
        ("EDGES", "a.edgelist", "1 2\n2 3\n3 1\n", "edges"),
        ("EDGES", "a.zip", {"a_A.txt": "1,2\n" * 3, "a_graph_indicator.txt": "1\n1\n"}, "lines"),
        ("ATOMS", "a.csv", TABLE, "atoms"),
    ],
)
def test_data_past_a_limit_is_refused(write, monkeypatch, limit, name, content, unit):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(InputError, match=f"over the limit of 2 {unit}"):
        load(write(name, content))


def test_a_small_gzip_cannot_unpack_past_the_limit(write, monkeypatch):
    monkeypatch.setattr(limits, "TEXT_BYTES", 1000)
    with pytest.raises(InputError, match="over the limit of 1,000 bytes"):
        load(write("a.csv.gz", gzip.compress(b"CCO\n" * 10_000)))


def test_a_tu_set_loads_without_the_slow_imports(write):
    path = write("a.zip", {"a_A.txt": "1,2\n", "a_graph_indicator.txt": "1\n1\n"})
    script = (
        "import sys; from pxgl_core.data.loading import load; load(sys.argv[1]);"
        "print({'torch', 'rdkit', 'networkx'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, path], text=True) == "set()\n"


@pytest.mark.parametrize(
    ("data", "other"),
    [
        ({"a.el": "1 2", "b.el": "1 2"}, "labels.xls"),
        ({"a.el": "1 2", "b.el": "1 2"}, "citations.txt"),
        ({"edges.csv": "source,target\n1,2\n"}, "labels.json"),
        ({"gin.txt": "1\n2 0\n0 1 1\n0 1 0\n"}, "labels.csv"),
        ({"T_A.txt": "1,2\n", "T_graph_indicator.txt": "1\n1\n"}, "labels.csv"),
        ({"a.csv": "name,smiles\na,CCO\n"}, "labels.csv"),
    ],
)
def test_a_file_that_was_passed_over_is_listed(write, data, other):
    dataset = load(write("folder", data | {other: "name,y\na,1\n", "README.md": "About"}))
    unread = [note.place for note in dataset.notes if "It was not read" in note.reason]
    assert unread == [f"folder/{other}"]


@pytest.mark.parametrize(
    ("files", "option", "value"),
    [
        ({"a.csv": "smiles\nCCO\n", "b.csv": "smiles\nCCN\n"}, "sheet", "b"),
        ({"a.csv": "site,state,from,to\n1,a,1,2\n1,a,2,3\n2,a,1,2\n"}, "graph", "site"),
        ({"a.csv": "p,q\nCO,on\nCN,off\n"}, "smiles", "p"),
        ({"a.csv": "ann,bob\n"}, "header_row", 0),
        ({"a.csv": "from,to\n1,2\n", "nodes.csv": 'node,x\n1,"1,500"\n'}, "decimal", ","),
    ],
)
def test_a_message_names_the_option_that_helps(write, files, option, value):
    path = write("folder", files)
    with pytest.raises(InputError, match=f"--read {option}="):
        load(path)
    assert len(load(path, options=ImportOptions(**{option: value})))
