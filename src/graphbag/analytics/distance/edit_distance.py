"""Edit distances between many graphs."""

from collections.abc import Callable
from typing import Any

import numpy as np

from graphbag.analytics.compiled import kernel
from graphbag.analytics.distance.bipartite import bipartite
from graphbag.analytics.distance.costs import EditCosts, as_costs
from graphbag.analytics.distance.exact import branch_and_bound, find_isomorphism
from graphbag.analytics.distance.pair import (
    Workspace,
    cost_of_rebuilding,
    mark_edges,
    new_workspace,
    ordered_pair,
    price_vertices,
)
from graphbag.analytics.distance.prepared import Prepared, prepare
from graphbag.analytics.distance.refined import refine_mapping
from graphbag.analytics.parallel import spread, thread_count
from graphbag.core import progress
from graphbag.core.errors import BudgetError, require_choice
from graphbag.core.graphs import GraphSet
from graphbag.core.inputs import as_graphs

METHODS = ("bipartite", "refined", "exact")
BIPARTITE, REFINED, EXACT = range(3)
PAIR_OVERHEAD = 50  # what any pair costs, in cells of its assignment problem
EXACT_BUDGET = 100_000_000  # cells of assignment problems for one pair: under a second
BLOCK_WORK = 10_000_000  # cells in one call of the kernel, between which Ctrl-C is heard


def edit_distances(
    graphs: Any,
    others: Any = None,
    costs: Any = None,
    method: str = "refined",
    n_jobs: int | None = 1,
) -> np.ndarray:
    """Return the edit distance from each of `graphs` to each of `others`, or to each other.

    `bipartite` and `refined` give the cost of a real edit path, and so never less than `exact`,
    which raises `BudgetError` for graphs that are too large. `costs` is an `EditCosts` or the name
    of a preset; by default it is `EditCosts.from_data` of all these graphs.

    >>> import networkx as nx
    >>> edit_distances([nx.complete_graph(3)], [nx.complete_graph(4)], EditCosts()).tolist()
    [[4.0]]
    """
    first = as_graphs(graphs)
    count = len(first)
    if others is None:
        table = np.zeros((count, count))
        ends = np.cumsum(np.arange(count))

        def below_diagonal(cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            rows = np.searchsorted(ends, cells, side="right")
            return rows, cells - ends[rows - 1]

        comparer = Comparer(first, as_costs(costs, first), method)
        flat = comparer.many(count * (count - 1) // 2, below_diagonal, n_jobs)
        table[np.tri(count, k=-1, dtype=bool)] = flat
        return table + table.T
    second = as_graphs(others)
    if not count or not len(second):
        return np.zeros((count, len(second)))
    both = GraphSet.concatenate([first, second])
    comparer = Comparer(both, as_costs(costs, both), method)
    flat = comparer.many(
        count * len(second), lambda x: (x // len(second), count + x % len(second)), n_jobs
    )
    return flat.reshape(count, len(second))


def cells_of_a_pair(sizes: np.ndarray) -> float:
    """Return the mean work of comparing two graphs of these sizes."""
    return float(np.mean(sizes**2)) + PAIR_OVERHEAD


def affordable_graphs(graphs: GraphSet, work: float) -> int:
    """Return how many such graphs can all be compared with each other, for so many cells."""
    return int(np.sqrt(2 * work / cells_of_a_pair(graphs.vertices.counts)))


class Comparer:
    """One set of graphs, ready for any two of them to be compared."""

    def __init__(self, graphs: GraphSet, costs: EditCosts, method: str) -> None:
        require_choice("method", method, METHODS)
        self.prepared = prepare(graphs, costs)
        self._method = METHODS.index(method)
        self._sizes = graphs.vertices.counts

    def pairs(self, first: np.ndarray, second: np.ndarray, n_jobs: int | None = 1) -> np.ndarray:
        return self.many(len(first), lambda cells: (first[cells], second[cells]), n_jobs)

    def many(
        self, count: int, pairs_of: Callable[[np.ndarray], tuple], n_jobs: int | None
    ) -> np.ndarray:
        """Compare `count` pairs, which are listed a block at a time."""
        if not count:
            return np.empty(0)
        work = cells_of_a_pair(self._sizes) * (1, 10, BLOCK_WORK)[self._method]
        block = max(1, min(int(BLOCK_WORK / work), count // (4 * thread_count(n_jobs))))
        distances, starts = np.empty(count), range(0, count, block)

        def compare(start: int) -> np.ndarray:
            return self._compare(*pairs_of(np.arange(start, min(start + block, count))))[0]

        with progress.task("Comparing graphs", count) as advance:
            for start, found in zip(starts, spread(compare, starts, n_jobs), strict=True):
                distances[start : start + block] = found
                advance(len(found))
        return distances

    def mapping(self, first: int, second: int) -> tuple[float, list[tuple[int, int]]]:
        """Return the distance, and which vertex of `first` becomes which of `second`."""
        [distance], work, leading = self._compare(np.array([first]), np.array([second]))
        rows, columns = (first, second) if leading == first else (second, first)
        original, starts = self.prepared.original, self.prepared.vertices.offsets
        mapped = [
            (int(original[starts[rows] + i]), int(original[starts[columns] + j]))
            for i, j in enumerate(work.mapping[: self._sizes[rows]])
            if j >= 0
        ]
        return float(distance), sorted(mapped if leading == first else [(j, i) for i, j in mapped])

    def _compare(self, first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, Workspace, int]:
        first, second = (np.ascontiguousarray(x, dtype=np.int64) for x in (first, second))
        work = new_workspace(int(max(self._sizes[first].max(), self._sizes[second].max())))
        distances = np.empty(len(first))
        leading = _compare(
            self.prepared, first, second, self._method, EXACT_BUDGET, work, distances
        )
        if leading < 0:
            stuck = np.isnan(distances).argmax()
            raise BudgetError(
                f"The exact distance between graphs of {self._sizes[first[stuck]]} and "
                f"{self._sizes[second[stuck]]} vertices is past its budget. "
                "Use the method 'refined'."
            )
        return distances, work, leading


@kernel
def _compare(
    graphs: Prepared,
    first: np.ndarray,
    second: np.ndarray,
    method: int,
    budget: int,
    work: Workspace,
    distances: np.ndarray,
) -> int:
    """Return which graph of the last pair the mapping starts from, or -1 if a budget ran out."""
    for number in range(len(first)):
        pair = ordered_pair(graphs, first[number], second[number])
        mark_edges(graphs, pair, work, True)
        distances[number] = 0.0
        if not find_isomorphism(graphs, pair, work):
            price_vertices(graphs, pair, work)
            excess = bipartite(graphs, pair, work)
            if method >= REFINED:
                excess = refine_mapping(graphs, pair, work, excess)
            if method == EXACT:
                nodes = budget // np.int64(pair.rows * pair.columns + PAIR_OVERHEAD)
                excess = branch_and_bound(graphs, pair, work, excess, nodes)
            distances[number] = abs(cost_of_rebuilding(graphs, pair) + excess)
            if np.isnan(excess):
                return -1
        mark_edges(graphs, pair, work, False)
    return pair.first
