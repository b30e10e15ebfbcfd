"""Improving a mapping: integer projected fixed point steps, and then swaps.

Bougleux, Brun, Carletti, Foggia, Gaüzère and Vento, "Graph Edit Distance as a Quadratic Assignment
Problem", 2017. The excess of a fractional mapping x is N·x + xᵀQx / 2, and `linked` holds Qx.
"""

import numpy as np

from graphbag.analytics.compiled import step, u64
from graphbag.analytics.distance.pair import (
    UNMAPPED,
    Pair,
    Workspace,
    arcs_of,
    assign,
    edge_excess,
    kept_edges_excess,
    link,
    path_excess,
    quantised,
    steps_per_cost,
    total_over,
)
from graphbag.analytics.distance.prepared import Prepared

MAX_STEPS = 15
NEGLIGIBLE = 1e-6  # as a share of the cost of a vertex and an edge


@step
def refine_mapping(graphs: Prepared, pair: Pair, work: Workspace, best: float) -> float:
    """Improve the mapping, whose excess is `best`, and return the new excess."""
    negligible = NEGLIGIBLE * (graphs.vertices.remove + graphs.edges.remove)
    _descend(graphs, pair, work, best, negligible)
    _move_towards(graphs, pair, work, work.mapping, 1.0)
    for j in range(pair.columns):
        work.owner[j] = UNMAPPED
    for i in range(pair.rows):
        if work.mapping[i] != UNMAPPED:
            work.owner[work.mapping[i]] = i
    while _swap_where_it_pays(graphs, pair, work, negligible):
        pass
    return path_excess(graphs, pair, work, work.mapping)


@step
def _descend(graphs: Prepared, pair: Pair, work: Workspace, best: float, negligible: float) -> None:
    linear = total_over(work.excess, pair, work.mapping)
    quadratic, steps = 2 * (best - linear), steps_per_cost(graphs)
    _move_towards(graphs, pair, work, work.mapping, 1.0)
    for _ in range(MAX_STEPS):
        for cell in range(pair.rows * pair.columns):
            work.assignment.costs[cell] = quantised(work.excess[cell] + work.linked[cell], steps)
        assign(pair, work, work.trial)
        new_linear = total_over(work.excess, pair, work.trial)
        mixed = total_over(work.linked, pair, work.trial)
        new_quadratic = 2 * kept_edges_excess(graphs, pair, work, work.trial)
        if new_linear + new_quadratic / 2 < best:
            best = new_linear + new_quadratic / 2
            for i in range(pair.rows):
                work.mapping[i] = work.trial[i]
        slope = new_linear + mixed - linear - quadratic
        curvature = new_quadratic - 2 * mixed + quadratic
        if slope >= -100 * negligible:
            return
        t = min(1.0, -slope / curvature) if curvature > 0 else 1.0
        linear += t * (new_linear - linear)
        quadratic = (1 - t) ** 2 * quadratic + 2 * t * (1 - t) * mixed + t * t * new_quadratic
        _move_towards(graphs, pair, work, work.trial, t)


@step
def _move_towards(
    graphs: Prepared, pair: Pair, work: Workspace, mapping: np.ndarray, t: float
) -> None:
    for cell in range(pair.rows * pair.columns):
        work.linked[cell] *= 1 - t
    for i in range(np.int64(pair.rows)):
        if mapping[i] != UNMAPPED:
            link(graphs, pair, work.linked, i, mapping[i], t)


@step
def _swap_where_it_pays(graphs: Prepared, pair: Pair, work: Workspace, negligible: float) -> bool:
    """Try each row on each column, whose present row then takes the one that is given up."""
    swapped = False
    for i in range(np.int64(pair.rows)):
        _note_neighbours(graphs, pair, work, i, True)
        for j in range(np.int64(pair.columns)):
            old, rival = work.mapping[u64(i)], work.owner[u64(j)]
            change = _marginal(pair, work, i, j) - _marginal(pair, work, i, old)
            change += _marginal(pair, work, rival, old) - _marginal(pair, work, rival, j)
            if (rival | old) >= 0 and work.scratch[u64(rival)] and j != old:
                change += _between(graphs, pair, work, i, rival)
            if change < -negligible and j != old:
                for row, before, after in ((i, old, j), (rival, j, old)):
                    _remap(graphs, pair, work, row, before, after)
                swapped = True
        _note_neighbours(graphs, pair, work, i, False)
    return swapped


@step
def _note_neighbours(graphs: Prepared, pair: Pair, work: Workspace, i: int, value: bool) -> None:
    for arc in arcs_of(graphs.arcs, pair.u + u64(i)):
        work.scratch[graphs.arcs.targets[arc]] = value


@step
def _marginal(pair: Pair, work: Workspace, i: int, j: int) -> float:
    if (i | j) < 0:
        return 0.0
    cell = u64(i) * pair.columns + u64(j)
    return work.excess[cell] + work.linked[cell]


@step
def _between(graphs: Prepared, pair: Pair, work: Workspace, i: int, rival: int) -> float:
    """The marginals count the edges between the two rows twice before a swap, and never after."""
    arcs, total = graphs.arcs, 0.0
    here, there = u64(work.mapping[i]), u64(work.mapping[rival])
    for arc in arcs_of(arcs, pair.u + u64(i)):
        if arcs.targets[arc] == rival:
            for cell in (here * pair.columns + there, there * pair.columns + here):
                other = work.edge_at[cell]
                total += edge_excess(graphs, arcs.edges[arc], other) if other >= 0 else 0.0
    return total


@step
def _remap(
    graphs: Prepared, pair: Pair, work: Workspace, row: int, before: int, after: int
) -> None:
    if after != UNMAPPED:
        work.owner[after] = row
    if row != UNMAPPED:
        work.mapping[row] = after
        for column, weight in ((before, -1.0), (after, 1.0)):
            if column != UNMAPPED:
                link(graphs, pair, work.linked, row, column, weight)
