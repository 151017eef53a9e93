"""From SMILES and molfiles to graphs, labelled the same whichever they came from."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from rdkit import Chem, rdBase

from pxgl_core.data import limits
from pxgl_core.data.build import Labels, build_dataset
from pxgl_core.data.dataset import Note
from pxgl_core.data.labels import encode
from pxgl_core.data.molecules import ATOM, BONDS
from pxgl_core.data.numbers import is_missing
from pxgl_core.data.smiles import ordered_smiles
from pxgl_core.data.source import Reading
from pxgl_core.errors import InputError
from pxgl_core.progress import Progress

EXTENSION = re.compile(r"\s+\|.*\|$")  # CXSMILES adds nothing that a graph keeps


class UnusableError(Exception):
    """Why one record is no molecule."""


@dataclass(frozen=True)
class Molecule:
    mol: Chem.Mol
    smiles: str  # its atoms are in the order of `mol`
    change: str = ""


def parse_smiles(text: str) -> Molecule:
    text = EXTENSION.sub("", text)
    if is_missing(text):
        raise UnusableError("It has no SMILES.")
    if len(text.split()) > 1:
        raise UnusableError(f"The SMILES '{text[:80]}' has a space inside.")
    # Sanitising apart skips stereochemistry, which is slow, and gives a reason for a failure.
    mol = Chem.MolFromSmiles(text, sanitize=False) if text.isascii() else None
    if mol is None:
        raise UnusableError(f"'{text[:80]}' is not valid SMILES.")
    return _standardised(mol, text)


def parse_molfile(text: str) -> Molecule:
    try:
        mol = Chem.MolFromMolBlock(text, sanitize=False, removeHs=False)
    except (RuntimeError, ValueError):
        mol = None
    if mol is None:
        raise UnusableError("Its block of atoms and bonds is not a valid molfile.")
    return _standardised(mol, None)


def read_molecules(
    name: str,
    texts: Sequence[str],
    parse: Callable[[str], Molecule],
    names: Sequence[str],
    place_of: Callable[[int], str],
    notes: Sequence[Note],
    progress: Progress,
) -> Reading:
    """One graph per usable text. The others are skipped and listed."""
    # Counting carbons in the text refuses a huge library without parsing it for minutes.
    carbons = sum(text.count("C") + text.count("c") for text in texts)
    limits.check_limit(name, carbons, limits.NODES, "atoms")
    notes = list(notes)
    kept, sizes, smiles, edges, orders = [], [], [], [], []
    atoms: list[str] = []
    with rdBase.BlockLogs():
        for record, text in enumerate(texts):
            if record % 500 == 0:
                progress("Reading molecules", record / len(texts))
                limits.check_limit(name, len(atoms), limits.NODES, "atoms")
            try:
                molecule = parse(text)
            except UnusableError as reason:
                notes.append(Note("skipped", place_of(record), str(reason)))
                continue
            if molecule.change:
                notes.append(Note("changed", place_of(record), molecule.change))
            mol = molecule.mol
            # One call for all bonds is several times faster than visiting each from Python.
            bonds = Chem.GetAdjacencyMatrix(mol, useBO=True)
            ends = np.array(bonds.nonzero())
            edges.append(ends + len(atoms))
            orders.append(bonds[ends[0], ends[1]])
            each_atom = map(mol.GetAtomWithIdx, range(len(bonds)))
            atoms += [
                atom.GetSmarts(allHsExplicit=True, isomericSmiles=False) for atom in each_atom
            ]
            kept.append(record)
            sizes.append(len(bonds))
            smiles.append(molecule.smiles)
    if not kept:
        first = next((f" {n.place}: {n.reason}" for n in notes if n.kind == "skipped"), "")
        raise InputError(f"{name} holds no usable molecule.{first} Check the structures.")
    order = np.concatenate(orders)
    codes = np.select([order == value for value in BONDS.values()], range(len(BONDS)), 0)
    dataset = build_dataset(
        name,
        sizes,
        np.hstack(edges).T,
        node_labels=encode(atoms, _atom_label),
        edge_labels=Labels(codes, tuple(BONDS)),
        graph_names=[names[record] for record in kept],
        smiles=smiles,
        notes=notes,
    )
    return dataset, kept


def _atom_label(bracketed: str) -> str:
    """Write [nH] as nH, without any isotope or map number."""
    match = ATOM.search(bracketed)
    return match[0] if match else "*"


def _standardised(mol: Chem.Mol, smiles: str | None) -> Molecule:
    """Check the chemistry, fold hydrogens into their atoms, and keep one fragment."""
    if mol.GetNumAtoms() > limits.ATOMS:
        raise UnusableError(f"It is over the limit of {limits.ATOMS:,} atoms.")
    if mol.HasQuery():
        raise UnusableError("It is a search query, with atoms or bonds left open.")
    if not mol.GetNumHeavyAtoms():
        raise UnusableError("It has no atoms other than hydrogen.")
    try:
        Chem.SanitizeMol(mol)
        if mol.GetNumHeavyAtoms() < mol.GetNumAtoms():
            mol, smiles = Chem.RemoveAllHs(mol), None
        if (smiles is None or "." in smiles) and len(Chem.GetMolFrags(mol)) > 1:
            return _largest_fragment(mol)
        return Molecule(mol, smiles or ordered_smiles(mol))
    except (RuntimeError, ValueError) as error:
        cause = " ".join(str(error).split())[:200]
        raise UnusableError(f"The structure is not valid chemistry ({cause}).") from error


def _largest_fragment(mol: Chem.Mol) -> Molecule:
    """Organic before inorganic, then by heavy atoms. SMILES breaks ties whatever the order."""
    *others, (_, _, smiles) = sorted(
        (
            any(atom.GetAtomicNum() == 6 for atom in part.GetAtoms()),
            part.GetNumHeavyAtoms(),
            Chem.MolToSmiles(part),
        )
        for part in Chem.GetMolFrags(mol, asMols=True)
    )
    dropped = ".".join(other[2] for other in others)
    change = f"Only the largest fragment was kept, and {dropped[:200]} was dropped."
    kept = parse_smiles(smiles)
    return Molecule(kept.mol, kept.smiles, change)
