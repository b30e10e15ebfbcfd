"""Loading and pulling NCI1, beside a plain loader that matches indexed vertices by key."""

import graphbag
from common import data_folder, header, row, scratch_store, timed

BATCH = 10_000
PLAIN_LOAD = (
    "UNWIND $rows AS row CREATE (:PlainGraph {key: row.key, class: row.class})",
    """UNWIND $rows AS row MATCH (g:PlainGraph {key: row.graph})
    CREATE (g)-[:HAS]->(:PlainVertex {key: row.key, label: row.label})""",
    """UNWIND $rows AS row MATCH (u:PlainVertex {key: row.source}),
        (v:PlainVertex {key: row.target})
    CREATE (u)-[:LINK {label: row.label}]->(v)""",
)
PLAIN_PULL = (
    "MATCH (g:PlainGraph) RETURN g.key, g.class",
    "MATCH (g:PlainGraph)-[:HAS]->(v) RETURN g.key, v.key, v.label",
    "MATCH (u:PlainVertex)-[e:LINK]->(v) RETURN u.key, v.key, e.label",
)


def plain_rows(data):
    graphs = data.graphs
    owners = [graph for graph, count in enumerate(graphs.vertices.counts) for _ in range(count)]
    edges = zip(graphs.global_ends().tolist(), graphs.edges.texts(), strict=True)
    return (
        [{"key": graph, "class": value} for graph, value in enumerate(data.classes)],
        [{"key": v, "graph": owners[v], "label": x} for v, x in enumerate(graphs.vertices.texts())],
        [{"source": u, "target": v, "label": label} for (u, v), label in edges],
    )


def main():
    data = graphbag.read(data_folder() / "NCI1")
    tables, times = plain_rows(data), []
    with scratch_store() as store:
        database = store.database

        def plain_load():
            for cypher, rows in zip(PLAIN_LOAD, tables, strict=True):
                for start in range(0, len(rows), BATCH):
                    database.write(cypher, rows=rows[start : start + BATCH])

        def plain_pull():
            with database.session("READ") as session:
                return [session.run(cypher).values() for cypher in PLAIN_PULL]

        for label in ("PlainGraph", "PlainVertex"):
            database.write(f"CREATE CONSTRAINT FOR (n:{label}) REQUIRE n.key IS UNIQUE")
        for attempt in range(4):  # the best of these is of a warm server, for both sides
            actions = [
                plain_load,
                plain_pull,
                lambda n=attempt: store.load(data, f"whole-{n}", expand=True),
                lambda n=attempt: store.load(data, f"packed-{n}", expand=False),
                lambda n=attempt: store.stored(f"packed-{n}").pull(),
            ]
            times.append([timed(action)[0] for action in actions])
            database.write("MATCH (n:PlainGraph|PlainVertex) DETACH DELETE n")
    load, pull, *ours = map(min, zip(*times, strict=True))
    header("NCI1", "Ours, s", "Plain, s", "Ratio")
    for name, seconds, plain in zip(
        ("Load with vertices", "Load packed", "Pull"), ours, (load, load, pull), strict=True
    ):
        row(name, seconds, plain, f"{plain / seconds:.1f}×")


if __name__ == "__main__":
    main()
