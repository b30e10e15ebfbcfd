"""Reading a run's results back."""

from graphbag.core.subgraph import Subgraph
from graphbag.queries.catalog import Entry
from graphbag.queries.database import Database, Row
from graphbag.queries.drafts import key_prefix, require_published

PAGE = 20_000

# For each kind of run: the label of its results, and what to return for each `node`.
_SUBGRAPHS = (
    "Subgraph",
    """RETURN node.rank AS rank, node.support AS support, node.score AS score, node.edges AS edges,
              node.positive_support AS positive_support,
              node.unlabeled_support AS unlabeled_support,
              node.stability AS stability, node.code AS code, node.smarts AS smarts""",
)
_RESULTS = {
    "mine": _SUBGRAPHS,
    "train": _SUBGRAPHS,
    "embed": (
        "Embedding",
        "MATCH (node)-[:OF]->(graph) RETURN graph.id AS graph, node.vector AS vector",
    ),
    "predict": (
        "Prediction",
        """MATCH (node)-[:OF]->(item)
        OPTIONAL MATCH (node)-[:WITNESS]->(witness)
        RETURN CASE WHEN item:Bag THEN item.id END AS bag,
               CASE WHEN item:Graph THEN item.id END AS graph,
               node.probability AS probability, node.label AS label, witness.id AS witness,
               node.score AS score, node.out_of_fold AS out_of_fold""",
    ),
}


def rows(database: Database, run: Entry) -> list[Row]:
    return _paged(database, run.key, *_RESULTS[run.kind])


def subgraphs(database: Database, run: str) -> list[Subgraph]:
    found = _paged(
        database,
        run,
        "Subgraph",
        """RETURN COLLECT { MATCH (node)-[:HAS_VERTEX]->(v)
                         RETURN v.label ORDER BY v.index } AS vertices,
               COLLECT { MATCH (node)-[:HAS_VERTEX]->(u)-[e:EDGE]->(v)
                         RETURN [u.index, v.index, e.label] ORDER BY e.index } AS edges,
               node.directed AS directed, node.inner AS inner""",
    )
    return [
        Subgraph(tuple(x["vertices"]), tuple(map(tuple, x["edges"])), x["directed"], x["inner"])
        for x in found
    ]


def _paged(database: Database, run: str, label: str, returning: str) -> list[Row]:
    found: list[Row] = []
    while page := database.read(
        f"""UNWIND range($first, $first + $page - 1) AS ordinal
        MATCH (node:GraphBag {{key: $prefix + toString(ordinal)}})
        {returning}, ordinal ORDER BY ordinal""",
        first=len(found),
        page=PAGE,
        prefix=key_prefix(run, label),
    ):
        found += ({name: x for name, x in row.items() if name != "ordinal"} for row in page)
    require_published(database, run)
    return found
