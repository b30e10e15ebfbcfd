import numpy as np
import pytest
from sklearn import metrics as reference

import graphbag
from graphbag.analytics.evaluation import metrics, splits
from graphbag.core.inputs import as_bags
from samples import nitro_bags, random_graphs


def test_metrics_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    truth, scores = rng.random(50) < 0.4, rng.integers(5, size=50)
    names = ("f1", "precision", "recall", "accuracy")
    expected = {name: getattr(reference, f"{name}_score")(truth, scores > 2) for name in names}
    expected["auc"] = reference.roc_auc_score(truth, scores)
    assert metrics.against_truth(truth, scores, scores > 2) == pytest.approx(expected)
    assert metrics.against_labels(truth, np.zeros(50), truth)["enrichment"] == pytest.approx(1)
    assert metrics.against_labels(truth, truth * 1.0, truth)["enrichment"] == pytest.approx(
        1 / truth.mean()
    )


def test_bags_that_share_graphs_stay_on_one_side():
    graphs, rng = random_graphs(0, count=101), np.random.default_rng(0)
    paired = as_bags([[graphs[i], graphs[50 + i // 2]] for i in range(50)])
    test = splits.hold_out(splits.clusters(paired), np.arange(50) % 3 == 0, rng)
    assert (splits.shared_graphs(paired, test), 12 <= test.sum() <= 18) == (0, True)
    tangled = as_bags([[graphs[i], graphs[100]] for i in range(50)])
    test = splits.hold_out(splits.clusters(tangled), np.zeros(50, int), rng)
    assert (splits.shared_graphs(tangled, test), test.sum()) == (1 / 16, 15)


def test_without_truth_it_claims_no_accuracy(command, pools):
    rows = command.json("evaluate", pools, "--repeats", 2)
    assert [row["method"] for row in rows] == ["default", "all positive", "bag size", "graph size"]
    assert not {"auc", "f1", "accuracy"} & rows[0].keys()
    assert rows[0]["labelled_auc"] > rows[1]["labelled_auc"] == 0.5
    assert rows[1]["enrichment"] == pytest.approx(1)
    assert "hidden positives" in command.text("evaluate", pools, "--repeats", 1)


def test_a_sweep_with_whole_labels(store, name):
    bags, truth, _ = nitro_bags(0, 120)
    store.load(bags, name, y=truth)
    table = store.evaluate(
        name, ["default", "pnb"], labelled=[0.4, 0.8], n_features=[5, 9], repeats=2
    )
    rows = table.set_index("method")
    assert rows.loc["pnb", ["labelled", "n_features"]].values.tolist() == [
        [0.4, 5],
        [0.4, 9],
        [0.8, 5],
        [0.8, 9],
    ]
    assert (rows.loc["default", "auc"] > 0.9).all()
    assert rows.loc["all positive", "f1"].tolist() == pytest.approx([2 / 3] * 2)
    assert rows["auc_se"].notna().all()


def test_a_stored_split_is_honoured_and_never_trained_on(store, name):
    bags, truth, _ = nitro_bags(0, 120)
    test = np.arange(120) >= 80
    labels = np.where(truth != test, "positive", "negative")  # the test side's labels are reversed
    split = np.where(test, "test", "train")
    store.load(graphbag.Dataset.of(as_bags(bags), labels=labels, bag_splits=split), name)
    assert store.evaluate(name, repeats=1)["auc"][0] < 0.05
    assert store.train(name, f"{name}-model")["bags"] == 80
    table = store.predict(f"{name}-model", name)
    assert table["out_of_fold"].tolist() == (table["bag"].astype(int) < 80).tolist()
    bag = table[~table["out_of_fold"]].iloc[0]
    assert store.explain(f"{name}-model", name, bag["bag"]).witness == bag["witness"]
