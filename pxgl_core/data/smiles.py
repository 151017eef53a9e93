"""Recognising SMILES, and writing one that keeps a molecule's atom order."""

import re
from itertools import count
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rdkit.Chem import Mol

SHAPE = re.compile(r"(?=[A-Za-z\[*])(\[[^\]\s]+\]|Cl|Br|[BCNOPSFIbcnops0-9()=#$:/\\.%*-])+")
BOND_SIGNS = {"DOUBLE": "=", "TRIPLE": "#", "AROMATIC": ":"}


def is_smiles(text: str) -> bool:
    if len(text) > 2_000 or not text.isascii() or not SHAPE.fullmatch(text):
        return False
    from rdkit import Chem, rdBase

    with rdBase.BlockLogs():
        return Chem.MolFromSmiles(text) is not None


def ordered_smiles(mol: "Mol") -> str:
    """A SMILES that parses to these atoms in this order.

    Where no walk through the molecule gives that order, bonds become ring closures ("C1.O.C1"),
    and stereochemistry is left out.
    """
    from rdkit import Chem

    usual = Chem.MolToSmiles(mol, canonical=False)
    order = list(map(int, re.findall(r"\d+", mol.GetProp("_smilesAtomOutputOrder"))))
    if order == sorted(order):
        return usual
    parts: list[str] = []
    open_rings: dict[int, int] = {}
    for index, atom in enumerate(mol.GetAtoms()):
        link, closures, closed = "." if index else "", "", []
        for bond in atom.GetBonds():
            other = bond.GetOtherAtomIdx(index)
            sign = BOND_SIGNS.get(bond.GetBondType().name, "-")
            if bond.GetBondType() == Chem.BondType.DATIVE:
                sign = "->" if bond.GetBeginAtomIdx() == min(index, other) else "<-"
            if other == index - 1:
                link = sign
            elif other > index + 1:
                number = next(n for n in count(1) if n not in open_rings.values())
                open_rings[bond.GetIdx()] = number
                closures += sign + _ring_number(number)
            elif other < index:
                closed.append(bond.GetIdx())
                closures += _ring_number(open_rings[bond.GetIdx()])
        for ring in closed:  # only now, so that no atom closes and opens the same number
            del open_rings[ring]
        parts.append(link + atom.GetSmarts(isomericSmiles=False) + closures)
    return "".join(parts)


def _ring_number(number: int) -> str:
    return str(number) if number < 10 else f"%({number})"
