"""The packed form of a graph: two byte strings, one of vertex rows and one of edge rows.

A row is a little-endian record. A data set's `Layout` names the fields and their widths, each the
narrowest that holds its column exactly.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from graphbag.core import ragged
from graphbag.core.codec import storable
from graphbag.core.graphs import Elements, GraphSet


@storable("layout")
@dataclass(frozen=True)
class Layout:
    template: GraphSet  # no graphs, but the vocabularies, attribute names and scheme
    vertex_fields: tuple[str, ...]  # label, id, then each attribute
    edge_fields: tuple[str, ...]  # label, source, target, then each attribute

    @staticmethod
    def of(graphs: GraphSet) -> "Layout":
        template = graphs[:0]
        template = replace(template, id_names=tuple(map(str, template.id_names)))
        vertex_fields, edge_fields = (tuple(map(_narrowest, part)) for part in _columns(graphs))
        return Layout(template, vertex_fields, edge_fields)

    def pack(self, graphs: GraphSet) -> tuple[list[bytes], list[bytes]]:
        vertex_columns, edge_columns = _columns(graphs)
        return (
            _packed(vertex_columns, self.vertex_fields, graphs.vertices.offsets),
            _packed(edge_columns, self.edge_fields, graphs.edges.offsets),
        )

    def unpack(self, vertices: Sequence[bytes], edges: Sequence[bytes]) -> GraphSet:
        template = self.template
        vertex_part, (ids,) = _unpacked(vertices, self.vertex_fields, template.vertices)
        edge_part, ends = _unpacked(edges, self.edge_fields, template.edges)
        return replace(
            template,
            vertices=vertex_part,
            edges=edge_part,
            ends=np.stack(ends, axis=1, dtype=np.int32),
            vertex_ids=ids.astype(np.int64),
        )


def _columns(graphs: GraphSet) -> tuple[list[np.ndarray], list[np.ndarray]]:
    return (
        [graphs.vertices.labels, graphs.vertex_ids, *graphs.vertices.attributes.T],
        [graphs.edges.labels, *graphs.ends.T, *graphs.edges.attributes.T],
    )


def _narrowest(column: np.ndarray) -> str:
    whole = column.dtype.kind != "f"
    for field in ("<i1", "<i2", "<i4") if whole else ("<i1", "<f4"):
        with np.errstate(invalid="ignore", over="ignore"):
            if np.array_equal(column.astype(field), column, equal_nan=field == "<f4"):
                return field
    return "<i8" if whole else "<f8"


def _row_type(fields: Sequence[str]) -> np.dtype:
    return np.dtype([(f"f{place}", field) for place, field in enumerate(fields)])


def _packed(columns: list[np.ndarray], fields: Sequence[str], offsets: np.ndarray) -> list[bytes]:
    row = _row_type(fields)
    data = np.rec.fromarrays(columns, dtype=row).tobytes()
    return [data[start:end] for start, end in pairwise((offsets * row.itemsize).tolist())]


def _unpacked(
    packed: Sequence[bytes], fields: Sequence[str], template: Elements
) -> tuple[Elements, list[np.ndarray]]:
    row = _row_type(fields)
    table = np.frombuffer(b"".join(packed), row)
    labels, *others = (table[f"f{place}"] for place in range(len(fields)))
    structure = len(others) - len(template.attribute_names)
    attributes = np.empty((len(table), len(template.attribute_names)))
    for place, column in enumerate(others[structure:]):
        attributes[:, place] = column
    offsets = ragged.offsets_of(np.fromiter(map(len, packed), np.int64)) // row.itemsize
    part = replace(template, offsets=offsets, labels=labels.astype(np.int32), attributes=attributes)
    return part, others[:structure]
