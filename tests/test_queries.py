"""Each named query, on real runs."""

import io
import zipfile
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

import graphbag
from graphbag.queries.library import favourites, named_queries
from graphbag.server.browser import style_command
from samples import drawings, nitro_bags


@pytest.fixture(scope="module")
def runs(home):
    bags, _, known = nitro_bags()
    graphs, classes = drawings(0, 60)
    classes[0] = "V"  # a wrong class, for the classifier to disagree with
    with graphbag.connect() as store:
        store.load(bags, "q-pools", y=known, expand=False)
        store.load(
            graphbag.Dataset.of(graphbag.from_networkx(graphs), classes=classes), "q-letters"
        )
        store.train("q-pools", "q-default")
        store.train("q-pools", "q-pumgl", method="pumgl", max_iter=3)
        store.train("q-letters", "q-reader", method="graph-knn", costs="unit")
        tables = {x: store.predict(f"q-{x}", "q-pools") for x in ("default", "pumgl")}
        tables["reader"] = store.predict("q-reader", "q-letters")
        tables["vectors"] = store.embed("q-letters", name="q-space", n_prototypes=4)
        tables["mined"] = store.mine("q-pools", 0.2, max_edges=3, name="q-mined")
    return tables


def test_subgraph_queries(store, runs):
    top = store.query("top-subgraphs", run="q-mined", limit=5)
    assert (
        top[["subgraph", "support"]].values.tolist()
        == runs["mined"][["smarts", "support"]][:5].values.tolist()
    )
    found = graphbag.mine(store.dataset("q-pools").graphs, 0.2, 3).best()
    drawn = store.query("subgraph-in-graph", run="q-mined", rank=len(found))
    assert set(drawn["graph"]) == {str(found.containing(-1)[0])}
    assert drawn["in_subgraph"].sum() == found.edge_counts[-1]
    together = store.query("subgraphs-together", run="q-mined", top=4)
    assert {(a, b): n for a, b, n in together[["rank", "other_rank", "together"]].values} == {
        (a + 1, b + 1): len(np.intersect1d(found.containing(a), found.containing(b)))
        for a, b in combinations(range(4), 2)
    }


def test_prediction_queries(store, runs):
    default, pumgl = runs["default"], runs["pumgl"].set_index("bag")
    hidden = default[default["known"] == "unlabeled"].head(3)[
        ["bag", "probability", "label", "witness"]
    ]
    assert (
        store.query("hidden-positives", run="q-default", limit=3).values.tolist()
        == hidden.values.tolist()
    )
    why = store.query("why-this-bag", run="q-default", bag=default["bag"][0])
    reasons = store.explain("q-default", "q-pools", default["bag"][0], top=99).reasons
    assert set(why["witness"]) == {default["witness"][0]}
    assert any(x.contribution == pytest.approx(why["contribution"][0]) for x in reasons)
    assert (
        store.query("best-predictions", run="q-default")["graph"].tolist()
        == default["witness"][:2].tolist()
    )
    differing = default["bag"][default["label"] != pumgl["label"][default["bag"]].to_numpy()]
    assert (
        set(store.query("disagreements", run="q-default", other="q-pumgl", limit=99)["id"])
        == set(differing)
        != set()
    )


def test_pumgl_queries(store, runs):
    iterations = store.model("q-pumgl").iterations_
    reliable = store.query("reliable-negatives", run="q-pumgl", limit=99)
    assert (
        sorted(map(int, reliable["bag"]))
        == np.flatnonzero(iterations[-1].reliable_negative).tolist()
    )
    assert store.query("bag-weights", run="q-pumgl", bag=1)["weight"].tolist() == [
        x.weights[1] for x in iterations
    ]
    pool = store.query("margin-graph-pool", run="q-pumgl-on-q-pools")
    assert (list(map(int, pool["graph"])), pool["in_positive_bag"].sum()) == (
        sorted(iterations[-1].pool),
        20,
    )


def test_graph_queries(store, runs):
    wrong = runs["reader"].query("label != known")
    assert (
        store.query("misclassified", run="q-reader")["graph"].tolist()
        == wrong["graph"].tolist()
        != []
    )
    prototypes = store.query("prototypes", run="q-space")
    assert (
        prototypes["graphs"].tolist()
        == np.bincount(runs["vectors"].to_numpy().argmin(axis=1)).tolist()
    )
    assert [nearest[0] for nearest in prototypes["nearest"]] == prototypes["prototype"].tolist()
    assert list(map(len, store.query("some-graphs", dataset="q-letters")["vertices"])) == [3, 3, 4]


@pytest.mark.parametrize("query", named_queries().values(), ids=named_queries())
def test_no_query_scans_the_database(store, runs, query):
    def operators(plan):
        return [
            plan["operatorType"],
            *(x for child in plan.get("children", ()) for x in operators(child)),
        ]

    values = {
        x.name: "q-default-on-q-pools" if x.default is None else x.default for x in query.parameters
    }
    with store.database.session("READ") as session:
        plan = session.run(f"PROFILE\n{query.cypher}", values).consume().profile
    assert not [name for name in operators(plan) if "Scan" in name]


def test_the_command(command, runs):
    assert [row["name"] for row in command.json("query")] == list(named_queries())
    lines = command.text(
        "query", "hidden-positives", "--param", "run=q-default", "--param", "limit=2", "--csv"
    ).splitlines()
    assert (lines[0], len(lines)) == ("bag,probability,label,witness", 3)
    assert "--param bag=" in command.refusal("query", "why-this-bag")
    assert "must name an embedding" in command.refusal(
        "query", "prototypes", "--param", "run=q-mined"
    )
    assert "no query 'nonsense'" in command.refusal("query", "nonsense")


def test_favourites_and_compose_follow_their_sources():
    archive = zipfile.ZipFile(io.BytesIO(favourites()))
    assert [archive.read(x).decode() for x in archive.namelist()] == [
        x.cypher for x in named_queries().values()
    ]
    assert style_command() in (Path(__file__).parents[1] / "docker-compose.yml").read_text()
