"""A dataset's graphs as RDKit molecules, with their scaffolds and fingerprints."""

import re
from functools import cache

import numpy as np
from rdkit import Chem, rdBase
from rdkit.Chem import rdFingerprintGenerator
from scipy.sparse import csr_matrix

from pxgl_core.data.dataset import Dataset, offsets
from pxgl_core.errors import InputError

ATOM = re.compile(r"(?P<element>[A-Za-z][a-z]?|\*)(?P<hydrogens>H[0-9]*)?(?P<charge>[+-][0-9]*)?")
BONDS = {"single": 1.0, "double": 2.0, "triple": 3.0, "aromatic": 1.5}
# TU sets also name bonds by their order, and some join every pair of atoms.
BOND_ORDERS = {**BONDS, "1": 1.0, "2": 2.0, "3": 3.0, "no chemical bond": 0.0}
BOND_TYPES = {order: Chem.BondType.names[name.upper()] for name, order in BONDS.items()}
MORGAN_RADIUS = 2
MORGAN_BITS = 2048

# An edited molecule may break valence rules, so it gets only the steps that describe it.
PERCEPTION = (
    Chem.SANITIZE_SYMMRINGS
    | Chem.SANITIZE_SETAROMATICITY
    | Chem.SANITIZE_SETCONJUGATION
    | Chem.SANITIZE_SETHYBRIDIZATION
)


def is_molecular(dataset: Dataset) -> bool:
    """Whether the nodes are atoms and the edges are bonds."""
    atoms, bonds = dataset.node_label_names, dataset.edge_label_names
    return bool(dataset.smiles) or (
        bool(atoms and bonds)
        and all(name.lower() in BOND_ORDERS for name in bonds)
        and all(_atom(name) is not None for name in atoms)
    )


def to_mol(dataset: Dataset, graph: int) -> Chem.Mol:
    """One molecule with its atoms in node order, ready for SMARTS matching and drawing."""
    if not is_molecular(dataset):
        raise InputError(
            f"{dataset.name} does not name atoms and bonds. Load SMILES or an SDF file for this."
        )
    with rdBase.BlockLogs():
        mol = Chem.MolFromSmiles(dataset.smiles[graph]) if dataset.smiles else None
        return _from_labels(dataset.subset([graph])) if mol is None else mol


def scaffold_groups(dataset: Dataset) -> np.ndarray:
    """A group per molecule, by Bemis-Murcko scaffold. One without rings is its own scaffold."""
    groups: dict[str, int] = {}
    scaffolds = (_scaffold(to_mol(dataset, graph)) for graph in range(len(dataset)))
    return np.array([groups.setdefault(scaffold, len(groups)) for scaffold in scaffolds], np.int64)


def morgan_fingerprints(dataset: Dataset) -> csr_matrix:
    """Ones and zeros `[graphs, MORGAN_BITS]`."""
    generator = rdFingerprintGenerator.GetMorganGenerator(radius=MORGAN_RADIUS, fpSize=MORGAN_BITS)
    mols = (to_mol(dataset, graph) for graph in range(len(dataset)))
    rows = [list(generator.GetFingerprint(mol).GetOnBits()) for mol in mols]
    bits = [bit for row in rows for bit in row]
    return csr_matrix(
        (np.ones(len(bits), np.float32), bits, offsets([len(row) for row in rows])),
        shape=(len(dataset), MORGAN_BITS),
    )


def _scaffold(mol: Chem.Mol) -> str:
    core = Chem.MurckoDecompose(mol) if mol.GetRingInfo().NumRings() else mol
    core.UpdatePropertyCache(strict=False)
    return Chem.MolToSmiles(core, isomericSmiles=False)


@cache
def _atom(label: str) -> Chem.Atom | None:
    """The atom that a label names. Hydrogens are still added where its valence is not full."""
    with rdBase.BlockLogs():
        atom = Chem.AtomFromSmiles(f"[{label}]") if ATOM.fullmatch(label) else None
    if atom is not None:
        atom.SetNoImplicit(False)
    return atom


def _from_labels(graph: Dataset) -> Chem.Mol:
    mol = Chem.RWMol()
    for label in graph.node_labels:
        mol.AddAtom(_atom(graph.node_label_names[label]))
    edges, labels = graph.edge_list()
    for (first, second), label in zip(edges.tolist(), labels, strict=True):
        if order := BOND_ORDERS[graph.edge_label_names[label].lower()]:
            mol.AddBond(first, second, BOND_TYPES[order])
    _restore_charges(mol)
    mol.UpdatePropertyCache(strict=False)
    Chem.SanitizeMol(mol, PERCEPTION, catchErrors=True)
    return mol.GetMol()


def _restore_charges(mol: Chem.RWMol) -> None:
    """Sets that give only elements write a nitro group as N(=O)O. Make it [N+](=O)[O-]."""
    Chem.SanitizeMol(mol, Chem.SANITIZE_CLEANUP, catchErrors=True)
    mol.UpdatePropertyCache(strict=False)
    for (nitrogen,) in mol.GetSubstructMatches(Chem.MolFromSmarts("[N+0v4]")):
        mol.GetAtomWithIdx(nitrogen).SetFormalCharge(1)
    for oxygen, _ in mol.GetSubstructMatches(Chem.MolFromSmarts("[OD1+0]-[N+]")):
        atom = mol.GetAtomWithIdx(oxygen)
        if not atom.GetNumExplicitHs():
            atom.SetFormalCharge(-1)
