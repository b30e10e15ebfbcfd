"""Assembling a GraphSet from columns, or graph by graph."""

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from graphbag.core import ragged
from graphbag.core.errors import InputError
from graphbag.core.graphs import Elements, GraphSet
from graphbag.core.schemes import OPAQUE, LabelScheme
from graphbag.core.subgraph import Subgraph


def factorize(values: Sequence[Any] | np.ndarray) -> tuple[np.ndarray, tuple]:
    """Return each value's code, and the distinct values in order of appearance."""
    distinct = {value: code for code, value in enumerate(dict.fromkeys(values))}
    return np.fromiter(map(distinct.__getitem__, values), np.int32, len(values)), tuple(distinct)


def elements(
    counts: ArrayLike,
    labels: np.ndarray,
    vocabulary: Sequence[str],
    attributes: Mapping[str, ArrayLike] | None = None,
) -> Elements:
    attributes = attributes or {}
    table = np.empty((len(labels), len(attributes)))
    for column, values in enumerate(attributes.values()):
        table[:, column] = values
    if np.isinf(table).any():
        name = list(attributes)[np.isinf(table).any(axis=0).argmax()]
        raise InputError(f"The attribute {name!r} has an infinite value. Remove or replace it.")
    offsets = ragged.offsets_of(counts)
    return Elements(offsets, labels.astype(np.int32), tuple(vocabulary), table, tuple(attributes))


def without_repeated_edges(graphs: GraphSet) -> GraphSet:
    """Keep the first of the edges that agree in ends, label and attributes."""
    source, target = graphs.global_ends().T
    if not graphs.directed:
        source, target = np.minimum(source, target), np.maximum(source, target)
    edges = graphs.edges
    pairs = source * len(graphs.vertices) + target
    if np.diff(np.sort(pairs)).all():
        return graphs
    columns = [*edges.attributes.view(np.int64).T, edges.labels, pairs]
    order = np.lexsort(columns)
    repeated = np.all([column[order[1:]] == column[order[:-1]] for column in columns], axis=0)
    kept = np.ones(len(edges), dtype=bool)
    kept[order[1:][repeated]] = False
    offsets = ragged.offsets_of(kept)[edges.offsets]
    labels, attributes = edges.labels[kept], edges.attributes[kept]
    edges = replace(edges, offsets=offsets, labels=labels, attributes=attributes)
    return replace(graphs, edges=edges, ends=graphs.ends[kept])


def coded_ids(ids: Sequence[Hashable]) -> tuple[np.ndarray, tuple[Hashable, ...]]:
    """Return `GraphSet.vertex_ids` and `id_names`. Text counts as a number if it reads back."""
    codes, names = factorize(ids)
    try:
        numbers = np.array([int(name) for name in names], dtype=np.int64)
    except (TypeError, ValueError, OverflowError):
        return codes, names
    same = all(str(number) == str(name) for number, name in zip(numbers, names, strict=True))
    return (numbers[codes], ()) if same else (codes, names)


@dataclass
class _Column:
    counts: list[int] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    attributes: list[Mapping[str, float]] = field(default_factory=list)

    def build(self) -> Elements:
        names = dict.fromkeys(name for row in self.attributes for name in row)
        table = {name: [row.get(name, math.nan) for row in self.attributes] for name in names}
        return elements(self.counts, *factorize(self.labels), table)


Vertex = tuple[Hashable, str, Mapping[str, float]]  # id, label, numeric attributes
Edge = tuple[Hashable, Hashable, str, Mapping[str, float]]
NO_ATTRIBUTES: Mapping[str, float] = {}


class GraphSetBuilder:
    """Collects graphs one at a time. A graph that is refused leaves nothing behind."""

    def __init__(self) -> None:
        self._vertices, self._edges = _Column(), _Column()
        self._ids: list[Hashable] = []
        self._ends: list[tuple[int, int]] = []

    def add(self, vertices: Sequence[Vertex], edges: Sequence[Edge]) -> None:
        position = {vertex[0]: place for place, vertex in enumerate(vertices)}
        if len(position) < len(vertices):
            twice = next(v[0] for place, v in enumerate(vertices) if position[v[0]] != place)
            raise InputError(f"vertex {twice!r} is declared twice")
        try:
            self._ends += [(position[edge[0]], position[edge[1]]) for edge in edges]
        except KeyError as missing:
            raise InputError(f"an edge names vertex {missing}, which is not declared") from None
        self._ids += position
        for column, rows in ((self._vertices, vertices), (self._edges, edges)):
            column.counts.append(len(rows))
            column.labels += [row[-2] for row in rows]
            column.attributes += [row[-1] for row in rows]

    def build(self, directed: bool = False, scheme: LabelScheme = OPAQUE) -> GraphSet:
        ends = np.array(self._ends, dtype=np.int32).reshape(-1, 2)
        vertices, edges = self._vertices.build(), self._edges.build()
        return GraphSet(vertices, edges, ends, *coded_ids(self._ids), directed, scheme)


def from_subgraphs(subgraphs: Sequence[Subgraph], scheme: LabelScheme = OPAQUE) -> GraphSet:
    builder = GraphSetBuilder()
    for subgraph in subgraphs:
        vertices = [
            (number, label, NO_ATTRIBUTES) for number, label in enumerate(subgraph.vertices)
        ]
        builder.add(vertices, [(*edge, NO_ATTRIBUTES) for edge in subgraph.edges])
    return builder.build(any(subgraph.directed for subgraph in subgraphs), scheme)
