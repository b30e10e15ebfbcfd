"""Searches through all mappings: for an isomorphism, and for the cheapest edit path.

Both map the rows in order, and backtrack. `trial` holds the mapping so far.
"""

import numpy as np

from graphbag.analytics.compiled import step, u64
from graphbag.analytics.distance.assignment import UNIT, solve
from graphbag.analytics.distance.pair import (
    UNMAPPED,
    Pair,
    Workspace,
    arcs_of,
    link,
    quantised,
    steps_per_cost,
    substitution,
)
from graphbag.analytics.distance.prepared import FORBIDDEN, Prepared

ISOMORPHISM_STEPS = 20_000_000


@step
def find_isomorphism(graphs: Prepared, pair: Pair, work: Workspace) -> bool:
    """Set the mapping to one that costs nothing, if the graphs differ only in their numbering."""
    if graphs.invariants[pair.first] != graphs.invariants[pair.second] or pair.rows != pair.columns:
        return False
    size, mapping = np.int64(pair.rows), work.mapping
    work.owner[:size] = UNMAPPED
    i, j = 0, 0
    for _ in range(ISOMORPHISM_STEPS):
        if i == size:
            return True
        if j == size:
            if i == 0:
                break
            i -= 1
            work.owner[mapping[i]], j = UNMAPPED, mapping[i] + 1
        elif work.owner[j] == UNMAPPED and _agrees(graphs, pair, work, i, j):
            mapping[i], work.owner[j] = j, i
            i, j = i + 1, 0
        else:
            j += 1
    return False


@step
def _agrees(graphs: Prepared, pair: Pair, work: Workspace, i: int, j: int) -> bool:
    arcs, u = graphs.arcs, pair.u + u64(i)
    if graphs.colours[u] != graphs.colours[pair.v + u64(j)]:
        return False
    for arc in arcs_of(arcs, u):
        if arcs.targets[arc] < i:
            far = work.mapping[arcs.targets[arc]]
            source, target = (far, j) if arcs.kinds[arc] else (j, far)
            other = work.edge_at[u64(source) * pair.columns + u64(target)]
            if other < 0 or substitution(graphs.edges, arcs.edges[arc], other) > 0:
                return False
    return True


@step
def branch_and_bound(
    graphs: Prepared, pair: Pair, work: Workspace, best: float, budget: int
) -> float:
    """Improve the mapping to the best, and return its excess; or NaN if `budget` nodes are too few.

    A row tries each column and then, as the column past the last, being deleted.
    """
    rows, columns = np.int64(pair.rows), np.int64(pair.columns)
    work.linked[: rows * columns], work.owner[:columns] = 0.0, UNMAPPED
    i, j, so_far = 0, 0, 0.0
    while i >= 0 and rows:
        if j < columns and (
            work.owner[j] != UNMAPPED or work.excess[i * columns + j] > FORBIDDEN / 2
        ):
            j += 1
            continue
        if j <= columns:
            budget -= 1
            if budget < 0:
                return np.nan
            work.trial[i] = j if j < columns else UNMAPPED
            so_far += _toggle(graphs, pair, work, i, 1.0)
            if so_far + _bound(graphs, pair, work, i + 1) < best - 1e-9:
                if i + 1 < rows:
                    i, j = i + 1, 0
                    continue
                best = so_far
                for row in range(rows):
                    work.mapping[row] = work.trial[row]
        else:
            i -= 1
            if i < 0:
                break
        so_far += _toggle(graphs, pair, work, i, -1.0)
        j = int(work.trial[i] if work.trial[i] != UNMAPPED else columns) + 1
    return best


@step
def _toggle(graphs: Prepared, pair: Pair, work: Workspace, i: int, sign: float) -> float:
    """Apply row i's choice, or take it back. Return the change in excess."""
    j = work.trial[i]
    if j == UNMAPPED:
        return 0.0
    work.owner[j] = i if sign > 0 else UNMAPPED
    link(graphs, pair, work.linked, i, j, sign)
    cell = u64(i) * pair.columns + u64(j)
    return sign * (work.excess[cell] + work.linked[cell])


@step
def _bound(graphs: Prepared, pair: Pair, work: Workspace, first_row: int) -> float:
    """Assign the remaining rows as if all the edges among them could be kept for nothing."""
    arcs = graphs.arcs
    costs = work.assignment.costs
    steps = steps_per_cost(graphs)
    rows = np.int64(pair.rows) - first_row
    columns = np.int64(pair.columns)
    free_arcs = work.assignment.reach  # not in use until `solve`
    for j in range(columns):
        free_arcs[j] = 0
        for arc in arcs_of(arcs, pair.v + u64(j)):
            free_arcs[j] += work.owner[arcs.targets[arc]] == UNMAPPED
    for row in range(rows):
        i, open_arcs = first_row + row, 0
        for arc in arcs_of(arcs, pair.u + u64(i)):
            open_arcs += arcs.targets[arc] >= first_row
        for j in range(columns):
            excess = work.excess[i * columns + j] + work.linked[i * columns + j]
            excess -= graphs.edges.remove * min(open_arcs, free_arcs[j])
            costs[row * columns + j] = quantised(excess, steps) if work.owner[j] == UNMAPPED else 0
    solve(work.assignment, rows, columns)
    total = 0
    for row in range(rows):
        total += costs[row * columns + work.assignment.column_of[row]] // UNIT
    return total / steps
