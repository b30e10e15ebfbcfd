"""Which edges lie on a cycle, whatever their direction. The others are bridges."""

import numpy as np

from graphbag.analytics.adjacency import Adjacency
from graphbag.analytics.compiled import routine


@routine
def ring_edges(arcs: Adjacency, edges: int) -> np.ndarray:
    """Tarjan's bridge search, without recursion."""
    vertices = len(arcs.offsets) - 1
    reached = np.zeros(vertices, np.int64)  # when the search first came to each vertex
    earliest = np.zeros(vertices, np.int64)  # the earliest that its subtree has an edge back to
    parent, way_in = np.full(vertices, -1), np.full(vertices, -1)
    cursor = arcs.offsets[:-1].copy()
    on_ring = np.ones(edges, np.bool_)
    clock = 0
    for root in range(vertices):
        vertex = -1 if reached[root] else root
        while vertex >= 0:
            if not reached[vertex]:
                clock += 1
                reached[vertex] = earliest[vertex] = clock
            arc = cursor[vertex]
            if arc < arcs.offsets[vertex + 1]:
                cursor[vertex] += 1
                far = int(arcs.targets[arc])
                if not reached[far]:
                    parent[far], way_in[far] = vertex, arcs.edges[arc]
                    vertex = far
                elif arcs.edges[arc] != way_in[vertex]:
                    earliest[vertex] = min(earliest[vertex], reached[far])
            else:
                if parent[vertex] >= 0:
                    earliest[parent[vertex]] = min(earliest[parent[vertex]], earliest[vertex])
                    on_ring[way_in[vertex]] = earliest[vertex] < reached[vertex]
                vertex = parent[vertex]
    return on_ring
