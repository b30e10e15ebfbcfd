"""What every bag learner promises."""

import pickle

import networkx as nx
import numpy as np
import pytest
from rdkit import Chem
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import graphbag
import naive
from graphbag.analytics.methods import BAG_METHODS
from graphbag.core.inputs import as_bags
from samples import labelled, nitro_bags, random_graphs

each_method = pytest.mark.parametrize("method", BAG_METHODS)


def quick(method):
    model = BAG_METHODS[method]()
    return model.set_params(max_iter=2) if "max_iter" in model.get_params() else model


@each_method
def test_the_scikit_learn_contract(method):
    bags, _, known = nitro_bags()
    model = quick(method)
    with pytest.raises(NotFittedError):
        model.predict(bags)
    scores = model.fit(bags, known).decision_function(bags)
    assert np.array_equal(pickle.loads(pickle.dumps(model)).decision_function(bags), scores)
    pipeline = make_pipeline(FunctionTransformer(as_bags), clone(model)).fit(bags, known)
    assert np.array_equal(pipeline.decision_function(bags), scores)
    probabilities = model.predict_proba(bags)
    assert ((probabilities >= 0) & (probabilities <= 1)).all()
    assert probabilities.sum(axis=1) == pytest.approx(1)
    assert set(model.predict(bags)) <= {0, 1}
    for given in (bags, as_bags(bags)):
        search = GridSearchCV(model, {"random_state": [0]}, cv=2, error_score="raise")
        assert 0 <= search.fit(given, known).best_score_ <= 1


@each_method
def test_the_same_scores_after_a_trip_through_neo4j(method, store, pools):
    settings = {"max_iter": 2} if "max_iter" in quick(method).get_params() else {}
    store.train(pools, f"{pools}-model", method=method, **settings)
    data, unseen = store.dataset(pools), nitro_bags(1)[0]
    expected = quick(method).fit(data.bags, data.labels).decision_function(unseen)
    assert np.array_equal(store.model(f"{pools}-model").decision_function(unseen), expected)
    store.load(unseen, f"{pools}-new")
    stored = store.predict(f"{pools}-model", f"{pools}-new").set_index("bag")["score"]
    assert stored[[str(bag) for bag in range(80)]].to_numpy() == pytest.approx(expected)


@pytest.mark.parametrize("method", ["default", "pumgl", "pugl", "pumil", "pnb"])
def test_it_learns_an_easy_task(method):
    (bags, _, known), (unseen, truth, _) = nitro_bags(0, 160), nitro_bags(1, 160)
    settings = {} if method == "default" else {"min_support": 0.1, "max_edges": 3}
    assert quick(method).set_params(**settings).fit(bags, known).score(unseen, truth) > 0.75


@each_method
def test_an_explanation_names_real_parts_of_the_witness(method):
    bags = [
        [nx.relabel_nodes(g, "v{}".format) for g in random_graphs(s, count=3)] for s in range(30)
    ]
    model = quick(method).fit(bags, np.arange(30) % 3 == 0)
    for bag in bags[:5]:
        why, scores = model.explain(bag, top=4), model.graph_scores(bag)
        assert (why.witness, why.score) == (scores.argmax(), pytest.approx(scores.max()))
        assert why.probability == pytest.approx(model.predict_proba([bag])[0, 1])
        for reason in why.reasons:
            assert naive.is_match(reason.subgraph.to_networkx(), bag[why.witness], reason.vertices)
    assert np.isfinite(model.decision_function([[nx.Graph()]])).all()
    assert model.explain([nx.Graph()]).reasons == []


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda bags, y: (bags, np.where(y, 1, -1)), "Libraries disagree"),
        (lambda bags, y: (bags, y[:-1]), "one label for each"),
        (lambda bags, y: (bags, np.arange(80) < 2), "at least 3 positive"),
        (lambda bags, y: (bags, np.ones(80)), "unlabeled or negative"),
        (lambda bags, y: (bags[0][0], [1]), "single graph"),
        (lambda bags, y: ([[], *bags[1:]], y), "Bag 0 has no graphs"),
        (lambda bags, y: ([["CCO"]] * 80, y), "'str'"),
        (lambda bags, y: ([[nx.Graph()]] * 80, y), "empty"),
    ],
)
def test_mistakes_say_what_to_change(change, cause):
    bags, _, known = nitro_bags()
    with pytest.raises(graphbag.InputError, match=cause):
        graphbag.BagClassifier().fit(*change(bags, known))


def test_foreign_graphs_are_refused():
    model = graphbag.BagClassifier().fit(random_graphs(0, count=30), np.arange(30) < 9)
    for graph, cause in (
        (Chem.MolFromSmiles("CC"), "atoms labels"),
        (labelled(nx.path_graph(3), "z"), "new to the model"),
        (labelled(nx.path_graph(3, nx.DiGraph)), "undirected"),
    ):
        with pytest.raises(graphbag.InputError, match=cause):
            model.predict([[graph]])


def test_the_vectorizer_in_a_grid_search():
    molecules = [molecule for bag in nitro_bags()[0] for molecule in bag]
    y = [molecule.HasSubstructMatch(Chem.MolFromSmarts("[N+]")) for molecule in molecules]
    pipeline = make_pipeline(graphbag.SubgraphVectorizer(), LogisticRegression())
    search = GridSearchCV(pipeline, {"subgraphvectorizer__max_edges": [1, 2]}, cv=2).fit(
        molecules, y
    )
    vectorizer = pickle.loads(pickle.dumps(search.best_estimator_[0]))
    assert search.best_score_ > 0.95
    assert "(0:N)-[double]-(1:O)" in vectorizer.get_feature_names_out()


def test_the_vectorizer_counts_occurrences():
    graphs = [labelled(nx.complete_graph(4))]
    vectorizer = graphbag.SubgraphVectorizer(1, max_edges=3, binary=False)
    assert sorted(vectorizer.fit_transform(graphs).toarray()[0]) == [4, 4, 6, 12, 12]
