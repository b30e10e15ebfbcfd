import math
from itertools import pairwise

import networkx as nx
import numba
import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

import graphbag
import naive
from graphbag import EditCosts
from graphbag.analytics.distance import assignment, edit_distance, nearest
from graphbag.core.inputs import as_graphs
from samples import labelled, random_graphs

COSTS = {
    "symbolic": EditCosts(1, 0.7, 1.5, 0.4, {}, {}),
    "dear substitutions": EditCosts(0.3, 1, 5, 3, {}, {}),
    "forbidden": EditCosts(1, 1, math.inf, math.inf, {"x": 0.5}, {}),
    "mixed": EditCosts(1, 0.5, 0.6, 0.2, {"x": 1, "y": 2}, {"angle": 0.4}, {"angle": math.pi}),
}
solve = numba.njit(lambda work, rows, columns: assignment.solve(work, rows, columns))


def attributed(seed, directed, count=7, vertices=5):
    """Simple graphs with self-loops, some empty, and with a few values missing."""
    rng = np.random.default_rng(seed)
    multigraphs = random_graphs(seed, count, vertices, vertices + 1, directed=directed, multi=True)
    graphs = [(nx.DiGraph if directed else nx.Graph)(graph) for graph in multigraphs]
    for graph in graphs:
        for _, data in graph.nodes(data=True):
            data.update({"x": rng.normal()} | ({"y": rng.random()} if rng.random() < 0.9 else {}))
        for *_, data in graph.edges(data=True):
            data["angle"] = rng.uniform(-7, 7)
    return graphs


def shuffled(graph, seed):
    rng = np.random.default_rng(seed)
    renamed = nx.relabel_nodes(
        graph, dict(zip(graph, rng.permutation(len(graph)).tolist(), strict=True))
    )
    copy = type(graph)()
    copy.add_nodes_from(sorted(renamed.nodes(data=True), key=lambda item: item[0]))
    copy.add_edges_from(renamed.edges(data=True))
    return copy


@pytest.mark.parametrize("seed", range(20))
def test_the_assignment_is_optimal(seed):
    rng = np.random.default_rng(seed)
    rows = rng.integers(1, 30)
    costs = rng.integers(-[3, 1000][seed % 2], 1, size=(rows, rows + rng.integers(5)))
    work = assignment.new_assignment(costs.shape[1])
    work.costs[: costs.size] = costs.ravel() * assignment.UNIT
    solve(work, *costs.shape)
    assert len(set(work.column_of[:rows])) == rows
    assert (
        costs[range(rows), work.column_of[:rows]].sum() == costs[linear_sum_assignment(costs)].sum()
    )


@pytest.mark.parametrize("name", COSTS)
@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_exact_equals_brute_force_and_bounds_the_rest(name, directed, seed):
    graphs, costs = attributed(seed, directed), COSTS[name]
    truth = np.array([[naive.edit_distance(a, b, costs) for b in graphs] for a in graphs])
    bipartite, refined, exact = (
        graphbag.edit_distances(graphs, graphs, costs, m) for m in edit_distance.METHODS
    )
    assert exact == pytest.approx(truth, abs=1e-6)
    assert (truth - 1e-9 <= refined).all()
    assert (refined <= bipartite + 1e-9).all()
    assert (nearest.lower_bounds(as_graphs(graphs), 0, costs) <= truth[0] + 1e-9).all()


@pytest.mark.parametrize("name", COSTS)
@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("method", edit_distance.METHODS)
def test_the_path_turns_one_graph_into_the_other_at_its_cost(name, directed, method):
    graphs, costs = attributed(5, directed, vertices=8), COSTS[name]
    for first, second in pairwise(graphs):
        path = graphbag.edit_path(first, second, costs, method)
        image = {x.source: x.target for x in path.operations if x.element == "vertex"}
        left, built, total = first.copy(), type(first)(), 0.0
        for x in reversed(path.operations):  # edges before their vertices
            before, after = (g.nodes if x.element == "vertex" else g.edges for g in (first, second))
            if x.operation != "insert":
                left.remove_node(x.source) if x.element == "vertex" else left.remove_edge(*x.source)
            if x.operation != "delete":
                (
                    built.add_nodes_from([(x.target, after[x.target])])
                    if x.element == "vertex"
                    else built.add_edge(*x.target, **after[x.target])
                )
            if x.operation in ("insert", "delete"):
                total += getattr(costs, x.element)
            else:
                total += naive.substitution(before[x.source], after[x.target], x.element, costs)
                assert (
                    x.element == "vertex"
                    or x.target == tuple(image[v] for v in x.source)
                    or (not directed and x.target[::-1] == tuple(image[v] for v in x.source))
                )
        assert (len(left), nx.utils.graphs_equal(built, second)) == (0, True)
        assert total == pytest.approx(path.distance) == sum(x.cost for x in path.operations)
        assert path.distance == graphbag.edit_distances([first], [second], costs, method)[0, 0]


@pytest.mark.parametrize("method", ["bipartite", "refined"])
def test_symmetric_and_the_same_on_any_threads_in_any_numbering(method):
    graphs, costs = random_graphs(0, count=40, vertices=16, edges=18), COSTS["symbolic"]
    table = graphbag.edit_distances(graphs, graphs, costs, method)
    assert np.array_equal(table, table.T)
    assert np.array_equal(table, graphbag.edit_distances(graphs, None, costs, method, n_jobs=3))
    renumbered = [shuffled(graph, 1) for graph in graphs]
    assert graphbag.edit_distances(renumbered, graphs[:9], costs, method) == pytest.approx(
        table[:, :9]
    )


@pytest.mark.parametrize(
    "graph",
    [
        nx.random_regular_graph(3, 30, seed=0),
        nx.frucht_graph(),
        nx.paley_graph(17).to_undirected(),
        nx.disjoint_union_all(
            [nx.cycle_graph(n) for n in (3, 6, 3, 4, 5, 3, 6, 7, 4, 3, 3, 6, 3, 6)]
        ),
        nx.gnp_random_graph(20, 0.2, seed=0, directed=True),
    ],
)
def test_zero_to_any_renumbering(graph):
    assert not graphbag.edit_distances(
        [shuffled(graph, s) for s in range(8)], method="bipartite"
    ).any()


def test_graphs_that_colours_cannot_tell_apart_are_not_at_zero():
    triangles = nx.disjoint_union(nx.cycle_graph(3), nx.cycle_graph(3))
    assert graphbag.edit_distances([triangles, nx.cycle_graph(6)], method="exact")[0, 1] == 4


def test_no_attribute_is_ignored_by_default():
    graphs = [labelled(nx.path_graph(2)) for _ in range(4)]
    for graph, x, w in zip(graphs, (0.5, 0.7, 0.5, 0.5), (1.5, 1.5, 1.6, 1.5), strict=True):
        graph.nodes[0]["x"], graph.edges[0, 1]["w"] = x, w
    for costs in (None, EditCosts()):
        assert (graphbag.edit_distances(graphs, costs=costs)[0] > 0).tolist() == [0, 1, 1, 0]


def test_refusals(monkeypatch):
    with pytest.raises(graphbag.InputError, match="parallel edges"):
        graphbag.edit_distances([nx.MultiGraph([(0, 1), (1, 0)])])
    with pytest.raises(graphbag.InputError, match="attribute 'x'"):
        graphbag.edit_distances(random_graphs(0), costs="letter-high")
    with pytest.raises(graphbag.InputError, match="0 or more"):
        EditCosts(edge=-1)
    monkeypatch.setattr(edit_distance, "EXACT_BUDGET", 100_000)
    with pytest.raises(graphbag.BudgetError, match="refined"):
        graphbag.edit_distances(
            [nx.gnm_random_graph(20, 40, seed=s) for s in range(2)], method="exact"
        )


def test_the_nearest_are_found_without_comparing_all():
    graphs, costs = as_graphs(random_graphs(0, count=300, vertices=12, edges=9)), COSTS["symbolic"]
    found = nearest.nearest(graphs, 7, 5, costs, "refined", 1)
    row = np.delete(graphbag.edit_distances(graphs[7], graphs, costs)[0], 7)
    assert found.distances == pytest.approx(np.sort(row)[:5])
    assert found.compared < 200
