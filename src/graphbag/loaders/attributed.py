"""Graphs whose vertices and edges carry named values, as in GXL, GraphML and tables.

A column's content decides what it is, since declared types are often wrong: numbers are numeric
attributes, and text is the label.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from graphbag.core.building import factorize, without_repeated_edges
from graphbag.core.errors import InputError, some
from graphbag.core.graphs import GraphSet
from graphbag.loaders.listings import Listing, assemble
from graphbag.loaders.records import Reading
from graphbag.loaders.tables import cell_text, folded
from graphbag.loaders.values import MISSING, number

LABELS = ("label", "symbol", "element", "type", "chem", "valence", "order", "kind")


def listing(
    kind: str,
    graph: np.ndarray,
    ids: np.ndarray,
    columns: Mapping[str, Sequence[str]],
    place: Callable[[int], str],
    reading: Reading,
) -> Listing:
    """Sort the columns of all vertices, or of all edges, into a label and attributes."""
    chosen = getattr(reading.options, f"{kind}_label")
    named = [
        x for name in ([chosen] if chosen else LABELS) for x in columns if folded(x) == folded(name)
    ]
    if chosen and not named:
        raise InputError(f"No {kind} has the attribute {chosen!r}. There are {some(columns)}.")
    read = {
        name: _numbers(name, column, place)
        for name, column in columns.items()
        if name not in named[:1]
    }
    texts = [name for name, values in read.items() if values is None]
    if not named and len(texts) > 1:
        raise InputError(f"Say with --{kind}-label which of these is the label: {some(texts)}.")
    label = [*named, *texts, None][0]
    if unused := [name for name in texts if name != label]:
        reading.notes.append(
            f"The {kind} label is {label!r}; the text in {some(unused)} is not loaded."
        )
    labels, vocabulary = factorize(columns[label] if label else [""] * len(graph))
    attributes = {name: values for name, values in read.items() if values is not None}
    return Listing(graph, ids, labels, vocabulary, place, attributes)


def _numbers(name: str, column: Sequence[str], place: Callable[[int], str]) -> np.ndarray | None:
    """Return a column as numbers, or None if it is text."""
    values: dict[str, float | None] = dict.fromkeys(column)
    for text in values:
        try:
            values[text] = math.nan if text.casefold() in MISSING else number(text)
        except InputError as error:
            raise InputError(f"{place(column.index(text))}: {error}.") from None
    words = [text for text, value in values.items() if value is None]
    numbers = [value for value in values.values() if value is not None and not math.isnan(value)]
    is_measure = any(not value.is_integer() for value in numbers) or len(numbers) > 10 * len(words)
    if 0 < len(words) <= len(numbers) and is_measure:
        raise InputError(
            f"{place(column.index(words[0]))}: {name!r} holds numbers, but here {words[0][:60]!r}."
        )
    return None if words else np.array([values[text] for text in column], dtype=float)


class AttributedGraphs:
    """Collects graphs from a reader that meets them one at a time."""

    def __init__(self, reading: Reading) -> None:
        self.ids: list[str] = []
        self._reading = reading
        self._places: list[str] = []
        self._directions: set[bool] = set()
        self._vertices: list[tuple[int, str, Mapping[str, Any]]] = []
        self._edges: list[tuple[int, str, str, Mapping[str, Any]]] = []

    def add(
        self,
        graph_id: str,
        place: str,
        directed: bool,
        vertices: Iterable[tuple[Any, Mapping[str, Any]]],
        edges: Iterable[tuple[Any, Any, Mapping[str, Any]]],
    ) -> None:
        graph = len(self.ids)
        new_vertices = [(graph, _id(v), data) for v, data in vertices]
        new_edges = [(graph, _id(u), _id(v), data) for u, v, data in edges]
        self._vertices += new_vertices
        self._edges += new_edges
        self._directions |= {directed} if new_edges else set()
        self.ids.append(graph_id)
        self._places.append(place)

    def build(self) -> tuple[GraphSet, np.ndarray]:
        """Return the sound graphs, and their positions among those added."""
        if len(self._directions) > 1:
            raise InputError("Directed and undirected graphs are mixed. Use one kind.")
        ends = [end for edge in self._edges for end in edge[1:3]]
        codes, names = factorize([vertex[1] for vertex in self._vertices] + ends)
        vertex_ids, edge_ids = np.split(codes, [len(self._vertices)])
        vertices = self._listing("vertex", self._vertices, vertex_ids)
        edges = self._listing("edge", self._edges, edge_ids.reshape(-1, 2))
        directed = any(self._directions) or (self._reading.options.directed and not self._edges)
        return assemble(vertices, edges, names, {}, self.ids, self._reading, directed)

    def _listing(self, kind: str, rows: Sequence[tuple], ids: np.ndarray) -> Listing:
        data = [_flattened(row[-1]) for row in rows]
        names = dict.fromkeys(name for values in data for name in values)
        columns = {name: [cell_text(values.get(name)) for values in data] for name in names}
        graph = np.array([row[0] for row in rows], dtype=np.int64)
        return listing(
            kind, graph, ids, columns, lambda row: self._places[graph[row]], self._reading
        )


def _id(value: Any) -> str:
    if not (text := cell_text(value)):
        raise InputError("a vertex, or an end of an edge, has no id")
    return text


def _flattened(data: Mapping[str, Any]) -> Mapping[str, Any]:
    """Spread each vector over numbered attributes."""
    if not any(isinstance(value, list | tuple) for value in data.values()):
        return data
    flat: dict[str, Any] = {}
    for name, value in data.items():
        if isinstance(value, list | tuple) and all(isinstance(x, int | float) for x in value):
            flat |= {f"{name}_{i}": x for i, x in enumerate(value)}
        else:
            flat[name] = value
    return flat


def undirected_if_mirrored(graphs: GraphSet, reading: Reading) -> GraphSet:
    """Fold a file that lists each edge both ways, with its values the same or mirrored."""
    if not graphs.directed or reading.options.directed:
        return graphs
    ends, edges = graphs.global_ends(), graphs.edges
    there, back = (np.lexsort((edges.labels, *pair.T)) for pair in (ends, ends[:, ::-1]))
    one, other = edges.attributes[there], edges.attributes[back]
    mirrored = (
        (one == other) | (one == -other) | np.isclose(np.abs(one - other), math.pi, atol=1e-3)
    )
    same_ends = np.array_equal(ends[there], ends[back, ::-1])
    same_labels = np.array_equal(edges.labels[there], edges.labels[back])
    if not (same_ends and same_labels and mirrored.all()):
        return graphs
    # Keep the greater of each pair of rows, which does not depend on how vertices are numbered.
    attributes = edges.attributes.copy()
    if attributes.shape[1]:
        first_difference = np.take_along_axis(
            one - other, (one != other).argmax(axis=1)[:, None], axis=1
        )
        attributes[there] = np.where(first_difference > 0, one, other)
    reading.notes.append(
        "Each edge is listed both ways, so the graphs are read as undirected. "
        "--directed keeps both."
    )
    return without_repeated_edges(
        replace(graphs, directed=False, edges=replace(edges, attributes=attributes))
    )
