"""The graphs nearest to one, skipping those that a lower bound rules out."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from graphbag.analytics.distance.costs import EditCosts
from graphbag.analytics.distance.edit_distance import edit_distances
from graphbag.core import ragged
from graphbag.core.graphs import Elements, GraphSet


class Neighbours(NamedTuple):
    graphs: np.ndarray
    distances: np.ndarray
    compared: int


def nearest(
    graphs: GraphSet, query: int, count: int, costs: EditCosts, method: str, n_jobs: int | None
) -> Neighbours:
    """Return the `count` nearest other graphs. Among equals, the earlier comes first."""
    bounds = lower_bounds(graphs, query, costs)
    waiting = np.argsort(bounds, kind="stable")
    waiting = waiting[waiting != query]
    best = np.empty(0, np.int64)
    distances = np.empty(0)
    compared = 0
    batch = max(count, 32)
    while len(waiting):
        some, waiting = waiting[:batch], waiting[batch:]
        best = np.append(best, some)
        found = edit_distances(graphs[query], graphs[some], costs, method, n_jobs)
        distances = np.append(distances, found)
        order = np.lexsort((best, distances.round(9)))[:count]
        best = best[order]
        distances = distances[order]
        compared = compared + len(some)
        waiting = waiting[bounds[waiting] <= distances[-1] + 1e-9]
        batch = min(2 * batch, 20_000)
    return Neighbours(best, distances, compared)


def lower_bounds(graphs: GraphSet, query: int, costs: EditCosts) -> np.ndarray:
    """Price what must be added, removed or relabelled, whatever the structure."""
    vertices = _by_labels(graphs.vertices, query, costs.vertex, costs.vertex_substitution)
    return vertices + _by_labels(graphs.edges, query, costs.edge, costs.edge_substitution)


def _by_labels(part: Elements, query: int, remove: float, relabel: float) -> np.ndarray:
    counts, owner = part.counts, ragged.owners(part.offsets)
    common = np.zeros(len(counts))
    for label, wanted in Counter(part.labels[part.of(query)].tolist()).items():
        held = np.bincount(owner[part.labels == label], minlength=len(counts))
        common += np.minimum(held, wanted)
    differing = np.minimum(counts, counts[query]) - common
    return remove * np.abs(counts - counts[query]) + min(relabel, 2 * remove) * differing
