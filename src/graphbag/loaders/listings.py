"""Graphs from one listing of all vertices and one of all edges, in any order."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow
from pyarrow import compute

from graphbag.core import ragged
from graphbag.core.building import coded_ids, elements, without_repeated_edges
from graphbag.core.graphs import Elements, GraphSet
from graphbag.loaders.records import Reading
from graphbag.loaders.tokens import compacted


@dataclass
class Listing:
    graph: np.ndarray
    ids: np.ndarray  # codes of vertex ids: one column for vertices, and two for edges
    labels: np.ndarray
    vocabulary: Sequence[str]
    place: Callable[[int], str]
    attributes: Mapping[str, np.ndarray] = field(default_factory=dict)

    def elements(self, rows: np.ndarray, graphs: np.ndarray) -> Elements:
        counts = np.bincount(self.graph[rows], minlength=len(graphs))[graphs]
        attributes = {name: column[rows] for name, column in self.attributes.items()}
        return elements(counts, self.labels[rows], self.vocabulary, attributes)


def assemble(
    vertices: Listing,
    edges: Listing,
    id_names: Sequence[str] | None,
    faults: dict[int, tuple[str, str]],
    graph_ids: Sequence[str],
    reading: Reading,
    directed: bool,
) -> tuple[GraphSet, np.ndarray]:
    """Return the sound graphs and their positions. `faults` has the place and cause of others.

    Without `id_names`, the codes are the ids themselves.
    """

    def name(code: int) -> str:
        return repr(str(id_names[code] if id_names is not None else code))

    span = 1 + max(int(vertices.ids.max(initial=0)), int(edges.ids.max(initial=0)))
    keys, first, listed_as = np.unique(
        vertices.graph * span + vertices.ids, return_index=True, return_inverse=True
    )
    differs = vertices.labels != vertices.labels[first[listed_as]]
    for column in vertices.attributes.values():
        differs |= column.view(np.int64) != column.view(np.int64)[first[listed_as]]
    for row in _one_a_graph(vertices, differs):
        cause = f"vertex {name(vertices.ids[row])} is declared twice, differently"
        faults.setdefault(vertices.graph[row], (vertices.place(row), cause))

    wanted = edges.graph[:, None] * span + edges.ids
    found = _positions(keys, wanted)
    unknown = found < 0
    for row in _one_a_graph(edges, unknown[:, 0] | unknown[:, 1]):
        cause = f"the edge's graph has no vertex {name(edges.ids[row, unknown[row].argmax()])}"
        faults.setdefault(edges.graph[row], (edges.place(row), cause))

    sound = np.ones(len(graph_ids), dtype=bool)
    for graph in sorted(faults):
        reading.reject(*faults[graph], graph_ids[graph])
        sound[graph] = False
    vertex_rows = _by_graph(vertices, np.sort(first), sound)
    edge_rows = _by_graph(edges, np.arange(len(edges.graph)), sound)
    vertex_part = vertices.elements(vertex_rows, sound)
    position = np.zeros(len(vertices.graph), np.int32)
    position[vertex_rows] = (
        np.arange(len(vertex_rows)) - vertex_part.offsets[ragged.owners(vertex_part.offsets)]
    )
    graphs = GraphSet(
        vertex_part,
        edges.elements(edge_rows, sound),
        position[first][found[edge_rows]],
        *_ids(vertices.ids[vertex_rows], id_names),
        directed,
    )
    return without_repeated_edges(graphs), np.flatnonzero(sound)


def _positions(keys: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Return where each wanted key is, or -1."""
    found = compute.index_in(wanted.ravel(), pyarrow.array(keys))
    return found.fill_null(-1).to_numpy().reshape(wanted.shape)


def _one_a_graph(listing: Listing, faulty: np.ndarray) -> list[int]:
    rows = np.flatnonzero(faulty)
    return rows[np.unique(listing.graph[rows], return_index=True)[1]].tolist()


def _by_graph(listing: Listing, rows: np.ndarray, sound: np.ndarray) -> np.ndarray:
    rows = rows[sound[listing.graph[rows]]]
    return rows[np.argsort(listing.graph[rows], kind="stable")]


def _ids(codes: np.ndarray, names: Sequence[str] | None) -> tuple[np.ndarray, tuple]:
    if names is None:
        return codes.astype(np.int64), ()
    codes, used = compacted(codes, names)
    ids, id_names = coded_ids(used)
    return ids[codes], id_names
