import networkx as nx
import numpy as np
import pytest

import graphbag
from graphbag.core.errors import DependentsError
from graphbag.queries import drafts, schema
from graphbag.workflows import findings, load
from samples import NITRO_OPTIONS, contents, nitro_table, random_graphs, structure


def count_nodes(store):
    return store.query("MATCH (node:GraphBag) WHERE NOT node:Store RETURN count(*) AS n")["n"][0]


def test_a_data_set_comes_back_whole(store, write, name, monkeypatch):
    monkeypatch.setattr(drafts, "BATCH", 7)
    monkeypatch.setattr(drafts, "CHUNK_BYTES", 1000)
    data = graphbag.read(write("pools.csv", nitro_table()), **NITRO_OPTIONS)
    assert store.load(data, name).items() >= data.counts().items()
    back = store.dataset(name)
    assert (contents(back), back.sources.tolist()) == (contents(data), data.sources.tolist())
    members = store.query(
        """MATCH (:Dataset {name: $name})-[:HAS_BAG]->(bag:Bag)-[:CONTAINS]->(graph:Graph)
        WITH bag, graph ORDER BY graph.index
        RETURN bag.index AS bag, collect(graph.index) AS graphs ORDER BY bag""",
        name=name,
    )
    assert members["graphs"].tolist() == contents(data)["bags"]


def test_any_graph_survives_packing_and_shows_as_vertices(store, name):
    graph = nx.MultiDiGraph()
    graph.add_node("a`b", label='"x"', name=0.1, key=1e300, small=1)
    graph.add_node("007", label="é", name=2)
    graph.add_edges_from([("a`b", "007"), ("a`b", "007"), ("007", "007")], label="}", w=0.5)
    graphs = graphbag.from_networkx([graph, nx.MultiDiGraph()])
    store.load(graphs, name)
    assert structure(store.dataset(name).graphs) == structure(graphs)
    edges = store.query(
        """MATCH (:Dataset {name: $name})-[:HAS_GRAPH]->()-[:HAS_VERTEX]->(u:Vertex)-[e:EDGE]->(v)
        RETURN u.id, u.attribute_name, e.label, e.w, v.label ORDER BY u.id""",
        name=name,
    )
    assert edges.values.tolist() == [["007", 2, "}", 0.5, "é"], *[["a`b", 0.1, "}", 0.5, "é"]] * 2]


def test_a_large_load_is_packed_until_it_is_expanded(store, name, monkeypatch, caplog):
    monkeypatch.setattr(load, "VERTEX_BUDGET", 5)
    report = store.load(random_graphs(0), name)
    cypher = "MATCH (:Dataset {name: $name})-->(:Graph)-->(v:Vertex) RETURN count(v) AS n"
    assert "graphbag expand" in caplog.text
    assert store.query(cypher, name=name)["n"][0] == 0
    assert [store.expand(name, ids)["expanded"] for ids in (["2"], (), ())] == [1, 5, 0]
    assert store.query(cypher, name=name)["n"][0] == report["vertices"]


def test_occurrences_name_real_vertices(store, pools):
    table = store.mine(pools, 0.3, max_edges=3)
    rows = store.query(
        """MATCH (:Run {name: $run})-[:FOUND]->(s:Subgraph)-[o:OCCURS_IN]->(g:Graph)
        MATCH (s)-[:HAS_VERTEX]->(a:PatternVertex)-[e:EDGE]->(b)
        RETURN s.rank AS rank, s.support AS support, count(DISTINCT g) AS graphs,
               min(EXISTS { (g)-[:HAS_VERTEX]->({id: o.vertices[a.index], label: a.label})
                   -[:EDGE {label: e.label}]-({id: o.vertices[b.index], label: b.label}) }) AS real
        ORDER BY rank""",
        run=table.attrs["run"],
    )
    assert rows["support"].tolist() == rows["graphs"].tolist() == table["support"].tolist()
    assert rows["real"].all()


def test_the_occurrence_budget_is_announced(store, pools, monkeypatch, caplog):
    monkeypatch.setattr(findings, "OCCURRENCE_BUDGET", 30)
    run = store.mine(pools, 0.3, top=3).attrs["run"]
    cypher = "MATCH (:Run {name: $run})-[:FOUND]->(s) RETURN COUNT { (s)-[:OCCURS_IN]->() } AS n"
    assert store.query(cypher, run=run)["n"].tolist() == [10, 10, 10]
    assert "at most 10" in caplog.text


def test_delete_asks_for_dependent_runs_and_then_leaves_nothing(store, write, name):
    store.prepare_to_write()
    before = count_nodes(store)
    store.load(write("pools.csv", nitro_table()), name, **NITRO_OPTIONS)
    store.train(name, f"{name}-model", method="pumgl", max_iter=1)
    run = store.predict(f"{name}-model", name).attrs["run"]
    with pytest.raises(DependentsError, match=f"{name}-model.*{run}"):
        store.delete(name)
    with pytest.raises(DependentsError):
        store.load(random_graphs(0), name, replace=True)
    assert store.delete(name, cascade=True) == {"deleted": [name, f"{name}-model", run]}
    assert count_nodes(store) == before


def test_a_name_is_replaced_only_on_request(store, name):
    store.load(random_graphs(0, count=3), name)
    with pytest.raises(graphbag.InputError, match="--replace"):
        store.load(random_graphs(0, count=4), name)
    with pytest.raises(graphbag.InputError, match="name of a data set"):
        store.mine(name, 1, name=name, replace=True)
    assert store.load(random_graphs(0, count=5), name, replace=True)["graphs"] == 5
    assert store.show(name)["graphs"] == len(store.dataset(name).graphs) == 5


def test_opaque_labels_need_the_users_word(store, name):
    graphs, y = random_graphs(0, count=40), np.arange(40) % 3 == 0
    store.load(graphs, name, y=y)
    store.train(name, f"{name}-model", method="pumgl", max_iter=1)
    store.load(graphs, f"{name}-other")
    with pytest.raises(graphbag.InputError, match="--like"):
        store.predict(f"{name}-model", f"{name}-other")
    store.load(graphs, f"{name}-like", like=f"{name}-model")
    assert len(store.predict(f"{name}-model", f"{name}-like")) == 40


def test_a_newer_store_is_refused(store, pools):
    cypher = "MATCH (store:GraphBag {key: 'store'}) SET store.format = $format"
    store.query(cypher, write=True, format=schema.FORMAT_VERSION + 1)
    try:
        with pytest.raises(graphbag.StoreError, match="Upgrade graphbag"):
            graphbag.connect()
    finally:
        store.query(cypher, write=True, format=schema.FORMAT_VERSION)


def test_cypher_is_read_only_unless_told(store):
    with pytest.raises(graphbag.StoreError, match="--write"):
        store.query("CREATE (:Oops)")
    assert store.query("MATCH (n:Oops) RETURN n").empty
