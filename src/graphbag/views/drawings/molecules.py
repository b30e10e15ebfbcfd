"""A molecule with lit atoms, drawn by RDKit."""

import re
from typing import Any

from graphbag.core.graphs import GraphSet
from graphbag.views.drawings.colours import Colours

# RDKit repeats these names and defaults on every stroke, which is most of a report's size.
_SVG_BULK = re.compile(
    r" class='[^']*'|;?(fill-rule:evenodd|stroke-linecap:butt|stroke-linejoin:miter"
    r"|stroke-opacity:1)(?=[;'])"
)


def draw(
    graph: GraphSet, source: str | None, colours: Colours, size: tuple[int, int], format: str
) -> bytes:
    from rdkit import rdBase
    from rdkit.Chem.Draw import rdMolDraw2D

    width, height = size
    if format == "svg":
        canvas = rdMolDraw2D.MolDraw2DSVG(width, height)
    else:
        canvas = rdMolDraw2D.MolDraw2DCairo(2 * width, 2 * height)
    style = canvas.drawOptions()
    style.prepareMolsBeforeDrawing, style.highlightRadius = False, 0.45
    if colours:
        style.useBWAtomPalette()
    with rdBase.BlockLogs():
        canvas.DrawMolecule(_laid_out(graph, source), list(colours), [], dict(colours))
    canvas.FinishDrawing()
    drawn = canvas.GetDrawingText()
    return _SVG_BULK.sub("", drawn).encode() if format == "svg" else drawn


def _laid_out(graph: GraphSet, source: str | None) -> Any:
    """Return a molecule whose atoms are the graph's vertices, in their order."""
    from rdkit import Chem
    from rdkit.Chem import rdDepictor

    from graphbag.core.molecules import to_molecule

    options = Chem.RemoveHsParameters()
    options.removeIsotopes = options.removeDefiningBondStereo = options.removeMapped = True
    molecule = Chem.RemoveHs(to_molecule(graph, source), options, sanitize=False)
    if molecule.GetNumAtoms() != len(graph.vertices):
        molecule = to_molecule(graph)
    if not source:  # a fragment's open valences are not hydrogens
        for atom in molecule.GetAtoms():
            atom.SetNoImplicit(True)
    molecule.UpdatePropertyCache(False)
    if source:
        Chem.KekulizeIfPossible(molecule, True)
    Chem.FastFindRings(molecule)
    rdDepictor.Compute2DCoords(molecule)
    return molecule
