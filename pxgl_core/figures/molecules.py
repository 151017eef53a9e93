"""Molecules as chemists draw them."""

from collections.abc import Mapping

import numpy as np
from rdkit import Chem, rdBase
from rdkit.Chem import rdDepictor
from rdkit.Chem.Draw import rdMolDraw2D

from pxgl_core.data.dataset import Dataset
from pxgl_core.data.molecules import to_mol
from pxgl_core.figures.colours import blend, channels
from pxgl_core.figures.icons import svg_uri

# RDKit's own fluorine, sulfur and chlorine are too pale on white, and too dim once inverted.
DARKER_ATOMS = {9: (0.0, 0.5, 0.55), 16: (0.62, 0.42, 0.0), 17: (0.0, 0.5, 0.0)}


def atom_positions(one: Dataset) -> np.ndarray:
    """The 2D coordinates of a dataset's first molecule, with y downward as on a page."""
    return _depicted(one).GetConformer().GetPositions()[:, :2] * [1, -1]


def molecule_uri(
    one: Dataset, atoms: Mapping[int, str], bonds: Mapping[tuple[int, int], str]
) -> str:
    """A dataset's first molecule as an SVG, with some atoms and bonds highlighted."""
    mol = _depicted(one)
    found = ((mol.GetBondBetweenAtoms(*pair), colour) for pair, colour in bonds.items())
    bond_colours = {bond.GetIdx(): _tint(colour) for bond, colour in found if bond is not None}
    drawer = rdMolDraw2D.MolDraw2DSVG(-1, -1)  # as large as the molecule needs
    options = drawer.drawOptions()
    options.clearBackground = options.prepareMolsBeforeDrawing = False
    options.scalingFactor, options.bondLineWidth, options.highlightRadius = 28, 1.8, 0.42
    options.updateAtomPalette(DARKER_ATOMS)
    with rdBase.BlockLogs():
        drawer.DrawMolecule(
            mol,
            highlightAtoms=list(atoms),
            highlightAtomColors={atom: _tint(colour) for atom, colour in atoms.items()},
            highlightBonds=list(bond_colours),
            highlightBondColors=bond_colours,
        )
    drawer.FinishDrawing()
    return svg_uri(drawer.GetDrawingText())


def _depicted(one: Dataset) -> Chem.Mol:
    mol = to_mol(one, 0)
    with rdBase.BlockLogs():
        Chem.KekulizeIfPossible(mol)
        rdDepictor.Compute2DCoords(mol)
    return mol


def _tint(colour: str) -> tuple[float, ...]:
    """Pale enough for bonds and letters to show on it."""
    return channels(blend(colour, "#FFFFFF", 0.35))
