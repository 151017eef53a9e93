import pytest

from pxgl_core.data.dataset import NO_CLASS
from pxgl_core.data.loading import load
from pxgl_core.data.options import ImportOptions
from pxgl_core.data.proposal import propose, target_values
from pxgl_core.errors import InputError

ASSAYS = """Screen of March
No;Compound;SMILES;IC50 (nM);Toxic;Lab
1;a;CCO;12,5;yes;X
2;b;CCN;>10000;no;X
3;c;CCC;n.d.;no;X
4;d;CCF;2.500,75;yes;X
"""


@pytest.fixture
def column(write):
    """A table with these cells as its only possible target."""
    return lambda *cells: write("a.tsv", "smiles\tv\n" + "".join(f"CCO\t{x}\n" for x in cells))


def test_several_possible_targets_are_listed_not_guessed(write):
    path = write("a.csv", ASSAYS)
    with pytest.raises(
        InputError, match=r"target: 'IC50 \(nM\)', 'Toxic'. Choose one with --target"
    ):
        load(path)
    assert load(path, target="toxic").class_sizes == {"no": 2, "yes": 2}
    assert load(path, threshold=1000).class_sizes == {"< 1000": 1, "≥ 1000": 2}
    assert load(path, unlabelled=True).targets.tolist() == [NO_CLASS] * 4


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"target": "tox"}, "no column 'tox'.*'Toxic'"),
        ({"target": "IC50 (nM)"}, "from 12.5 to 10000.*--threshold"),
        ({"target": "Toxic", "threshold": 1}, "'yes', 'no', not plain numbers"),
    ],
)
def test_a_wrong_choice_gets_its_remedy(write, choices, message):
    with pytest.raises(InputError, match=message):
        load(write("a.csv", ASSAYS), **choices)


def test_rows_without_a_class_are_skipped_unless_unlabelled(column, reported):
    path = column("1", "", "0", "NA", "1.0")
    dataset = load(path)
    assert dataset.class_sizes == {"0": 1, "1": 2}
    assert reported(dataset, "skipped") == [
        f"a.tsv, line {line}: It has no value of 'v'." for line in (3, 5)
    ]
    assert load(path, unlabelled=True).targets.tolist() == [1, NO_CLASS, 0, NO_CLASS, 1]


def test_a_dash_is_a_class_only_beside_a_plus(column, write):
    assert load(column("+", "-", "-", "")).class_sizes == {"+": 1, "-": 2}
    assert load(column("1", "-", "0", "—")).class_sizes == {"0": 1, "1": 1}
    edges = write("a.csv", "graph,source,target,y\n1,a,b,+\n2,a,b,-\n")
    assert load(edges).class_sizes == {"+": 1, "-": 1}


def test_bounds_and_units_in_their_own_columns_are_pointed_out(write, reported):
    rows = "CCO,'=',10,nM,A\nCCN,'>',100,uM,B\n"
    dataset = load(write("a.csv", "smiles,Relation,Value,Units,Lab\n" + rows), threshold=50)
    told = [note.partition(" was not")[0] for note in reported(dataset, "info")[:-1]]
    assert told == ["a.csv: 'Relation' ('=', '>')", "a.csv: 'Units' ('nM', 'uM')"]


def test_a_superscript_is_not_a_digit(column):
    assert target_values(column("10³", "5", "7"), "v").tolist() == [5, 7]


def test_classes_sort_by_value(column):
    assert load(column(*["10", "-1", "2"] * 2)).class_names == ("-1", "2", "10")


def test_one_class_or_a_class_of_one_loads(column):
    assert load(column("a", "a")).class_sizes == {"a": 2}
    assert load(column("a", "a", "b")).class_sizes == {"a": 2, "b": 1}


def test_a_bound_gets_a_class_only_where_it_settles_it(column):
    cells = {"100": 1, "99": 0, ">100": 1, "> 50": -1, "<100": 0, "≤100": -1, "<500": -1, "x": -1}
    dataset = load(column(*cells), threshold=100, unlabelled=True)
    assert dataset.targets.tolist() == list(cells.values())


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234", "0,5"], [1.234, 0.5]),
        (["1,234", "0.5"], [1234, 0.5]),
        (["1.234", "0,5"], [1234, 0.5]),
        (["1.234", "5"], [1.234, 5]),
        (["−3.2", "1e-3", "10 000", "(4)", "50%", "１２"], [-3.2, 0.001, 10000, -4, 50, 12]),
    ],
)
def test_a_column_decides_how_its_numbers_are_written(column, cells, values):
    assert target_values(column(*cells), "v").tolist() == values


def test_a_comma_that_nothing_explains_is_asked_about(column):
    path = column("1,234", "5")
    with pytest.raises(InputError, match="'1,234' could mark decimals or thousands"):
        load(path, threshold=10)
    assert target_values(path, "v", ImportOptions(decimal=",")).tolist() == [1.234, 5]


def test_a_proposal_shows_the_columns_and_leaves_the_choice(write):
    path = write("a.csv", ASSAYS)
    proposal = propose(path)
    assert (proposal.kind, proposal.rows, proposal.problem) == ("molecule table", 4, None)
    assert proposal.options == ImportOptions(header_row=2, smiles="SMILES", name="Compound")
    assert proposal.preview.iloc[1].tolist() == ["2", "b", "CCN", ">10000", "no", "X"]
    assert proposal.target_candidates == ("IC50 (nM)", "Toxic")
    assert proposal.numeric_targets == proposal.continuous_targets == ("IC50 (nM)",)
    assert target_values(path, "IC50 (nM)").tolist() == [12.5, 10000, 2500.75]
    assert load(path, options=proposal.options, target="Toxic").graph_names == tuple("abcd")


def test_a_proposal_can_be_corrected(write):
    path = write("a.csv", "g1,a,b\ng1,b,c\ng2,a,b\n")
    proposal = propose(path)
    assert proposal.columns == ("column 1", "column 2", "column 3")
    assert "no columns of edges" in proposal.problem
    chosen = ImportOptions(graph="column 1", source_node="column 2", target_node="column 3")
    assert propose(path, chosen).kind == "edge table"
    assert load(path, options=chosen).edge_counts.tolist() == [2, 1]


def test_several_sheets_of_molecules_are_a_choice(workbook):
    path = workbook(train=[["smiles"], ["CCO"], ["CCN"]], test=[["smiles"], ["CCC"]])
    assert propose(path).sheets == ("train", "test")
    with pytest.raises(InputError, match=r"several tables.*'train', 'test'"):
        load(path)
    assert load(path, options=ImportOptions(sheet="Test")).smiles == ("CCC",)


def test_hiv_asks_which_target(shared):
    proposal = propose(shared / "molecules" / "HIV.csv")
    assert (proposal.rows, proposal.target_candidates) == (41127, ("activity", "HIV_active"))
