"""How some graphs compare with a model's reference graphs. Nothing is computed twice."""

from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from graphbag.analytics.distance.costs import EditCosts
from graphbag.analytics.distance.edit_distance import edit_distances
from graphbag.analytics.subtrees import MAX_RADIUS, census
from graphbag.core.graphs import GraphSet

DENSE_FROM = 0.03  # a feature in more of the graphs than this is quicker to multiply densely


class Comparison:
    def __init__(
        self,
        graphs: GraphSet,
        references: GraphSet,
        costs: EditCosts,
        distance: str,
        n_jobs: int | None,
    ) -> None:
        self.graphs, self._references = graphs, references
        self._how = costs, distance, n_jobs
        self._distances = np.empty((len(graphs), len(references)))
        self._known = np.zeros(len(references), dtype=bool)

    def distances(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        missing = columns[~self._known[columns]]
        if len(missing) and self.graphs is self._references:
            self._distances = edit_distances(self.graphs, None, *self._how)
            self._known[:] = True
        elif len(missing):
            self._distances[:, missing] = edit_distances(
                self.graphs, self._references[missing], *self._how
            )
            self._known[missing] = True
        return self._distances[np.ix_(rows, columns)]

    def relative_distances(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """Return distances as shares of deleting one graph and inserting the other."""
        costs = self._how[0]
        ours, theirs = (
            costs.vertex * x.vertices.counts + costs.edge * x.edges.counts
            for x in (self.graphs, self._references)
        )
        return self.distances(rows, columns) / (ours[rows, None] + theirs[columns] + 1e-12)

    def similarities(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """Return the min-max kernel: the neighbourhoods that two graphs share, over all of them."""
        return self._similarities[np.ix_(rows, columns)]

    @cached_property
    def _similarities(self) -> np.ndarray:
        ours, theirs = (census(x, MAX_RADIUS) for x in (self.graphs, self._references))
        codes, keys = pd.factorize(np.concatenate([ours.keys, theirs.keys]))
        our_codes, their_codes = np.split(codes, [len(ours.keys)])
        left = _presence(our_codes, ours.offsets, len(keys))
        right = _presence(their_codes, theirs.offsets, len(keys))
        common = np.diff(right.indptr) > DENSE_FROM * right.shape[0]
        shared = left[:, common].toarray() @ right[:, common].toarray().T
        shared += (left[:, ~common] @ right[:, ~common].T).toarray()
        either = np.diff(ours.offsets)[:, None] + np.diff(theirs.offsets) - shared
        return (shared + 1) / (either + 1)  # one more in each makes two empty graphs alike


def _presence(codes: np.ndarray, offsets: np.ndarray, features: int) -> sparse.csc_array:
    entries = np.ones(len(codes), np.float32), codes, offsets
    return sparse.csr_array(entries, (len(offsets) - 1, features)).tocsc()
