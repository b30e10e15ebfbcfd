"""A table of edges, and optionally one of vertices, each row naming its graph."""

import numpy as np

from graphbag.core.building import factorize
from graphbag.core.errors import InputError
from graphbag.loaders import columns
from graphbag.loaders.attributed import listing
from graphbag.loaders.listings import Listing, assemble
from graphbag.loaders.records import Reading, Records
from graphbag.loaders.tables import Table


def read_edge_tables(edges: Table, vertices: Table | None, reading: Reading) -> Records:
    """Columns for the bag, class or split belong to the graph; the rest describe the row."""
    options = reading.options
    graph_column = [options.id_column] if options.id_column else list(columns.GRAPH)
    of_graph = [
        options.bag_column,
        options.label_column,
        *columns.BAG,
        "class",
        "graph_label",
        *columns.SPLIT,
    ]
    edges = _complete(edges, reading, columns.SOURCE, columns.TARGET)
    ends = [
        end
        for pair in zip(edges.require(*columns.SOURCE), edges.require(*columns.TARGET), strict=True)
        for end in pair
    ]
    edge_owners = edges.find(*graph_column) or ["1"] * len(edges)
    if vertices is None:
        implied = [[owner for owner in edge_owners for _ in "uv"], ends]
        vertices = Table(
            edges.name, [graph_column[0], "id"], implied, np.repeat(edges.lines, 2).tolist()
        )
    elif (vertices.name_of(*graph_column) is None) != (edges.name_of(*graph_column) is None):
        raise InputError(
            f"Both {vertices.name} and {edges.name} need the column {graph_column[0]!r}."
        )
    vertices = _complete(vertices, reading, columns.VERTEX)
    vertex_owners = vertices.find(*graph_column) or ["1"] * len(vertices)
    owners, graph_ids = factorize([*vertex_owners, *edge_owners])
    if "" in graph_ids:
        raise InputError(
            f"A row of {vertices.name} or {edges.name} names no graph. Fill in that column."
        )
    codes, names = factorize([*vertices.require(*columns.VERTEX), *ends])

    def described(
        kind: str, table: Table, rows: slice, ids: np.ndarray, *keys: tuple[str, ...]
    ) -> Listing:
        taken = {table.name_of(*x) for x in (graph_column, *keys)} | {
            table.name_of(x) for x in of_graph
        }
        rest = {
            name: x
            for name, x in zip(table.header, table.columns, strict=True)
            if name and name not in taken
        }
        return listing(kind, owners[rows].astype(np.int64), ids, rest, table.place, reading)

    cut = len(vertices)
    graphs, kept = assemble(
        described("vertex", vertices, slice(cut), codes[:cut], columns.VERTEX),
        described(
            "edge",
            edges,
            slice(cut, None),
            codes[cut:].reshape(-1, 2),
            columns.SOURCE,
            columns.TARGET,
        ),
        names,
        {},
        graph_ids,
        reading,
        options.directed,
    )
    fields: list[dict[str, str]] = [{} for _ in graph_ids]
    for table, rows in ((vertices, owners[:cut]), (edges, owners[cut:])):
        for name in filter(None, {table.name_of(x) for x in of_graph}):
            for row, (graph, value) in enumerate(zip(rows, table.require(name), strict=True)):
                if value and fields[graph].setdefault(name, value) != value:
                    raise InputError(
                        f"{table.place(row)}: graph {graph_ids[graph]!r} has a second {name}."
                    )
    numbers = (kept + 1).tolist()
    own = Table.of_mappings(edges.name, [fields[graph] for graph in kept], numbers)
    return Records(graphs, numbers, [graph_ids[graph] for graph in kept], fields=own)


def _complete(table: Table, reading: Reading, *needed: tuple[str, ...]) -> Table:
    filled = [
        all(cells) for cells in zip(*(table.require(*names) for names in needed), strict=True)
    ]
    for row in np.flatnonzero(np.logical_not(filled)).tolist():
        reading.reject(table.place(row), "a vertex id is blank")
    return table.take(np.flatnonzero(filled).tolist())
