import networkx as nx
import numpy as np
import pytest
from rdkit import Chem
from scipy import optimize, sparse
from scipy.special import expit

import graphbag
from graphbag.analytics import subtrees
from graphbag.analytics.adjacency import adjacency
from graphbag.analytics.bags import calibration, classifier, noisy_or
from graphbag.analytics.rings import ring_edges
from graphbag.core.inputs import as_bags, as_graphs
from samples import nitro_bags, random_graphs


@pytest.fixture(scope="module")
def fitted():
    bags, truth, known = nitro_bags(0, 200)
    return graphbag.BagClassifier().fit(bags, known), bags, truth, known


def test_it_finds_the_hidden_positives_and_their_share(fitted):
    model, bags, truth, known = fitted
    low, high = model.prior_interval_
    assert model.signal_
    assert low < truth.mean() < high
    assert (model.oof_.positive == truth)[~known].mean() > 0.9
    assert expit(model.decision_function(bags)) == pytest.approx(model.predict_proba(bags)[:, 1])


def test_the_nitro_group_gets_the_blame(fitted):
    model, molecule = fitted[0], Chem.MolFromSmiles("CCc1ccccc1[N+](=O)[O-]")
    why = model.explain([Chem.MolFromSmiles("CCO"), molecule], top=1000)
    assert (why.witness, why.vertex_scores.argmax() >= 8) == (1, True)
    for reason in why.reasons:
        query = Chem.MolFromSmarts(reason.smarts)
        assert set(reason.vertices) in map(set, molecule.GetSubstructMatches(query))
    size = model.features_.transform(why.graph).toarray()[0, -3:] @ model.coef_[-3:]
    assert why.remainder == pytest.approx(size, abs=1e-5)
    assert why.vertex_scores.sum() == pytest.approx(sum(x.contribution for x in why.reasons))


def test_findings_are_distinct_and_their_supports_are_true(fitted):
    model, bags, _, known = fitted
    assert len(set(model.subgraphs_)) == len(model.subgraphs_) > 5
    assert "N" in model.findings_[0].subgraph.vertices
    for finding in model.findings_:
        query = Chem.MolFromSmarts(finding.subgraph.to_smarts())
        holds = np.array([any(m.HasSubstructMatch(query) for m in bag) for bag in bags])
        assert finding.details["positive_support"] == pytest.approx(holds[known].mean(), abs=0.05)
        assert 0 <= finding.details["stability"] <= 1


def test_out_of_fold_scores_come_from_the_fold_models(fitted):
    model, bags, _, _ = fitted
    for fold in range(classifier.FOLDS):
        held_out = np.flatnonzero(model.folds_ == fold)
        scores = model.without_fold(fold).decision_function([bags[b] for b in held_out])
        assert scores == pytest.approx(model.oof_scores_[held_out], abs=1e-4)


def test_shuffled_labels_give_no_estimates(fitted):
    bags, known = as_bags(fitted[1]), fitted[3]
    shuffles = (np.random.default_rng(seed).permutation(known) for seed in range(20))
    silent = [m for y in shuffles if not (m := graphbag.BagClassifier().fit(bags, y)).signal_]
    assert len(silent) >= 18
    assert (silent[0].prior_, "prior" in silent[0].summary()) == (None, False)
    assert 0 < silent[0].oof_.positive.mean() < 1


def test_a_given_prior_and_known_negatives(fitted):
    _, bags, truth, known = fitted
    model = graphbag.BagClassifier(prior=0.4).fit(bags, known)
    assert (model.prior_, model.oof_.probabilities.mean()) == pytest.approx((0.4, 0.4), abs=0.01)
    whole = graphbag.BagClassifier().fit(bags, np.where(truth, "positive", "negative"))
    assert whole.prior_ == pytest.approx(0.5)
    assert (whole.oof_.positive == truth).mean() > 0.95
    with pytest.raises(graphbag.InputError, match=r"between 0.25 and 1"):
        graphbag.BagClassifier(prior=0.1).fit(bags, known)


def test_past_its_budget_it_fits_on_a_sample_and_scores_all(fitted, monkeypatch):
    monkeypatch.setattr(classifier, "MAX_TRAINING_VERTICES", 3000)
    _, bags, truth, known = fitted
    model = graphbag.BagClassifier().fit(bags, known)
    assert model.features_.graphs < 0.7 * sum(map(len, bags))
    assert (model.oof_.positive == truth).mean() > 0.85


@pytest.mark.parametrize("share", [0.03, 0.3, 0.7])
def test_calibration_recovers_a_known_share(share):
    rng = np.random.default_rng(0)
    truth = rng.random(30_000) < share
    scores = rng.normal(2.5 * truth)
    labels = np.where(truth & (rng.random(len(truth)) < 0.4), "positive", "unlabeled")
    found = calibration.calibrate(scores, np.ones(len(truth)), labels, None)
    exact = expit(2.5 * scores - 2.5**2 / 2 + np.log(share / (1 - share)))
    assert found.share == pytest.approx(share, rel=0.15)
    assert np.abs(expit(found.logits(scores, np.ones(len(truth)))) - exact).mean() < 0.03


def test_the_optimiser_agrees_with_a_general_one(monkeypatch):
    monkeypatch.setattr(noisy_or, "TOLERANCE", 1e-10)
    rng = np.random.default_rng(0)
    bags = as_bags([random_graphs(seed, count=1 + seed % 3) for seed in range(30)])
    x, targets, weights = rng.normal(size=(60, 4)), rng.random((30, 2)), rng.random((30, 2))
    theta, b = noisy_or.fit_noisy_or(sparse.csr_array(x), bags, targets, weights, 2.0, 0.6)

    def loss(p, column):
        q = 1 - np.exp(-bags.sum(np.log1p(np.exp(x @ p[:4] + p[4]))) / bags.sizes**0.6)
        fit = targets[:, column] * np.log(q) + (1 - targets[:, column]) * np.log(1 - q)
        return -weights[:, column] @ fit + (p[:4] / 2.0) @ (p[:4] / 2.0) / 2

    for column in range(2):
        best = optimize.minimize(loss, np.zeros(5), args=(column,)).x
        assert [*theta[:, column], b[column]] == pytest.approx(best, abs=1e-2)


@pytest.mark.parametrize("seed", range(5))
def test_rings_and_colours_agree_with_their_twins(seed):
    graphs = random_graphs(seed, count=12, vertices=9, edges=8, multi=seed % 2 == 1)
    packed = as_graphs(graphs)
    on_ring = ring_edges(adjacency(packed, np.zeros(2, int)), len(packed.edges))
    bridges = [set(map(frozenset, nx.bridges(graph))) for graph in graphs]
    assert on_ring.tolist() == [
        u == v or frozenset((u, v)) not in found
        for g, found in zip(graphs, bridges, strict=True)
        for u, v in g.edges()
    ]

    def unfolded(graph, v, depth):
        around = (
            [(x, unfolded(graph, w, depth - 1)) for _, w, x in graph.edges(v, data="label")]
            if depth
            else []
        )
        return graph.nodes[v]["label"], tuple(sorted(around))

    counted = subtrees.census(packed, 2)
    trees = [unfolded(graph, v, 2) for graph in graphs for v in graph]
    colours = counted.colours[counted.layers == 2].tolist()
    assert len(set(trees)) == len(set(colours)) == len(set(zip(trees, colours, strict=True)))


def test_predict_and_explain_agree_and_labels_go_round_again(store, pools, command, write):
    model = f"{pools}-model"
    assert store.train(pools, model)["signal"]
    table = store.predict(model, pools)
    assert table["out_of_fold"].all()
    best = table[table["known"] == "unlabeled"].iloc[0]
    why = command.json("explain", model, pools, best["bag"])
    assert (why["witness"], why["out_of_fold"]) == (best["witness"], True)
    assert why["probability"] == pytest.approx(best["probability"], abs=1e-5)
    parts = (
        why["intercept"] + why["remainder"] + sum(x["contribution"] for x in why["contributions"])
    )
    assert parts == pytest.approx(why["score"])
    because = store.query(
        """MATCH (:Run {name: $run})-[:PREDICTED]->(p)-[:OF]->({id: $bag}),
                 (p)-[b:BECAUSE]->(s:Subgraph)-[:OCCURS_IN]->(g)<-[:WITNESS]-(p)
        RETURN b.contribution AS contribution ORDER BY contribution DESC""",
        run=table.attrs["run"],
        bag=best["bag"],
    )
    assert because["contribution"][0] > 0

    checked = write("checked.csv", f"bag,label\n{best['bag']},positive\np1,negative\np3,\n")
    report = command.json("label", pools, checked)
    assert (report["changed"], report["positive"], report["negative"]) == (2, 21, 1)
    cypher = "MATCH (:Dataset {name: $name})-[:HAS_BAG]->(b {label: 'negative'}) RETURN b.id AS id"
    assert store.query(cypher, name=pools)["id"].tolist() == ["p1"]
    assert not store.predict(model, pools)["out_of_fold"].any()
    assert store.train(pools, model, replace=True, cascade=True)["positive"] == 21
    assert "no bag 'zzz'" in command.refusal(
        "label", pools, write("x.csv", "bag,label\nzzz,positive\n")
    )
