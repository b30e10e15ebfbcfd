"""A table of edges, and optionally one of vertices, each row naming its graph."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from graphbag.core.building import factorize
from graphbag.core.errors import InputError
from graphbag.loaders import columns
from graphbag.loaders.attributed import listing
from graphbag.loaders.listings import assemble
from graphbag.loaders.records import Reading, Records
from graphbag.loaders.tables import Table

Names = Sequence[str | None]
_OF_GRAPH = (*columns.BAG, "class", "graph_label", *columns.SPLIT)


def read_edge_tables(edges: Table, vertices: Table | None, reading: Reading) -> Records:
    """Columns for the bag, class or split belong to the graph; the rest describe the row."""
    options = reading.options
    graph_column = (options.id_column,) if options.id_column else columns.GRAPH
    of_graph = (options.bag_column, options.label_column, *_OF_GRAPH)

    edges = _complete(edges, reading, columns.SOURCE, columns.TARGET)
    pairs = zip(edges.require(*columns.SOURCE), edges.require(*columns.TARGET), strict=True)
    ends = list(chain.from_iterable(pairs))
    if vertices is None:
        owners = [owner for owner in _owners(edges, graph_column) for _ in range(2)]
        lines = np.repeat(edges.lines, 2).tolist()
        vertices = Table(edges.name, [graph_column[0], "id"], [owners, ends], lines)
    elif (vertices.name_of(*graph_column) is None) != (edges.name_of(*graph_column) is None):
        both = f"{vertices.name} and {edges.name}"
        raise InputError(f"Both {both} need the column {graph_column[0]!r}.")
    vertices = _complete(vertices, reading, columns.VERTEX)

    graph, graph_ids = factorize([*_owners(vertices, graph_column), *_owners(edges, graph_column)])
    if "" in graph_ids:
        either = f"{vertices.name} or {edges.name}"
        raise InputError(f"A row of {either} names no graph. Fill in that column.")
    codes, names = factorize([*vertices.require(*columns.VERTEX), *ends])
    vertex_graph, edge_graph = np.split(graph.astype(np.int64), [len(vertices)])
    vertex_ids, edge_ids = np.split(codes, [len(vertices)])

    elsewhere = [graph_column, *((name,) for name in of_graph)]
    vertex_values = _other_columns(vertices, [*elsewhere, columns.VERTEX])
    edge_values = _other_columns(edges, [*elsewhere, columns.SOURCE, columns.TARGET])
    listings = (
        listing("vertex", vertex_graph, vertex_ids, vertex_values, vertices.place, reading),
        listing("edge", edge_graph, edge_ids.reshape(-1, 2), edge_values, edges.place, reading),
    )
    graphs, kept = assemble(*listings, names, {}, graph_ids, reading, options.directed)
    fields = _graph_fields([(vertices, vertex_graph), (edges, edge_graph)], of_graph, graph_ids)
    numbers = (kept + 1).tolist()
    own = Table.of_mappings(edges.name, [fields[graph] for graph in kept], numbers)
    return Records(graphs, numbers, [graph_ids[graph] for graph in kept], fields=own)


def _owners(table: Table, graph_column: Names) -> Sequence[str]:
    return table.find(*graph_column) or ["1"] * len(table)


def _other_columns(table: Table, used: Sequence[Names]) -> dict[str, Sequence[str]]:
    taken = {table.name_of(*names) for names in used}
    everything = zip(table.header, table.columns, strict=True)
    return {name: column for name, column in everything if name and name not in taken}


def _graph_fields(
    tables: list[tuple[Table, np.ndarray]], names: Names, graph_ids: Sequence[str]
) -> list[dict[str, str]]:
    """Gather each graph's own values from its rows, which must agree."""
    fields: list[dict[str, str]] = [{} for _ in graph_ids]
    for table, graphs in tables:
        for name in filter(None, dict.fromkeys(map(table.name_of, names))):
            for row, (graph, value) in enumerate(zip(graphs, table.require(name), strict=True)):
                if value and fields[graph].setdefault(name, value) != value:
                    cause = f"graph {graph_ids[graph]!r} has a second {name}"
                    raise InputError(f"{table.place(row)}: {cause}.")
    return fields


def _complete(table: Table, reading: Reading, *needed: tuple[str, ...]) -> Table:
    filled = [
        all(cells) for cells in zip(*(table.require(*names) for names in needed), strict=True)
    ]
    for row in np.flatnonzero(np.logical_not(filled)).tolist():
        reading.reject(table.place(row), "a vertex id is blank")
    return table.take(np.flatnonzero(filled).tolist())
