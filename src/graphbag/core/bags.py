"""Bags of graphs, and their labels."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from graphbag.core import ragged
from graphbag.core.graphs import GraphSet

POSITIVE, UNLABELED, NEGATIVE = "positive", "unlabeled", "negative"
BAG_LABELS = (UNLABELED, POSITIVE, NEGATIVE)  # a stored label is its position here


@dataclass(frozen=True, eq=False)
class BagSet:
    """A sequence of bags, each a `GraphSet`. A graph may be in several bags, and is held once."""

    graphs: GraphSet
    offsets: np.ndarray  # bag b holds the graphs members[offsets[b]:offsets[b + 1]]
    members: np.ndarray

    @staticmethod
    def of_one(graphs: GraphSet) -> "BagSet":
        return BagSet(graphs, np.arange(len(graphs) + 1), np.arange(len(graphs)))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def shape(self) -> tuple[int]:
        """Lets scikit-learn select many bags at once."""
        return (len(self),)

    @property
    def sizes(self) -> np.ndarray:
        return np.diff(self.offsets)

    def members_of(self, bag: int) -> np.ndarray:
        return self.members[self.offsets[bag] : self.offsets[bag + 1]]

    def __getitem__(self, key: Any) -> Any:
        """Return one bag's graphs, or else a `BagSet` that holds no graph but those it needs."""
        offsets, kept = ragged.take_rows(self.offsets, ragged.positions(key, len(self)))
        if isinstance(key, int | np.integer):
            return self.graphs[self.members[kept]]
        needed, members = np.unique(self.members[kept], return_inverse=True)
        graphs = self.graphs if len(needed) == len(self.graphs) else self.graphs[needed]
        return BagSet(graphs, offsets, members)

    def __iter__(self) -> Iterator[GraphSet]:
        return (self[bag] for bag in range(len(self)))

    def __repr__(self) -> str:
        return f"<BagSet: {len(self):,} bags of {len(self.graphs):,} graphs>"

    def graphs_in(self, chosen: np.ndarray) -> np.ndarray:
        """Mark the graphs that are in any of the marked bags."""
        marked = np.zeros(len(self.graphs), dtype=bool)
        marked[self.members[np.repeat(chosen, self.sizes)]] = True
        return marked

    def sum(self, per_graph: np.ndarray) -> np.ndarray:
        return np.add.reduceat(per_graph[self.members], self.offsets[:-1])

    def mean(self, per_graph: np.ndarray) -> np.ndarray:
        return self.sum(per_graph) / self.sizes

    def max(self, per_graph: np.ndarray) -> np.ndarray:
        return np.maximum.reduceat(per_graph[self.members], self.offsets[:-1])

    def argmax(self, per_graph: np.ndarray) -> np.ndarray:
        """Return the number of each bag's best graph."""
        return self.members[ragged.argmax_rows(per_graph[self.members], self.offsets)]

    def holding(self, contained: Any) -> np.ndarray:
        """From a graphs-by-patterns matrix, return which bags have a graph with each pattern."""
        return np.logical_or.reduceat(contained[self.members], self.offsets[:-1])
