"""Graphs from the rows of a Cypher query over the user's own nodes."""

from collections.abc import Iterable, Mapping
from typing import Any

from graphbag.core.dataset import Dataset
from graphbag.core.errors import InputError
from graphbag.loaders.documents import Document, collect
from graphbag.loaders.formats import finish, reading_with
from graphbag.loaders.tables import cell_text

Row = tuple[Mapping[str, Any], Mapping[str, dict], Mapping[str, tuple[str, str, dict]]]


def read_query_rows(rows: Iterable[Row], **options: Any) -> Dataset:
    """Each row has its plain values, and its nodes and relationships by their element ids."""
    reading = reading_with(options)
    graphs: dict[str, tuple[dict, dict, dict]] = {}
    for values, nodes, relationships in rows:
        if not (name := cell_text(values.get("graph"))):
            raise InputError(
                "Each row needs a value named `graph`, as in RETURN m.id AS graph, a, r, b."
            )
        own, all_nodes, all_relationships = graphs.setdefault(name, ({}, {}, {}))
        for key, value in values.items():
            if value is not None and own.setdefault(key, value) != value:
                raise InputError(f"The rows of graph {name!r} disagree on {key!r}.")
        all_nodes.update(nodes)
        all_relationships.update(relationships)
    named = [
        (name, f"graph {name!r}", _document(*parts, reading.options.directed))
        for name, parts in graphs.items()
    ]
    return finish(collect(named, reading), reading, "The query's result")


def _document(values: dict, nodes: dict, relationships: dict, directed: bool) -> Document:
    """Vertices go by their `id` property, if that tells them apart."""
    own = {element: cell_text(data.get("id")) for element, data in nodes.items()}
    ids = own if all(own.values()) and len(set(own.values())) == len(own) else {}
    vertices = [
        (ids.get(x, x), {k: v for k, v in data.items() if k != "id"}) for x, data in nodes.items()
    ]
    edges = [(ids.get(u, u), ids.get(v, v), data) for u, v, data in relationships.values()]
    return Document(values, directed, vertices, edges)
