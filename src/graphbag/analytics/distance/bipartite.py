"""The bipartite approximation: assign vertices by how well they and their own edges agree.

Riesen, Neuhaus and Bunke, "Bipartite Graph Matching for Computing the Edit Distance of Graphs",
2007.
"""

import numpy as np

from graphbag.analytics.compiled import count_bits, step
from graphbag.analytics.distance.assignment import UNIT
from graphbag.analytics.distance.pair import (
    Pair,
    Workspace,
    arcs_of,
    assign,
    edge_excess,
    path_excess,
    quantised,
    steps_per_cost,
)
from graphbag.analytics.distance.prepared import Prepared


@step
def bipartite(graphs: Prepared, pair: Pair, work: Workspace) -> float:
    """Set the mapping, and return the excess of its edit path."""
    steps, costs = steps_per_cost(graphs), work.assignment.costs
    for i in range(pair.rows):
        u, start = pair.u + i, i * pair.columns
        if len(graphs.edges.periods):
            for j in range(pair.columns):
                excess = work.excess[start + j] + _closest_arcs(graphs, u, pair.v + j) / 2
                costs[start + j] = quantised(excess, steps)
        else:
            _price_by_labels(graphs, pair, work, i, steps)
    assign(pair, work, work.mapping)
    return path_excess(graphs, pair, work, work.mapping)


@step
def _price_by_labels(
    graphs: Prepared, pair: Pair, work: Workspace, i: np.uint64, steps: float
) -> None:
    """Pair off the arcs of two vertices; their signatures say how many then differ in label."""
    remove = graphs.edges.remove
    u = pair.u + i
    start = i * pair.columns
    relabel = min(graphs.edges.relabel, 2 * remove)
    forward = graphs.degrees[0, u]
    backward = graphs.degrees[1, u]
    signature = graphs.signatures[u]
    near = graphs.near[u]
    for j in range(pair.columns):
        v = pair.v + j
        paired = min(forward, graphs.degrees[0, v]) + min(backward, graphs.degrees[1, v])
        differing = max(0.0, paired - count_bits(signature & graphs.signatures[v]))
        cost = quantised(work.excess[start + j] + relabel * differing / 2 - remove * paired, steps)
        work.assignment.costs[start + j] = cost - UNIT * ((near == graphs.near[v]) & (cost < 0))


@step
def _closest_arcs(graphs: Prepared, u: np.uint64, v: np.uint64) -> float:
    """Let each arc of the vertex with fewer take the other's arc that suits it best."""
    arcs, total = graphs.arcs, 0.0
    if len(arcs_of(arcs, u)) > len(arcs_of(arcs, v)):
        u, v = v, u
    for arc in arcs_of(arcs, u):
        best = 0.0
        for other in arcs_of(arcs, v):
            if arcs.kinds[arc] == arcs.kinds[other]:
                best = min(best, edge_excess(graphs, arcs.edges[arc], arcs.edges[other]))
        total += best
    return total
