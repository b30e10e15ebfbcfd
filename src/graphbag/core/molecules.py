"""RDKit molecules to graphs: elements on vertices, bond orders on edges, hydrogens implicit."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from rdkit import Chem, rdBase

from graphbag.core import ragged
from graphbag.core.building import elements
from graphbag.core.errors import InputError
from graphbag.core.graphs import GraphSet
from graphbag.core.schemes import ATOMS

MAX_ATOMS = 5_000
BONDS = ("single", "double", "triple", "aromatic")
ELEMENTS = ("*", *(Chem.GetPeriodicTable().GetElementSymbol(z) for z in range(1, 119)))

_BOND_OF_DOUBLED_ORDER = np.array([-1, -1, 0, 3, 1, -1, 2], dtype=np.int32)
_ORDERS = frozenset({1.0, 1.5, 2.0, 3.0})
_HYDROGEN, _CARBON = 1, 6
_NOT_PLAIN_CARBON = Chem.MolFromSmarts("[!#6,!+0]")
_AS_WRITTEN = Chem.SmilesParserParams()
_AS_WRITTEN.sanitize = _AS_WRITTEN.removeHs = False
_AS_WRITTEN.parseName = False  # or a stray space would cut a molecule short in silence
_FLAGS = Chem.SanitizeFlags
_PERCEIVE = (
    _FLAGS.SANITIZE_CLEANUP
    | _FLAGS.SANITIZE_SYMMRINGS
    | _FLAGS.SANITIZE_KEKULIZE
    | _FLAGS.SANITIZE_FINDRADICALS
    | _FLAGS.SANITIZE_SETAROMATICITY
    | _FLAGS.SANITIZE_ADJUSTHS
)


def parse_molecule(source: str) -> Any:
    """Parse a molfile or a SMILES as it is written, hydrogens and all; None if it is neither."""
    if "\n" in source:
        return Chem.MolFromMolBlock(source, sanitize=False, removeHs=False)
    return Chem.MolFromSmiles(source, _AS_WRITTEN) if source.isascii() else None


def perceived(parse: Callable[[], Any]) -> tuple[Any, bool]:
    """Return a molecule with its aromaticity, and whether RDKit's sanitiser would reject it.

    Rejected molecules are encoded like any other: they are often the active ones, so a different
    encoding would leak the class. `parse` makes a fresh copy, as a failed step spoils its input.
    """
    molecule = parse()
    if molecule is None:
        raise InputError("RDKit cannot read this molecule")
    if molecule.GetNumAtoms() > MAX_ATOMS:
        raise InputError(f"the molecule has more than {MAX_ATOMS:,} atoms")
    if not Chem.SanitizeMol(molecule, _PERCEIVE | _FLAGS.SANITIZE_PROPERTIES, True):
        return molecule, False
    molecule = parse()
    if Chem.SanitizeMol(molecule, _PERCEIVE, True):
        molecule = parse()  # no Kekulé form exists, so the aromatic bonds stay as written
        Chem.SanitizeMol(molecule, _FLAGS.SANITIZE_CLEANUP | _FLAGS.SANITIZE_SYMMRINGS, True)
    return molecule, bool(Chem.SanitizeMol(parse(), catchErrors=True))


class MoleculeSetBuilder:
    """Collects molecules. RDKit is asked in bulk, because each call to it is slow."""

    def __init__(self) -> None:
        self.unusual = 0
        self._sizes: list[int] = []
        self._atoms = 0
        self._exceptions: list[int] = []  # position, atomic number, charge; the rest are carbon
        self._cells: list[np.ndarray] = []  # of each adjacency matrix, those that hold a bond
        self._orders: list[np.ndarray] = []

    def add(self, parse: Callable[[], Any]) -> Any:
        molecule, unusual = perceived(parse)
        size = molecule.GetNumAtoms()
        matrix = Chem.GetAdjacencyMatrix(molecule, True)
        cells = matrix.ravel().nonzero()[0]
        expected = 2 * molecule.GetNumBonds()
        if len(cells) < expected:
            matrix = np.maximum(matrix, matrix.T)  # a dative bond is listed one way only
            cells = matrix.ravel().nonzero()[0]
        orders = matrix.take(cells)
        if len(cells) < expected or not _ORDERS.issuperset(orders.tolist()):
            raise InputError(f"a bond is not one of {', '.join(BONDS)}")
        for (place,) in molecule.GetSubstructMatches(_NOT_PLAIN_CARBON, False, False, False, size):
            atom = molecule.GetAtomWithIdx(place)
            self._exceptions += self._atoms + place, atom.GetAtomicNum(), atom.GetFormalCharge()
        self._sizes.append(size)
        self._atoms += size
        self._cells.append(cells)
        self._orders.append(orders)
        self.unusual += unusual
        return molecule

    def build(self, first_id: int = 0) -> GraphSet:
        """Return the graphs. An atom's id is its position in its molecule, from `first_id`."""
        sizes = np.array(self._sizes, dtype=np.int64)
        starts = ragged.offsets_of(sizes)
        number = np.full(self._atoms, _CARBON)
        charge = np.zeros(self._atoms)
        place, *values = np.array(self._exceptions, dtype=np.int64).reshape(-1, 3).T
        number[place], charge[place] = values

        owner = np.repeat(np.arange(len(sizes)), [len(cells) for cells in self._cells])
        cells = np.concatenate([np.empty(0, np.int64), *self._cells])
        source, target = np.divmod(cells, sizes[owner]) + starts[owner]
        to_heavy_atom = np.bincount(source, number[target] != _HYDROGEN, self._atoms) == 1
        kept = (number != _HYDROGEN) | ~to_heavy_atom
        bond = (source < target) & kept[source] & kept[target]
        orders = np.concatenate([np.empty(0), *self._orders])[bond]

        renumbered = ragged.offsets_of(kept)
        ends = renumbered[np.column_stack([source, target])[bond]]
        ends -= renumbered[starts[owner[bond]], None]
        ids = np.arange(self._atoms) - np.repeat(starts[:-1], sizes) + first_id
        bonds = _BOND_OF_DOUBLED_ORDER[(2 * orders).astype(np.int64)]
        return GraphSet(
            elements(np.diff(renumbered[starts]), number[kept], ELEMENTS, {"charge": charge[kept]}),
            elements(np.bincount(owner[bond], minlength=len(sizes)), bonds, BONDS),
            ends.astype(np.int32),
            ids[kept],
            scheme=ATOMS,
        )


def to_molecule(graph: GraphSet, source: str | None = None) -> Any:
    """Return one graph's molecule. Without its source, atoms are in the order of the vertices."""
    if source:
        return perceived(partial(parse_molecule, source))[0]
    molecule = Chem.RWMol()
    names = graph.vertices.attribute_names
    charges = (
        graph.vertices.attributes[:, names.index("charge")]
        if "charge" in names
        else np.zeros(len(graph.vertices))
    )
    for symbol, charge in zip(graph.vertices.texts(), np.nan_to_num(charges), strict=True):
        atom = Chem.Atom(ELEMENTS.index(symbol))
        atom.SetFormalCharge(int(charge))
        molecule.AddAtom(atom)
    for (u, v), label in zip(graph.ends.tolist(), graph.edges.texts(), strict=True):
        molecule.AddBond(u, v, Chem.BondType.names[label.upper()])
    molecule.UpdatePropertyCache(False)
    return molecule


def from_molecules(molecules: Sequence[Any]) -> GraphSet:
    """Convert RDKit molecules, which are left as they are. Vertex ids are atom indices."""
    builder = MoleculeSetBuilder()
    with rdBase.BlockLogs():
        for place, molecule in enumerate(molecules):
            try:
                builder.add(partial(Chem.Mol, molecule))
            except InputError as error:
                raise InputError(f"Molecule {place}: {error}.") from None
    return builder.build()
