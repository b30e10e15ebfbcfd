"""What learners hand back, in plain arrays."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from graphbag.core.codec import storable
from graphbag.core.subgraph import Subgraph


class Matches(NamedTuple):
    """One match for each graph and each pattern that it contains."""

    graphs: np.ndarray
    patterns: np.ndarray
    offsets: np.ndarray  # match i lies on vertices[offsets[i]:offsets[i + 1]],
    vertices: np.ndarray  # which are positions within its graph

    def vertices_of(self, match: int) -> np.ndarray:
        return self.vertices[self.offsets[match] : self.offsets[match + 1]]


@storable("finding")
@dataclass(frozen=True)
class Finding:
    """A subgraph worth listing. `support` counts the training graphs that contain it."""

    subgraph: Subgraph
    score: float
    support: int
    details: dict[str, Any] = field(default_factory=dict)


@storable("iteration")
@dataclass(frozen=True, eq=False)
class Iteration:
    """The state of puMGL after one round. Bags and graphs are counted within the training set."""

    weights: np.ndarray
    reliable_negative: np.ndarray
    pool: np.ndarray


@storable("assessment")
@dataclass(frozen=True, eq=False)
class Assessment:
    """A model's verdict on each bag."""

    scores: np.ndarray
    probabilities: np.ndarray
    positive: np.ndarray
    witnesses: np.ndarray  # the number of the bag's highest-scoring graph
