import numpy as np
import pytest

import graphbag
from graphbag.analytics.bags import pumgl
from graphbag.core.inputs import as_bags
from samples import nitro_bags, random_graphs


def molecule_bags(seed):
    bags, truth, known = nitro_bags(seed)
    return as_bags(bags), truth, known


def test_iterations_follow_the_method():
    bags, _, known = molecule_bags(0)
    model = graphbag.PuMGL(n_features=10).fit(bags, known)
    assert len(model.subgraphs_) == 10
    assert model.stopped_ == "repeated pool" or len(model.iterations_) == 10
    for iteration in model.iterations_:
        reliable, weights = iteration.reliable_negative, iteration.weights
        assert (weights[known] == 1).all()
        assert reliable.sum() == (~known).sum() / 2
        assert weights[reliable].min() >= weights[~known & ~reliable].max()
        pooled = np.flatnonzero(known | reliable)
        assert all(g in bags.members_of(b) for g, b in zip(iteration.pool, pooled, strict=True))


def test_pruning_changes_nothing():
    bags, _, known = molecule_bags(1)
    models = [graphbag.PuMGL(max_iter=3, pruning=p).fit(bags, known) for p in ("none", "tight")]
    assert np.array_equal(*(model.decision_function(bags) for model in models))


def test_the_pool_holds_the_graphs_of_least_density():
    rng = np.random.default_rng(0)
    bags = as_bags([random_graphs(seed, count=3) for seed in range(8)])
    features = rng.integers(2, size=(24, 9)) * 1.0
    weights = rng.random(8)
    reliable = np.arange(8) > 3
    points = features * np.repeat(weights, 3)[:, None]
    squared = ((points[:, None] - points[12:]) ** 2).sum(axis=2)
    density = np.exp(-squared / squared.mean()).sum(axis=1).reshape(8, 3)
    pool = pumgl.margin_graph_pool(bags, features, weights, np.arange(8), reliable)
    assert pool.tolist() == (3 * np.arange(8) + density.argmin(axis=1)).tolist()


def test_no_frequent_pattern_says_what_to_change():
    bags, _, known = molecule_bags(0)
    with pytest.raises(graphbag.InputError, match="Lower --min-support"):
        graphbag.PuMGL(min_support=1000).fit(bags, known)
