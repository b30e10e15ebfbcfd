"""A data set or run as batches of plain rows, and those rows as a new draft."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import neo4j

from graphbag.core.errors import InputError
from graphbag.queries.database import Database
from graphbag.queries.drafts import Draft

BATCH = 1_000
LABELS = (
    *("Graph", "Bag", "Chunk", "Labelling"),
    *("Model", "Subgraph", "Iteration", "Weight", "Prediction", "Prototype", "Embedding"),
)
ROOT_LINKS = ("ON", "SAW", "USED")  # these leave a published root; LINKS are all the others
LINKS = (
    *("HAS_GRAPH", "HAS_BAG", "HAS_CHUNK", "CONTAINS", "LABELLED_BY"),
    *("TRAINED", "FOUND", "OCCURS_IN", "HAS_ITERATION", "POOLED", "ASSIGNED"),
    *("PREDICTED", "OF", "WITNESS", "BECAUSE", "SELECTED", "IS", "EMBEDDED"),
)
_OWNED = "MATCH (node:GraphBag) WHERE node.key STARTS WITH $root"


def root_of(database: Database, root: str) -> dict[str, Any]:
    """Return a root's properties, and the keys that it links to outside itself."""
    found = database.read(
        """MATCH (root:GraphBag {key: $root})
        RETURN properties(root) AS properties,
               [(root)-[link:ON|SAW|USED]->(other:GraphBag) | [type(link), other.key]] AS links""",
        root=root,
    )
    return found[0] if found else {}


def node_batches(database: Database, root: str) -> Iterator[list]:
    """Yield rows of a label and properties. Vertices are left out: they follow from the rest."""
    returning = "RETURN split(node.key, ':')[1] AS label, properties(node) AS properties"
    return _batches(database, f"{_OWNED} + ':' {returning}", root)


def link_batches(database: Database, root: str) -> Iterator[list]:
    """Yield rows of a type, two keys and properties."""
    cypher = f"""{_OWNED}
        MATCH (node)-[link:{"|".join(sorted(LINKS))}]->(target:GraphBag)
        RETURN type(link), node.key, target.key, properties(link)"""
    return _batches(database, cypher, root)


def _batches(database: Database, cypher: str, root: str) -> Iterator[list]:
    with database.session(neo4j.READ_ACCESS) as session:
        rows = map(list, session.run(cypher, root=root))
        while batch := list(islice(rows, BATCH)):
            yield batch


def write_nodes(draft: Draft, batch: list) -> None:
    for label, rows in _by_first(batch, LABELS).items():
        # A graph is marked as expanded when its vertices are written again.
        dropped = {"expanded": None, "name": None}
        nodes = [x | dropped | {"key": f"{draft.key}:{x['key'].partition(':')[2]}"} for [x] in rows]
        draft.write(
            f"UNWIND $nodes AS row CREATE (node:GraphBag:{label}) SET node = row", nodes=nodes
        )


def write_links(draft: Draft, batch: list, rekey: Callable[[str], str]) -> None:
    for link, rows in _by_first(batch, LINKS).items():
        draft.write(
            f"""UNWIND $links AS row
            MATCH (source:GraphBag {{key: row[0]}}) MATCH (target:GraphBag {{key: row[1]}})
            CREATE (source)-[link:{link}]->(target) SET link = row[2]""",
            links=[[rekey(source), rekey(target), values] for source, target, values in rows],
        )


def _by_first(batch: list, allowed: tuple[str, ...]) -> dict[str, list]:
    """Group rows by their label or type, which goes into Cypher, and so must be one of ours."""
    groups = defaultdict(list)
    for name, *rest in batch:
        if name not in allowed:
            raise InputError(f"The backup holds a {name!r}, which graphbag never writes.")
        groups[name].append(rest)
    return groups
