"""Retries, other writers, and other people's nodes."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import graphbag
from graphbag.queries import leases
from graphbag.queries.database import Database
from samples import nitro_bags, random_graphs
from stored import delete_all, snapshot, strays


def test_a_transaction_that_is_run_twice_writes_once(store, name, monkeypatch):
    bags, truth, known = nitro_bags(0, 24)

    def work():
        store.load(bags, name, y=known, replace=True, cascade=True)
        store.train(name, f"{name}-m", method="pumgl", max_iter=2, n_features=5)
        store.predict(f"{name}-m", name)
        store.label(name, dict(enumerate(truth)))
        return snapshot(store, name)

    once, transact = work(), Database.transact
    monkeypatch.setattr(
        Database, "transact", lambda *arguments: [transact(*arguments) for _ in "12"][1]
    )
    assert work() == once
    assert len(store.delete(name, cascade=True)["deleted"]) == 3
    assert strays(store) == 0


def test_of_two_writers_of_one_name_one_wins(store, name):
    def load(count):
        with graphbag.connect() as own:
            try:
                return own.load(random_graphs(0, count), name)["graphs"]
            except graphbag.InputError as error:
                assert "already exists" in str(error)

    with ThreadPoolExecutor(4) as pool:
        [winner] = filter(None, pool.map(load, range(20, 24)))
    assert (len(store.dataset(name).graphs), strays(store)) == (winner, 0)


def test_a_live_writer_is_left_alone_and_a_silent_stranger_is_not(
    store, name, monkeypatch, tmp_path
):
    def sweep_from(folder):
        with leases.Holder(folder) as holder:
            leases.sweep(store.database, holder)

    with store.drafting(store.claim(name, "Run", False, False), "Run") as draft:
        draft.nodes("Iteration", "HAS_ITERATION", {"number": [1]})
        sweep_from(tmp_path)
        monkeypatch.setattr(leases, "EXPIRY_SECONDS", -1)
        sweep_from(store.prepare_to_write())
        assert strays(store) == 3  # the root, its lease and its node
        sweep_from(tmp_path)
        assert strays(store) == 0
        with pytest.raises(graphbag.StoreError, match="given up"):
            draft.publish({"kind": "mine"})


def test_a_run_is_not_published_on_a_data_set_that_has_gone(store, pools):
    key = store.stored(pools).key
    with (
        pytest.raises(graphbag.StoreError, match="deleted"),
        store.drafting(store.claim(f"{pools}-m", "Run", False, False), "Run") as draft,
    ):
        store.delete(pools)
        draft.publish({"kind": "mine"}, ON=key)
    assert strays(store) == 0


def test_other_peoples_nodes_are_not_ours(store, name):
    store.prepare_to_write()
    theirs = """CREATE (:Dataset {name: $name, theirs: $name})
        -[:HAS_GRAPH]->(:Graph {key: 'store', theirs: $name}),
        (:Run {name: $name, theirs: $name}), (:Run {name: $name, key: 'lease:x', theirs: $name})"""
    store.query(theirs, write=True, name=name)
    assert name not in store.list()["name"].tolist()
    store.load(random_graphs(0), name)
    delete_all(store, name.__eq__)
    assert (
        store.query(
            "MATCH (n {theirs: $name}) DETACH DELETE n RETURN count(n) AS n", write=True, name=name
        )["n"][0]
        == 4
    )
    constrained = store.query(
        "SHOW CONSTRAINTS YIELD name, labelsOrTypes WHERE name STARTS WITH 'graphbag' RETURN "
        "labelsOrTypes"
    )
    assert constrained["labelsOrTypes"].tolist() == [["GraphBag"]] * 2
