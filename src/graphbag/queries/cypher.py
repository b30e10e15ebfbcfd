"""Running Cypher that the user wrote or chose."""

from collections.abc import Iterator, Mapping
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


def graph_rows(database: Database, cypher: str) -> Iterator[tuple[dict, dict, dict]]:
    """Yield each row's plain values, and its nodes and relationships by their element ids."""
    with database.session(neo4j.READ_ACCESS) as session, session.begin_transaction() as transaction:
        yield from map(_taken_apart, transaction.run(cypher))
        transaction.rollback()


def _taken_apart(record: neo4j.Record) -> tuple[dict, dict, dict]:
    values, nodes, links = {}, {}, {}
    for name, value in record.items():
        entities = list(_entities(value))
        if not entities and value != []:
            values[name] = _plain(value)
        for entity in entities:
            if isinstance(entity, Node):
                label = ":".join(sorted(entity.labels))
                nodes[entity.element_id] = {"label": label} | _plain(entity)
            else:
                ends = (end.element_id for end in entity.nodes)
                links[entity.element_id] = (*ends, {"label": entity.type} | _plain(entity))
    return values, nodes, links


def _entities(value: Any) -> Iterator[Any]:
    if isinstance(value, Node | Relationship):
        yield value
    elif isinstance(value, Path | list):
        for part in [*value.nodes, *value] if isinstance(value, Path) else value:
            yield from _entities(part)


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
