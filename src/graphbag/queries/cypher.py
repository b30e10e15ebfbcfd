"""Running Cypher that the user wrote or chose."""

from collections.abc import Mapping
from typing import Any

import neo4j
from neo4j.graph import Node, Path, Relationship

from graphbag.queries.database import Database, Row


def run(
    database: Database, cypher: str, parameters: Mapping[str, Any], write: bool
) -> tuple[list[str], list[Row]]:
    """Return the column names and the rows, as plain values. It is never retried."""
    with database.session(neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS) as session:
        if write:
            return _fetched(session.run(cypher, dict(parameters)))
        # The driver promises no more than routing from the access mode, so never commit either.
        with session.begin_transaction() as transaction:
            fetched = _fetched(transaction.run(cypher, dict(parameters)))
            transaction.rollback()
            return fetched


def _fetched(result: neo4j.Result) -> tuple[list[str], list[Row]]:
    return list(result.keys()), [_plain(dict(record)) for record in result]


def _plain(value: Any) -> Any:
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Path):
        return [_plain(node) for node in value.nodes]
    if isinstance(value, Node | Relationship | dict):
        return {name: _plain(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return f"<{len(value)} bytes>" if isinstance(value, bytes | bytearray) else str(value)
