"""Looking at the store as a whole, and tidying it."""

from graphbag.queries.catalog import find
from graphbag.queries.results import rows
from samples import contents

COUNTS = """MATCH (root:GraphBag {name: $name}) WITH root.key AS key
    MATCH (node:GraphBag) WHERE node.key STARTS WITH key
    RETURN count(node), sum(COUNT { (node)-->() }),
           sum(COUNT { (node)-[:HAS_VERTEX]->()-[:EDGE]->() }),
           sum(CASE WHEN node:Bag AND node.label = 'positive' THEN 1 ELSE 0 END)"""
STRAYS = """MATCH (root:GraphBag) WHERE root.name IS NOT NULL
    WITH collect(root.key) + 'store' AS roots
    MATCH (node:GraphBag)
    WHERE CASE WHEN node.key IS NULL THEN NOT EXISTS { ()-[:HAS_VERTEX]->(node) }
               ELSE NOT split(node.key, ':')[0] IN roots END
    RETURN count(node) AS strays"""


def results(store, name):
    return rows(store.database, find(store.database, name))


def snapshot(store, prefix=""):
    """Everything published under a prefix, in a form that compares."""
    found = {}
    for name, kind in store.list()[["name", "kind"]].values.tolist():
        if name.startswith(prefix):
            held = contents(store.dataset(name)) if kind == "dataset" else results(store, name)
            found[name] = store.query(COUNTS, name=name).values.tolist(), held
    return found


def strays(store):
    """Count our nodes that belong to nothing published."""
    return store.query(STRAYS)["strays"][0]


def delete_all(store, chosen):
    for name, kind in store.list()[["name", "kind"]].values.tolist():
        if kind == "dataset" and chosen(name):
            store.delete(name, cascade=True)
