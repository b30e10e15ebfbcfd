"""Each vertex's neighbours, for the algorithms that walk graphs."""

from typing import NamedTuple

import numpy as np

from graphbag.analytics.compiled import routine
from graphbag.core.graphs import GraphSet


class Adjacency(NamedTuple):
    """An edge is an arc at each end, and a self-loop a single arc."""

    offsets: np.ndarray  # the arcs of vertex v, counted over the whole set: offsets[v]:offsets[v+1]
    targets: np.ndarray
    edges: np.ndarray
    kinds: np.ndarray  # twice the edge's label, plus one if the arc runs against its direction


def adjacency(graphs: GraphSet, edge_codes: np.ndarray) -> Adjacency:
    """Build the arcs. `edge_codes` gives the code to use for each label of the vocabulary."""
    labels = edge_codes[graphs.edges.labels].astype(np.int32)
    return Adjacency(*_arcs(graphs.global_ends(), labels, len(graphs.vertices), graphs.directed))


@routine
def _arcs(ends: np.ndarray, labels: np.ndarray, vertices: int, directed: bool) -> tuple:
    offsets = np.zeros(vertices + 2, np.int64)
    for edge in range(len(ends)):
        offsets[ends[edge, 0] + 2] += 1
        offsets[ends[edge, 1] + 2] += ends[edge, 0] != ends[edge, 1]
    for vertex in range(2, len(offsets)):
        offsets[vertex] += offsets[vertex - 1]
    targets = np.empty(offsets[-1], np.uint32)
    edges = np.empty(offsets[-1], np.uint32)
    kinds = np.empty(offsets[-1], np.int32)
    for edge in range(len(ends)):
        for side in range(1 + (ends[edge, 0] != ends[edge, 1])):
            cursor = ends[edge, side] + 1
            arc = offsets[cursor]
            offsets[cursor] += 1
            targets[arc], edges[arc] = ends[edge, 1 - side], edge
            kinds[arc] = 2 * labels[edge] + side * directed
    return offsets[:-1], targets, edges, kinds
