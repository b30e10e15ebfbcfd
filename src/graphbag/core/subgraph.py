"""Subgraph: a small connected pattern, described by the text of its labels."""

import json
from dataclasses import dataclass
from typing import TYPE_CHECKING

from graphbag.core import display
from graphbag.core.codec import storable

if TYPE_CHECKING:
    import networkx as nx

_SMARTS_BONDS = {"single": "-", "double": "=", "triple": "#", "aromatic": ":"}


@storable("subgraph")
@dataclass(frozen=True)
class Subgraph:
    """Vertex i has the label `vertices[i]`. An edge is its source, target and label.

    Each edge joins the vertices before it, and brings at most one new vertex: the next in order.
    """

    vertices: tuple[str, ...]
    edges: tuple[tuple[int, int, str], ...] = ()
    directed: bool = False
    inner: int = 0  # in a neighbourhood, the first so many vertices have no edges but these

    @property
    def code(self) -> str:
        """The pattern as text, such as `(0:C)-[double]-(1:O)`. `!` marks an inner vertex."""
        names = [
            f"({i}:{_quoted(label)}{'!' * (i < self.inner)})"
            for i, label in enumerate(self.vertices)
        ]
        arrow = "->" if self.directed else "-"
        links = {x: f"-[{_quoted(x)}]{arrow}" if x else f"-{arrow}" for _, _, x in self.edges}
        steps = [f"{names[u]}{links[label]}{names[v]}" for u, v, label in self.edges]
        return " ".join(steps or names)

    def _repr_html_(self) -> str:
        return display.pages().subgraphs_html(self.code, [self], [""])

    def to_networkx(self) -> "nx.Graph":
        import networkx as nx

        graph = nx.MultiDiGraph() if self.directed else nx.MultiGraph()
        graph.add_nodes_from((i, {"label": label}) for i, label in enumerate(self.vertices))
        graph.add_edges_from((u, v, {"label": label}) for u, v, label in self.edges)
        simple = (nx.DiGraph if self.directed else nx.Graph)(graph)
        return simple if simple.number_of_edges() == len(self.edges) else graph

    def to_smarts(self) -> str:
        """Return the equivalent RDKit query. The labels must be elements and bonds."""
        from rdkit import Chem

        from graphbag.core.molecules import ELEMENTS

        query = Chem.RWMol()
        for vertex, symbol in enumerate(self.vertices):
            degree = f"D{sum(vertex in edge[:2] for edge in self.edges)}" * (vertex < self.inner)
            query.AddAtom(Chem.AtomFromSmarts(f"[#{ELEMENTS.index(symbol)}{degree}]"))
        for u, v, label in self.edges:
            query.ReplaceBond(query.AddBond(u, v) - 1, Chem.BondFromSmarts(_SMARTS_BONDS[label]))
        return Chem.MolToSmarts(query).replace("&", "")


def _quoted(label: str) -> str:
    return label if label.isalnum() or not label else json.dumps(label, ensure_ascii=False)
