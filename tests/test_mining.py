import csv
from itertools import combinations, groupby

import networkx as nx
import numba
import numpy as np
import pytest

import graphbag
import naive
from graphbag.analytics.mining import explorer, results, scoring
from graphbag.analytics.mining.miner import support_count
from graphbag.core.inputs import as_graphs
from samples import labelled, random_graph, random_graphs

KINDS = {
    "labelled": {},
    "one label": {"labels": "a", "edge_labels": "x"},
    "trees with twins": {"labels": "aab", "edge_labels": "x", "vertices": 7, "edges": 5},
    "directed": {"directed": True, "edge_labels": "x"},
    "loops and parallels": {"multi": True, "vertices": 4, "edges": 6},
    "directed multigraph": {
        "multi": True,
        "directed": True,
        "vertices": 4,
        "edges": 6,
        "labels": "a",
    },
}


score_and_bound = numba.njit(lambda goal, graphs: scoring.score_and_bound(goal, graphs))


def as_mapping(found):
    mapping = {
        naive.canonical(pattern.to_networkx()): found.containing(i).tolist()
        for i, pattern in enumerate(found)
    }
    assert len(mapping) == len(found), "a pattern is listed twice"
    return mapping


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(8))
def test_agrees_with_brute_force(kind, seed):
    graphs, min_count = random_graphs(seed, **KINDS[kind]), 1 + seed % 3
    found = graphbag.mine(graphs, min_count)
    assert as_mapping(found) == naive.frequent(graphs, min_count)
    assert found.support.tolist() == [len(found.containing(i)) for i in range(len(found))]


@pytest.mark.parametrize("seed", range(4))
def test_graphs_with_more_vertices_than_mask_bits(seed):
    """Scatter small graphs among many vertices, so that their bits collide."""
    rng = np.random.default_rng(seed)
    parts = [random_graph(rng, 5, 7) for _ in range(40)]
    whole = nx.disjoint_union_all(parts)
    host = nx.Graph()
    host.add_nodes_from((v, whole.nodes[v]) for v in rng.permutation(len(whole)).tolist())
    host.add_edges_from(whole.edges(data=True))
    assert as_mapping(graphbag.mine([host], 1)).keys() == naive.frequent(parts, 1).keys()


def test_patterns_have_no_size_limit():
    found = graphbag.mine([labelled(nx.cycle_graph(150))] * 2, 2)
    assert sorted(found.edge_counts) == list(range(1, 151))


def test_a_pattern_with_a_million_embeddings_is_kept():
    found = graphbag.mine([labelled(nx.complete_graph(19))], 1, max_edges=4)
    assert np.bincount(found.edge_counts).tolist() == [0, 1, 1, 3, 5]


def test_many_equal_leaves_do_not_multiply():
    assert len(graphbag.mine([labelled(nx.star_graph(50))], 1)) == 50


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("max_edges", [None, 3])
def test_closed_and_maximal_agree_with_brute_force(kind, seed, max_edges):
    graphs, min_count = random_graphs(seed, **KINDS[kind]), 1 + seed % 3
    everything = naive.frequent(graphs, min_count, max_edges or 99)
    larger = naive.extensions(everything, graphs[0].is_directed())
    closed = {k: x for k, x in everything.items() if x not in [everything[e] for e in larger[k]]}
    maximal = {k: x for k, x in everything.items() if not larger[k]}
    assert as_mapping(graphbag.mine(graphs, min_count, max_edges, closed=True)) == closed
    assert as_mapping(graphbag.mine(graphs, min_count, max_edges, maximal=True)) == maximal


def test_closed_mining_skips_subtrees():
    graphs = [nx.random_labeled_tree(22, seed=0)] * 2
    nx.set_node_attributes(graphs[0], {v: str(v) for v in graphs[0]}, "label")
    found = graphbag.mine(graphs, 2, closed=True)
    assert found.edge_counts.tolist() == [21]
    assert found.visited < len(graphbag.mine(graphs, 2)) / 5


def test_min_edges_and_counts():
    found = graphbag.mine(
        [labelled(nx.complete_graph(4)), labelled(nx.cycle_graph(3))], 2, min_edges=2
    )
    assert dict(zip(found.edge_counts, found.counts().toarray().T.tolist(), strict=True)) == {
        2: [12, 3],
        3: [4, 1],
    }
    assert graphbag.mine(random_graphs(0), 1, min_edges=3, top=2).edge_counts.tolist() == [3, 3]


def test_large_results_go_to_a_file(monkeypatch):
    graphs = as_graphs(random_graphs(0, count=20))
    in_memory = graphbag.mine(graphs, 2).matrix()
    monkeypatch.setattr(results, "IN_MEMORY", 100)
    assert (graphbag.mine(graphs, 2).matrix() != in_memory).nnz == 0


def test_patterns_are_spelt_the_same_in_any_order():
    found = graphbag.mine(random_graphs(0), 2)
    order = np.random.default_rng(0).integers(len(found), size=200)
    in_order = list(found)
    assert list(found[order]) == [found[i] for i in order] == [in_order[i] for i in order]


def test_max_edges():
    graphs = random_graphs(1)
    assert as_mapping(graphbag.mine(graphs, 1, max_edges=3)) == naive.frequent(graphs, 1, 3)


@pytest.mark.parametrize(
    ("share", "graphs", "count"), [(0.1, 422, 43), (0.07, 100, 7), (1.0, 5, 5)]
)
def test_a_share_rounds_up(share, graphs, count):
    assert support_count(share, graphs) == count


@pytest.mark.parametrize("support", [0, -1, 1.5, 0.0, "10%", None, True, float("nan")])
def test_bad_support_is_refused(support):
    with pytest.raises(graphbag.InputError, match="min_support"):
        graphbag.mine(random_graphs(0), support)


def test_nothing_to_find():
    assert len(graphbag.mine([], 1)) == len(graphbag.mine([nx.empty_graph(3)], 1)) == 0
    assert len(graphbag.mine(random_graphs(0), 99)) == 0


def test_budgets_stop_the_search_and_name_the_option():
    graphs = [labelled(nx.complete_graph(9))]
    with pytest.raises(graphbag.BudgetError, match="--max-patterns"):
        graphbag.mine(graphs, 1, max_edges=5, max_patterns=10)
    with pytest.raises(graphbag.BudgetError, match="--max-memory"):
        graphbag.mine(graphs, 1, max_memory=0.01, n_jobs=2)


def test_results_do_not_depend_on_threads(monkeypatch):
    monkeypatch.setattr(explorer, "EFFORT", 300)  # so that branches change hands all the time
    graphs = as_graphs(random_graphs(0, count=60, vertices=12, edges=18, edge_labels="x"))
    one, many = (graphbag.mine(graphs, 3, n_jobs=threads) for threads in (1, 4))
    assert len(one) > 500
    assert list(one) == list(many)
    assert (one.matrix() != many.matrix()).nnz == 0


def test_a_match_is_in_the_users_ids():
    graphs = [nx.relabel_nodes(graph, lambda v: f"v{v}") for graph in random_graphs(2)]
    found = graphbag.mine(graphs, 2)
    for number, pattern in enumerate(found):
        for graph in range(len(graphs)):
            match = found.match(number, graph)
            assert (match is not None) == (graph in found.containing(number))
            assert match is None or naive.is_match(pattern.to_networkx(), graphs[graph], match)


@pytest.mark.parametrize("seed", range(10))
def test_every_pruning_finds_the_top_puscores(seed):
    rng = np.random.default_rng(seed)
    graphs = as_graphs(random_graphs(seed, count=30, vertices=8, edges=10, edge_labels="x"))
    positive, weights = np.arange(30) < rng.integers(5, 25), rng.random(30)
    indicators = graphbag.mine(graphs, 2).matrix().toarray().astype(float)
    scores = np.einsum("ip,ij,jp->p", indicators, naive.laplacian(positive, weights), indicators)
    none, theorem, tight = (
        graphbag.mine(graphs, 2, top=7, y=positive, weights=weights, pruning=pruning, n_jobs=2)
        for pruning in scoring.PRUNING
    )
    assert none.score == pytest.approx(np.sort(scores)[::-1][:7], abs=1e-12)
    assert list(none) == list(theorem) == list(tight)
    assert (none.matrix() != tight.matrix()).nnz == 0
    assert tight.visited < none.visited == len(scores)


@pytest.mark.parametrize("seed", range(10))
def test_the_bounds_hold_for_every_subset(seed):
    rng = np.random.default_rng(seed)
    positive, weights = np.arange(10) < rng.integers(1, 9), rng.random(10)
    laplacian, graphs = naive.laplacian(positive, weights), np.sort(rng.permutation(10)[:7])
    subsets = [list(x) for size in range(8) for x in combinations(graphs, size)]
    best = max(laplacian[np.ix_(subset, subset)].sum() for subset in subsets)
    theorem, tight = (
        score_and_bound(scoring.pu_goal(positive, weights, 1, pruning), graphs)[1]
        for pruning in ("theorem", "tight")
    )
    assert theorem == pytest.approx(np.maximum(laplacian, 0)[np.ix_(graphs, graphs)].sum())
    assert best - 1e-12 <= tight


@pytest.mark.parametrize("y", [None, [True, True, False]])
def test_a_top_search_skips_the_larger_patterns_that_only_tie(y):
    grid = nx.convert_node_labels_to_integers(nx.grid_2d_graph(6, 6))
    nx.set_node_attributes(grid, {vertex: f"v{vertex}" for vertex in grid}, "label")
    found = graphbag.mine([grid, grid, nx.path_graph(2)], 2, top=10, y=y, max_patterns=100_000)
    assert (found.edge_counts.tolist(), found.support.tolist()) == ([1] * 10, [2] * 10)


@pytest.mark.parametrize("shape", [{}, {"closed": True}, {"maximal": True}, {"min_edges": 3}])
@pytest.mark.parametrize("seed", range(5))
def test_top_by_support(seed, shape):
    graphs = as_graphs(random_graphs(seed, count=20))
    every = graphbag.mine(graphs, 2, **shape)
    ranked = every[np.lexsort((every.edge_counts, -every.support))]
    for top in (1, 5, 40):
        assert list(graphbag.mine(graphs, 2, top=top, n_jobs=2, **shape)) == list(ranked[:top])


def test_reference_counts(data_folder):
    with (data_folder.parent / "reference" / "mining-counts.csv").open() as stream:
        table = list(csv.DictReader(stream))
    for name, rows in groupby(table, lambda row: row["dataset"]):
        folder = data_folder if (data_folder / name).exists() else data_folder / "gspan"
        graphs = graphbag.read(folder / name).graphs
        for row in rows:
            max_edges = int(row["max_edges"]) if row["max_edges"] else None
            found = graphbag.mine(graphs, int(row["min_count"]), max_edges, n_jobs=2)
            assert (len(found), found.support.sum()) == (
                int(row["patterns"]),
                int(row["support_sum"]),
            ), row
