"""One pair of graphs, and the cost of the edit path that a mapping of their vertices induces.

All is reckoned against deleting the first graph and inserting the second. Substituting instead
changes the cost by an *excess*, which is negative where it pays. So the assignment has a row for
each vertex of the smaller graph and a column for each of the larger, and no rows for insertions.
"""

from typing import NamedTuple

import numpy as np

from graphbag.analytics.adjacency import Adjacency
from graphbag.analytics.compiled import step, u64
from graphbag.analytics.distance.assignment import UNIT, Assignment, new_assignment, solve
from graphbag.analytics.distance.prepared import Prepared, Priced

UNMAPPED = -1
RESOLUTION = 1 << 24  # steps into which the assignment divides the cost of a vertex and an edge


class Pair(NamedTuple):
    first: int
    second: int
    u: np.uint64  # where the vertices of the first graph start
    v: np.uint64  # and those of the second
    rows: np.uint64
    columns: np.uint64


class Workspace(NamedTuple):
    assignment: Assignment
    excess: np.ndarray  # of substituting each vertex for each, with their self-loops
    linked: np.ndarray  # of the edges that such a substitution would keep, given other vertices'
    edge_at: np.ndarray  # the second graph's edge from each vertex to each, or -1
    mapping: np.ndarray  # the best so far: a column for each row, or UNMAPPED
    trial: np.ndarray
    owner: np.ndarray  # the row that is mapped to each column
    scratch: np.ndarray


def new_workspace(size: int) -> Workspace:
    cells = size * size
    return Workspace(
        new_assignment(size),
        np.zeros(cells),
        np.zeros(cells),
        np.full(cells, -1, np.int32),
        np.zeros(size + 1, np.int64),
        np.zeros(size + 1, np.int64),
        np.zeros(size + 1, np.int64),
        np.zeros(size + 1),
    )


@step
def ordered_pair(graphs: Prepared, first: int, second: int) -> Pair:
    """Put the graphs in an order of their own, which makes every distance symmetric."""
    offsets = graphs.vertices.offsets
    rows = offsets[first + 1] - offsets[first]
    columns = offsets[second + 1] - offsets[second]
    if (rows, graphs.forms[first]) > (columns, graphs.forms[second]):
        first, second, rows, columns = second, first, columns, rows
    return Pair(first, second, u64(offsets[first]), u64(offsets[second]), u64(rows), u64(columns))


@step
def cost_of_rebuilding(graphs: Prepared, pair: Pair) -> float:
    edges = len(_edges_of(graphs, pair.first)) + len(_edges_of(graphs, pair.second))
    return graphs.vertices.remove * (pair.rows + pair.columns) + graphs.edges.remove * edges


@step
def _edges_of(graphs: Prepared, graph: int) -> range:
    return range(u64(graphs.edges.offsets[graph]), u64(graphs.edges.offsets[graph + 1]))


@step
def arcs_of(arcs: Adjacency, vertex: np.uint64) -> range:
    return range(u64(arcs.offsets[vertex]), u64(arcs.offsets[vertex + u64(1)]))


@step
def _squared_gap(first: float, second: float, period: float, if_missing: float) -> float:
    gap = abs(first - second)
    has_one = not np.isnan(first) or not np.isnan(second)
    gap = if_missing * has_one if np.isnan(gap) else min(gap, period - gap)
    return gap * gap


@step
def substitution(part: Priced, first: int, second: int) -> float:
    """A value that only one of the two has counts as much as removing the element."""
    squares = 0.0
    for row in range(u64(len(part.periods))):
        one, other = part.values[row, u64(first)], part.values[row, u64(second)]
        squares += _squared_gap(one, other, part.periods[row], part.remove)
    relabelling = part.relabel * (part.labels[u64(first)] != part.labels[u64(second)])
    return relabelling + (np.sqrt(squares) if squares else 0.0)


@step
def edge_excess(graphs: Prepared, first: int, second: int) -> float:
    """Between mapped vertices, an edge may still be deleted and inserted if that is cheaper."""
    return min(0.0, substitution(graphs.edges, first, second) - 2 * graphs.edges.remove)


@step
def mark_edges(graphs: Prepared, pair: Pair, work: Workspace, present: bool) -> None:
    for edge in _edges_of(graphs, pair.second):
        source, target = graphs.ends[edge, 0], graphs.ends[edge, 1]
        work.edge_at[source * pair.columns + target] = np.int64(edge) if present else -1
        if not graphs.directed:
            work.edge_at[target * pair.columns + source] = np.int64(edge) if present else -1


@step
def price_vertices(graphs: Prepared, pair: Pair, work: Workspace) -> None:
    """Fill `excess`. This is `substitution`, a whole row at a time so that it is vectorised."""
    part, cells = graphs.vertices, pair.rows * pair.columns
    for cell in range(cells):
        work.excess[cell] = 0.0
    for attribute in range(u64(len(part.periods))):
        values, period = part.values[attribute], part.periods[attribute]
        for i in range(pair.rows):
            value = values[pair.u + i]
            for j in range(pair.columns):
                square = _squared_gap(value, values[pair.v + j], period, part.remove)
                work.excess[i * pair.columns + j] += square
    for cell in range(cells if len(part.periods) else u64(0)):
        work.excess[cell] = np.sqrt(work.excess[cell])
    for i in range(pair.rows):
        label = part.labels[pair.u + i]
        for j in range(pair.columns):
            relabelling = part.relabel * (label != part.labels[pair.v + j])
            work.excess[i * pair.columns + j] += relabelling - 2 * part.remove
        if graphs.has_loops and graphs.loops[pair.u + i] >= 0:
            for j in range(pair.columns):
                loop, other = graphs.loops[pair.u + i], graphs.loops[pair.v + j]
                if other >= 0:
                    work.excess[i * pair.columns + j] += edge_excess(graphs, loop, other)


@step
def path_excess(graphs: Prepared, pair: Pair, work: Workspace, mapping: np.ndarray) -> float:
    return total_over(work.excess, pair, mapping) + kept_edges_excess(graphs, pair, work, mapping)


@step
def kept_edges_excess(graphs: Prepared, pair: Pair, work: Workspace, mapping: np.ndarray) -> float:
    total = 0.0
    for edge in _edges_of(graphs, pair.first):
        source, target = mapping[graphs.ends[edge, 0]], mapping[graphs.ends[edge, 1]]
        if (source | target) >= 0 and source != target:
            other = work.edge_at[u64(source) * pair.columns + u64(target)]
            total += edge_excess(graphs, edge, max(other, 0)) * (other >= 0)
    return total


@step
def total_over(table: np.ndarray, pair: Pair, mapping: np.ndarray) -> float:
    total = 0.0
    for i in range(pair.rows):
        if mapping[i] != UNMAPPED:
            total += table[i * pair.columns + u64(mapping[i])]
    return total


@step
def link(graphs: Prepared, pair: Pair, table: np.ndarray, i: int, j: int, weight: float) -> None:
    """Add to the table what mapping i to j does for each two of their neighbours."""
    arcs, u, v = graphs.arcs, pair.u + u64(i), pair.v + u64(j)
    for arc in arcs_of(arcs, u):
        for other in arcs_of(arcs, v):
            neither_loops = (arcs.targets[arc] != i) & (arcs.targets[other] != j)
            if neither_loops & (arcs.kinds[arc] == arcs.kinds[other]):
                excess = edge_excess(graphs, arcs.edges[arc], arcs.edges[other])
                table[arcs.targets[arc] * pair.columns + arcs.targets[other]] += weight * excess


@step
def steps_per_cost(graphs: Prepared) -> float:
    return RESOLUTION / (graphs.vertices.remove + graphs.edges.remove + 1e-30)


@step
def quantised(excess: float, steps: float) -> int:
    """An excess above 0 is never worth taking, so it stands for leaving the vertex unmapped."""
    return int(min(excess, 0.0) * steps) * UNIT


@step
def assign(pair: Pair, work: Workspace, mapping: np.ndarray) -> None:
    solve(work.assignment, np.int64(pair.rows), np.int64(pair.columns))
    for i in range(pair.rows):
        j = work.assignment.column_of[i]
        mapping[i] = j if work.assignment.costs[i * pair.columns + u64(j)] < 0 else UNMAPPED
