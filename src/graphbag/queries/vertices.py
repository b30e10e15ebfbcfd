"""`:Vertex` nodes and `:EDGE` relationships: the view of a packed graph for people."""

import math
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from graphbag.core import progress, ragged
from graphbag.core.graphs import Elements, GraphSet
from graphbag.queries.database import Database
from graphbag.queries.drafts import key_prefix

BATCH_ELEMENTS = 20_000
WRITERS = 2
_RESERVED = ("id", "label", "key", "name")

# The first SET takes the graph's lock, so that its vertices are written once, by one writer.
_EXPAND = """
UNWIND $graphs AS row
MATCH (graph:GraphBag {key: $prefix + toString(row.number)})
SET graph.expanded = coalesce(graph.expanded, false)
WITH graph, row WHERE NOT graph.expanded
SET graph.expanded = true
WITH graph, row
CALL (graph, row) {
    UNWIND range(row.vertex, row.vertex_end - 1) AS i
    CREATE (graph)-[:HAS_VERTEX]->(vertex:GraphBag:Vertex {id: $ids[i], label: $labels[i]})
    %s
    RETURN collect(vertex) AS vertices
}
CALL (row, vertices) {
    UNWIND range(row.edge, row.edge_end - 1) AS i
    WITH i, vertices[$sources[i]] AS source, vertices[$targets[i]] AS target
    CREATE (source)-[edge:EDGE {label: $edge_labels[i]}]->(target)
    %s
}
RETURN count(*) AS expanded
"""


def expand(database: Database, root: str, graphs: GraphSet, numbers: np.ndarray) -> int:
    """Write the vertices of graphs with the given ordinals. Return how many had none before."""
    cypher = _EXPAND % (
        "SET vertex += $attributes[i]" if graphs.vertices.attribute_names else "",
        "SET edge += $edge_attributes[i]" if graphs.edges.attribute_names else "",
    )

    def write(batch: slice) -> tuple[int, int]:
        values = _parameters(graphs[batch], numbers[batch])
        [row] = database.write(cypher, prefix=key_prefix(root, "Graph"), **values)
        return batch.stop - batch.start, row["expanded"]

    batches = ragged.spans(graphs.vertices.offsets + graphs.edges.offsets, BATCH_ELEMENTS)
    expanded = 0
    with (
        progress.task("Writing vertices", len(graphs)) as advance,
        ThreadPoolExecutor(WRITERS) as pool,
    ):
        for done, new in pool.map(write, batches):
            advance(done)
            expanded += new
    return expanded


def _parameters(graphs: GraphSet, numbers: np.ndarray) -> dict[str, Any]:
    vertex = graphs.vertices.offsets.tolist()
    edge = graphs.edges.offsets.tolist()
    return {
        "graphs": [
            {"number": number, "vertex": vertex[g], "vertex_end": vertex[g + 1]}
            | {"edge": edge[g], "edge_end": edge[g + 1]}
            for g, number in enumerate(numbers.tolist())
        ],
        "ids": stored_ids(graphs, slice(None)),
        "labels": graphs.vertices.texts(),
        "attributes": _attributes(graphs.vertices),
        "sources": graphs.ends[:, 0].tolist(),
        "targets": graphs.ends[:, 1].tolist(),
        "edge_labels": graphs.edges.texts(),
        "edge_attributes": _attributes(graphs.edges),
    }


def stored_ids(graphs: GraphSet, vertices: slice | np.ndarray) -> list[int] | list[str]:
    """Return the user's ids as Neo4j holds them: all whole numbers, or all text."""
    ids = graphs.vertex_ids[vertices].tolist()
    return [str(graphs.id_names[code]) for code in ids] if graphs.id_names else ids


def _attributes(part: Elements) -> list[dict[str, float]]:
    names = [f"attribute_{x}" if x in _RESERVED or not x else x for x in part.attribute_names]
    return [
        {name: value for name, value in zip(names, row, strict=True) if not math.isnan(value)}
        for row in (part.attributes.tolist() if names else ())
    ]
