import pytest
from rdkit import Chem

from pxgl_core.data import limits
from pxgl_core.data.duplicates import row_report
from pxgl_core.data.loading import load
from pxgl_core.errors import InputError

CLEAN = "name,smiles,active\nethanol,CCO,no\ncafé,c1cc[nH]c1,yes\nacetate,CC(=O)[O-],no\n"
SMILES = ("CCO", "c1cc[nH]c1", "CC(=O)[O-]")


def sdf(title, smiles, **properties):
    mol = Chem.AddHs(Chem.MolFromSmiles(smiles))
    block = title + Chem.MolToMolBlock(mol)
    return block + "".join(f"> <{key}>\n{x}\n\n" for key, x in properties.items()) + "$$$$\n"


def test_atoms_are_labelled_as_chemists_write_them(write, contents):
    assert contents(load(write("a.csv", CLEAN))) == [
        ("no", ["CH3", "CH2", "OH"], [(0, 1), (1, 2)]),
        ("yes", ["cH", "cH", "cH", "nH", "cH"], [(0, 1), (0, 4), (1, 2), (2, 3), (3, 4)]),
        ("no", ["CH3", "C", "O", "O-"], [(0, 1), (1, 2), (1, 3)]),
    ]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", " | "),
        CLEAN.replace(",", "  "),
        CLEAN.replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace("\n", "\r").encode("utf-8-sig"),
        CLEAN.replace("\n", "\n\n,,\n"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("CCO", '"CCO" '),
        CLEAN.replace("name,smiles", "Compound Name,Canonical SMILES"),
        CLEAN.replace("name,smiles", "Stoff,Struktur"),
        CLEAN.replace("[O-],no", "[O-],No"),
        CLEAN.replace("acetate", "name,smiles,active\nacetate"),
        CLEAN.partition("\n")[2],
        "Screen of March\nName,J. Smith\n\n" + CLEAN + "Total,,3\n",
        "sep=,\n# exported today\n" + CLEAN,
        "".join(f"{n or ''},{line}\n" for n, line in enumerate(CLEAN.splitlines())),
    ],
    ids=range(17),
)
def test_a_table_reads_the_same_however_it_was_saved(write, content):
    dataset = load(write("a.csv", content))
    assert dataset.smiles == SMILES
    assert dataset.graph_names == ("ethanol", "café", "acetate")
    assert dataset.class_sizes == {"no": 2, "yes": 1}


def test_a_header_may_itself_be_valid_smiles(write, reported):
    dataset = load(write("a.csv", "BBBP,smiles\n1,CCO\n0,CCN\n"))
    assert reported(dataset, "skipped") == []
    assert reported(dataset, "info") == ["a.csv: The classes come from 'BBBP'."]


def test_source_and_target_beside_smiles_are_not_edges(write):
    dataset = load(write("a.csv", "source,target,smiles,hit\nlab,EGFR,CCO,1\nlab,EGFR,CN,0\n"))
    assert (dataset.smiles, dataset.targets.tolist()) == (("CCO", "CN"), [1, 0])


def test_a_smiles_file_has_names_with_spaces_and_commas(write):
    dataset = load(write("a.smi", "CCO ethyl alcohol\nClCCCl 1,2-dichloroethane\nCC 1,1-x\n"))
    assert dataset.graph_names == ("ethyl alcohol", "1,2-dichloroethane", "1,1-x")
    assert dataset.class_names == ()


def test_a_workbook_is_searched_for_its_molecules(workbook):
    rows = [["Results"], [], ["ID", "SMILES", "Tox"], [101, "CCO", 1.0], [102, "CCN", 0]]
    dataset = load(workbook(about=[["Made in March"]], data=rows))
    assert dataset.graph_names == ("101", "102")
    assert dataset.class_sizes == {"0": 1, "1": 1}


def test_unusable_rows_are_skipped_and_listed(write, reported):
    rows = ["CCO,0", ",1", "C1CC,1", "CC O,1", "C(C)(C)(C)(C)C,1", "CCC,a,b", "[H][H],1", "CN,1"]
    dataset = load(write("a.csv", "\n".join(["smiles,y", *rows])))
    assert dataset.smiles == ("CCO", "CN")
    assert dataset.graph_names == ("Line 2", "Line 9")
    assert dataset.targets.tolist() == [0, 1]
    causes = ["no SMILES", "not valid SMILES", "a space", "valence", "more than", "hydrogen"]
    notes = zip(sorted(reported(dataset, "skipped")), causes, strict=True)
    for line, (note, cause) in enumerate(notes, 3):
        assert note.startswith(f"a.csv, line {line}:") and cause in note


@pytest.mark.parametrize(
    ("salt", "kept"),
    [
        ("[Na+].CC(=O)[O-]", "CC(=O)[O-]"),
        ("OS(=O)(=O)O.CN", "CN"),
        ("CCCC.Oc1ccccc1", "Oc1ccccc1"),
        ("CCN.CCO", "CCO"),
        ("CCO.CCN", "CCO"),
        ("[Na+].[O-][Cl]", "[O-]Cl"),
    ],
)
def test_a_salt_keeps_its_largest_organic_fragment(reported, salt, kept):
    dataset = load([salt])
    assert dataset.smiles == (kept,)
    assert "was dropped" in reported(dataset, "changed")[0]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_sdf_gives_the_graphs_of_the_same_smiles(write, contents, reported, ending):
    records = [sdf(*row.split(",")[:2], active=row.split(",")[2]) for row in CLEAN.split()[1:]]
    text = "\n".join([records[0], "broken\nM  END\n$$$$\n", *records[1:]])
    dataset = load(write("a.sdf", text.replace("\n", ending)))
    assert contents(dataset) == contents(load(write("a.csv", CLEAN)))
    assert dataset.graph_names == ("ethanol", "café", "acetate")
    assert reported(dataset, "skipped")[0].startswith("a.sdf, record 2:")


def test_a_bond_left_open_is_not_read_as_no_bond(reported):
    assert "search query" in reported(load(["C~C", "C*"]), "skipped")[0]


def test_molfiles_joined_without_separators_are_refused(write):
    text = (sdf("a", "CCO", y=0) + sdf("b", "CCN", y=1)).replace("$$$$\n", "")
    with pytest.raises(InputError, match="record 1 holds several molecules"):
        load(write("a.sdf", text))


def test_one_of_several_smiles_columns_is_named(write, reported):
    dataset = load(write("a.csv", "core_smiles,full_smiles\nC1CC1,OC1CC1\n"))
    assert "a.csv: The structures come from 'core_smiles'." in reported(dataset, "info")


def test_too_many_atoms_are_refused_before_any_is_parsed(monkeypatch):
    monkeypatch.setattr(limits, "NODES", 1000)
    steps = []
    with pytest.raises(InputError, match="limit of 1,000 atoms"):
        load(["CCO"] * 600, progress=lambda *step: steps.append(step))
    assert steps == []


def test_a_folder_of_molfiles_takes_its_labels_from_a_table(write):
    files = {"a.mol": sdf("", "CCO"), "b.mol": sdf("", "CCN"), "labels.csv": "name,y\nb,1\na,0\n"}
    dataset = load(write("mols", files))
    assert (dataset.graph_names, dataset.targets.tolist()) == (("a", "b"), [0, 1])


def test_a_table_without_one_molecule_says_why(write):
    with pytest.raises(InputError, match=r"no usable molecule. a.csv, line 2: 'ethanol'"):
        load(write("a.csv", "smiles,y\nethanol,1\n"))


def test_bbbp_has_its_known_flaws(shared):
    dataset = load(shared / "molecules" / "BBBP.csv")
    kinds = row_report(dataset)["kind"].value_counts()
    assert (len(dataset), kinds["skipped"], kinds["changed"]) == (2039, 11, 105)
    # Stereoisomers and salts of one compound are one graph, so there are more than by SMILES.
    assert kinds["duplicate"] >= 60 and kinds["conflict"] >= 10


@pytest.mark.parametrize(
    ("name", "choices", "rows"),
    [
        ("AMES_All_Data.csv", {}, 6512),
        ("tox21.csv", {"target": "nr-ar"}, 7831),
        ("solubility.train.sdf", {"target": "SOL_classification"}, 1025),
        ("solubility.train.sdf", {"threshold": -3}, 1025),
        ("delaney-processed.csv", {"unlabelled": True}, 1128),
    ],
)
def test_every_row_of_a_public_file_is_read_or_listed(shared, reported, name, choices, rows):
    dataset = load(shared / "molecules" / name, **choices)
    assert len(dataset) + len(reported(dataset, "skipped")) == rows
    assert len(dataset) > 0.9 * rows
