import pickle

import networkx as nx
import numpy as np
import pytest
from sklearn.base import clone
from sklearn.decomposition import KernelPCA
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import graphbag
from graphbag.analytics.embedding import classifier, embedding, selectors
from graphbag.analytics.evaluation.classes import mark
from graphbag.analytics.evaluation.protocol import draw_bags
from graphbag.analytics.methods import BAG_METHODS
from graphbag.core import codec
from samples import drawings

LINE = np.array([0.0, 1, 2, 3, 4, 10, 11, 20])


@pytest.mark.parametrize(
    ("selector", "expected"),
    [
        ("spanning", [3, 20, 11]),
        ("k-centers", [2, 20, 10]),
        ("targetsphere", [10, 0, 4]),
        ("centers", [3, 4, 2]),
        ("border", [20, 11, 10]),
    ],
)
def test_selectors_on_a_line(selector, expected):
    def distances(some):
        return np.abs(LINE[some, None] - LINE[some])

    assert LINE[selectors.select(distances, np.zeros(8), 3, selector, None)].tolist() == expected


@pytest.mark.parametrize("selector", selectors.SELECTORS)
def test_classwise_selection_never_repeats_even_among_equal_graphs(selector):
    groups, rng = np.array([0] * 8 + [1] * 2), np.random.RandomState(0)
    chosen = selectors.select(lambda x: np.zeros((len(x), len(x))), groups, 7, selector, rng)
    assert (len(set(chosen)), np.bincount(groups[chosen]).tolist()) == (7, [5, 2])


def test_the_embedding_is_distances_and_then_kernel_pca():
    (graphs, y), (unseen, _) = drawings(0), drawings(1)
    plain = graphbag.PrototypeEmbedding(6, classwise=True).fit(graphs, y)
    prototypes = [graphs[i] for i in plain.prototype_indices_]
    assert plain.transform(unseen) == pytest.approx(
        graphbag.edit_distances(unseen, prototypes, plain.costs_)
    )
    reduced = clone(plain).set_params(n_components=3).fit(graphs, y)
    twin = KernelPCA(3, kernel="rbf", gamma=reduced.projection_.gamma).fit(plain.transform(graphs))
    assert reduced.transform(unseen) == pytest.approx(twin.transform(plain.transform(unseen)))
    pipeline = make_pipeline(reduced, LogisticRegression())
    assert (
        GridSearchCV(pipeline, {"prototypeembedding__gamma": [1, 2]}, cv=2)
        .fit(graphs, y)
        .best_score_
        > 0.9
    )


def test_a_large_set_needs_no_full_matrix(monkeypatch):
    sizes = []
    monkeypatch.setattr(embedding, "SAMPLE", 20)
    monkeypatch.setattr(
        embedding,
        "edit_distances",
        lambda *x: sizes.append(len(x[0])) or graphbag.edit_distances(*x),
    )
    graphbag.PrototypeEmbedding(5).fit(drawings(0)[0])
    assert sizes == [20]


@pytest.mark.parametrize("method", classifier.METHODS)
def test_every_classifier_learns_and_is_stored_without_a_pickle(method):
    (graphs, y), (unseen, truth) = drawings(0), drawings(1)
    validation = np.arange(len(y)) >= 60 if len(method) % 2 else None
    model = graphbag.PrototypeClassifier(method, costs="unit").fit(graphs, y, validation)
    assert model.score(unseen, truth) > (0.55 if method.startswith("subtree") else 0.85)
    probabilities = model.predict_proba(unseen)
    assert probabilities.sum(axis=1) == pytest.approx(1)
    for copy in (codec.decode(codec.encode(model)), pickle.loads(pickle.dumps(model))):
        assert copy.predict_proba(unseen) == pytest.approx(probabilities)


def test_a_refit_that_differs_is_refused():
    graphs, y = drawings(0)
    model = graphbag.PrototypeClassifier("logistic", costs="unit").fit(graphs, y)
    model.head_.classifier.probe_scores[:] += 1
    with pytest.raises(graphbag.StoreError, match="does not reproduce"):
        codec.decode(codec.encode(model)).predict(graphs)


def test_tiny_and_awkward_sets():
    graphs = [nx.path_graph(n) for n in (0, 1, 2, 7, 8, 9)]
    search = GridSearchCV(
        graphbag.PrototypeClassifier(), {"refit": [True]}, cv=3, error_score="raise"
    )
    assert search.fit(graphs, [0, 0, 0, 1, 1, 1]).predict([nx.path_graph(8)]) == [1]
    multigraphs = [nx.MultiGraph([(0, 1)] * n) for n in (1, 1, 1, 3, 3, 3)]
    assert (
        graphbag.PrototypeClassifier()
        .fit(multigraphs, list("aaabbb"))
        .method_.startswith("subtree")
    )
    with pytest.raises(graphbag.InputError, match="two or more"):
        graphbag.PrototypeClassifier().fit(graphs, [0] * 6)


def test_significance_marks():
    right, wrong = np.ones(20, bool), np.arange(20) >= 6
    assert [mark(right, wrong), mark(wrong, right), mark(right, np.arange(20) >= 5)] == [
        "○",
        "●",
        "",
    ]


@pytest.mark.parametrize("method", BAG_METHODS)
def test_bag_learners_choose_prototypes_for_continuous_attributes(method):
    graphs, y = drawings(0, 450)
    data = graphbag.Dataset.of(graphbag.from_networkx(graphs), classes=y)
    drawn = draw_bags(data, y == "L", labelled=0.6, count=120)
    train = drawn.bag_splits == "train"
    model = BAG_METHODS[method]().fit(drawn.bags[train], drawn.labels[train])
    model = codec.decode(codec.encode(model))
    assert model.prototypes_ is not None
    assert model.score(drawn.bags[~train], drawn.truth[~train]) > (
        0.9 if method == "default" else 0.5
    )
    assert np.isfinite(model.explain(drawn.bags[0]).remainder)


def test_the_commands(store, command, name, tmp_path):
    graphs, y = drawings(0)
    splits = np.repeat(["train", "validation", "test"], 30)
    store.load(graphbag.Dataset.of(graphbag.from_networkx(graphs), classes=y, splits=splits), name)
    path = command.json("distance", name, 0, 3)
    assert path["distance"] == pytest.approx(sum(x["cost"] for x in path["operations"]))
    similar = command.json("similar", name, 0, "--top", 4)
    assert [row["class"] for row in similar] == [y[0]] * 4
    assert (
        similar[0]["distance"] == command.json("distance", name, 0, similar[0]["graph"])["distance"]
    )

    run = command.json(
        "embed", name, "--prototypes", 5, "--selector", "k-centers", "--costs", '{"edge": 2}'
    )["run"]
    rows = store.query(
        """MATCH (run:Run {name: $run})-[:SELECTED]->(p:Prototype)-[:IS]->(g:Graph),
                 (run)-[:EMBEDDED]->(e:Embedding)-[:OF]->(g)
        RETURN e.vector[p.rank - 1] AS own, g.split <> 'test' AS seen""",
        run=run,
    )
    assert rows.values.tolist() == [[0, True]] * 5
    store.load(graphs[:4], f"{name}-new", like=run)
    assert store.embed(f"{name}-new", like=run).to_numpy() == pytest.approx(
        store.model(run).transform(graphs[:4])
    )

    assert command.json("train", name, "--name", f"{name}-m", "--method", "svm")["graphs"] == 60
    command.text("predict", f"{name}-m", name, "--output", tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text().startswith("graph,probability,label\n")
    cypher = """MATCH (:Run {name: $run})-->(p:Prediction)-[:OF]->(g:Graph)
        RETURN avg(toInteger(p.label = g.class)) AS a"""
    assert store.query(cypher, run=f"{name}-m-on-{name}")["a"][0] > 0.9
    table = command.json("evaluate", name, "--method", "default", "--method", "graph-knn")
    assert [row["method"] for row in table] == [
        "default",
        "graph-knn",
        "largest class",
        "graph size",
    ]
    assert (table[0]["accuracy"] > 0.9, table[2]["significance"]) == (True, "●")
    assert "similar" in command.refusal("explain", f"{name}-m", name, 0)
    assert "accuracy" in command.text("evaluate", name)
