"""Why a bag got its score."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from graphbag.core import display
from graphbag.core.graphs import GraphSet
from graphbag.core.subgraph import Subgraph


@dataclass(frozen=True)
class Reason:
    """A substructure of the witness, and what it adds to the witness's score."""

    subgraph: Subgraph
    contribution: float  # of all its copies together
    vertices: list[Any]  # the user's id under each vertex of the subgraph, for its first copy
    copies: int = 1
    smarts: str | None = None


@dataclass(frozen=True, eq=False)
class Explanation:
    """`intercept`, the contributions of `reasons` and `remainder` add up to `score`."""

    probability: float
    label: str
    bag_score: float
    witness: Any  # the bag's best graph: its position in the bag, or its id if it is stored
    score: float  # of the witness
    intercept: float
    reasons: list[Reason]  # from the one that raises the score most to the one that lowers it most
    graph: GraphSet = field(repr=False)
    vertex_scores: np.ndarray = field(repr=False)  # each vertex's share of all contributions
    out_of_fold: bool = False
    bag: str | None = None
    source: str | None = field(default=None, repr=False)

    @property
    def remainder(self) -> float:
        """What the unlisted substructures and the graph's size add."""
        return self.score - self.intercept - sum(reason.contribution for reason in self.reasons)

    def _repr_html_(self) -> str:
        return display.pages().explanation_html(self)

    def to_dict(self) -> dict[str, Any]:
        names = ("bag", "probability", "label", "bag_score", "out_of_fold", "witness", "score")
        contributions = [
            {"contribution": x.contribution, "copies": x.copies, "vertices": x.vertices}
            | {"code": x.subgraph.code}
            | ({"smarts": x.smarts} if x.smarts else {})
            for x in self.reasons
        ]
        parts = {name: getattr(self, name) for name in (*names, "intercept", "remainder")}
        return parts | {"contributions": contributions}
