from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rdkit import Chem
from rdkit.Chem import rdFingerprintGenerator
from rdkit.Chem.Draw import rdMolDraw2D

from pxgl_core.data.build import with_edges
from pxgl_core.data.convert import to_networkx
from pxgl_core.data.duplicates import duplicate_groups
from pxgl_core.data.loading import load
from pxgl_core.data.molecules import is_molecular, morgan_fingerprints, scaffold_groups, to_mol
from pxgl_core.data.smiles import ordered_smiles
from pxgl_core.errors import InputError

DRUGS = [
    "CC(=O)Oc1ccccc1C(=O)O",
    "Cn1cnc2c1c(=O)n(C)c(=O)n2C",
    "O=[N+]([O-])c1ccc(-c2cc[nH]c2)cc1C#N",
    "CN1CCC23c4c5ccc(O)c4OC2C(O)C=CC3C1C5",
    "C12C3C4C1C5C2C3C45",
    "N->[Pt](<-N)(Cl)Cl",
]
NITRO = Chem.MolFromSmarts("[N+](=O)[O-]")


def layout(mol):
    atoms = [(a.GetSymbol(), a.GetTotalNumHs(), a.GetFormalCharge()) for a in mol.GetAtoms()]
    return atoms, Chem.GetAdjacencyMatrix(mol, useBO=True).tolist()


def drawing(mol):
    drawer = rdMolDraw2D.MolDraw2DSVG(200, 200)
    rdMolDraw2D.PrepareAndDrawMolecule(drawer, mol)
    drawer.FinishDrawing()
    return drawer.GetDrawingText()


@given(st.sampled_from(DRUGS), st.data())
def test_ordered_smiles_keeps_any_atom_order(smiles, data):
    mol = Chem.MolFromSmiles(smiles)
    mol = Chem.RenumberAtoms(mol, data.draw(st.permutations(range(mol.GetNumAtoms()))))
    assert layout(Chem.MolFromSmiles(ordered_smiles(mol))) == layout(mol)


def test_nodes_of_an_sdf_keep_the_order_of_the_file(write):
    mol = Chem.RenumberAtoms(Chem.MolFromSmiles("NCC(=O)O"), [3, 0, 4, 1, 2])
    dataset = load(write("a.sdf", Chem.MolToMolBlock(mol)))
    labels = [dataset.node_label_names[label] for label in dataset.node_labels]
    assert labels == ["O", "NH2", "OH", "CH2", "C"]
    assert layout(to_mol(dataset, 0)) == layout(mol)


def test_one_molecule_is_one_graph_however_it_is_written():
    spellings = ["Oc1ccccc1", "C1=CC=CC=C1O", "[H]Oc1ccccc1", "[2H]O[13c]1cccc[cH:4]1"]
    dataset = load(spellings)
    assert duplicate_groups(dataset).tolist() == [0] * 4
    assert [to_mol(dataset, graph).GetNumAtoms() for graph in range(4)] == [7] * 4


def test_bonds_are_labelled_by_type():
    graph = to_networkx(load(["N#CC=Cc1ccco1"]), 0)
    labels = [graph.edges[node, node + 1]["label"] for node in range(5)]
    assert labels == ["triple", "single", "double", "single", "aromatic"]


def test_labels_alone_give_the_molecule_back():
    dataset = replace(load(DRUGS[:-1]), smiles=())
    for graph, smiles in enumerate(DRUGS[:-1]):
        assert layout(to_mol(dataset, graph)) == layout(Chem.MolFromSmiles(smiles))


def test_an_impossible_edit_can_still_be_matched_and_drawn():
    dataset = load([DRUGS[2]])
    edges, labels = dataset.edge_list()
    kept = np.arange(len(edges)) != 4
    edited = with_edges(dataset, np.vstack([edges[kept], [[4, 14]]]), np.append(labels[kept], 2))
    mol = to_mol(edited, 0)
    assert mol.GetSubstructMatch(NITRO) == (1, 0, 2)
    assert "<svg" in drawing(mol)
    assert morgan_fingerprints(edited).nnz > 10
    assert scaffold_groups(edited).tolist() == [0]


def test_scaffolds_group_ring_systems():
    dataset = load(["Cc1ccccc1", "C1CCCCC1", "Oc1ccccc1N", "CCO", "CCN", "OCC"])
    assert scaffold_groups(dataset).tolist() == [0, 1, 0, 2, 3, 2]


def test_fingerprints_are_those_of_rdkit():
    generator = rdFingerprintGenerator.GetMorganGenerator(radius=2, fpSize=2048)
    expected = [generator.GetFingerprintAsNumPy(Chem.MolFromSmiles(text)) for text in DRUGS]
    assert np.array_equal(morgan_fingerprints(load(DRUGS)).toarray(), expected)


def test_other_graphs_are_not_molecules():
    dataset = load("planted-cycle")
    assert not is_molecular(dataset)
    with pytest.raises(InputError, match="does not name atoms"):
        to_mol(dataset, 0)


def test_every_mutag_compound_has_its_nitro_group(shared):
    dataset = load("MUTAG")
    mols = [to_mol(dataset, graph) for graph in range(len(dataset))]
    assert all(mol.HasSubstructMatch(NITRO) for mol in mols)
    assert Chem.MolToSmiles(mols[0]) == Chem.CanonSmiles("O=[N+]([O-])c1ccc2c(ccc3ccccc32)c1")
    assert "<svg" in drawing(mols[1])
    assert 10 < len(set(scaffold_groups(dataset))) < 100


def test_tu_sets_are_molecular_where_they_name_atoms_and_bonds(shared):
    names = ["Mutagenicity", "Tox21_AHR", "BZR_MD", "NCI1", "PROTEINS"]
    assert [is_molecular(load(name)) for name in names] == [True, True, True, False, False]
    first = to_mol(load("Mutagenicity"), 0)
    assert first.GetNumAtoms() == 16
    assert first.HasSubstructMatch(Chem.MolFromSmarts("c1ccccc1"))
