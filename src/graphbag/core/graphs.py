"""GraphSet: many graphs in flat arrays, the one form that every algorithm reads."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from graphbag.core import display, ragged
from graphbag.core.codec import storable
from graphbag.core.errors import InputError
from graphbag.core.schemes import OPAQUE, LabelScheme

if TYPE_CHECKING:
    import networkx as nx


@storable("elements")
@dataclass(frozen=True, eq=False)
class Elements:
    """The vertices, or the edges, of all graphs in a set."""

    offsets: np.ndarray  # graph g owns the elements offsets[g]:offsets[g + 1]
    labels: np.ndarray  # positions in `vocabulary`
    vocabulary: tuple[str, ...]  # an element with no label has the empty text
    attributes: np.ndarray  # a column for each of `attribute_names`; NaN where there is no value
    attribute_names: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def counts(self) -> np.ndarray:
        return np.diff(self.offsets)

    def of(self, graph: int) -> slice:
        return slice(self.offsets[graph], self.offsets[graph + 1])

    def texts(self, which: slice | np.ndarray = slice(None)) -> list[str]:
        return [self.vocabulary[code] for code in self.labels[which].tolist()]

    def take(self, graphs: np.ndarray) -> tuple["Elements", np.ndarray]:
        offsets, kept = ragged.take_rows(self.offsets, graphs)
        labels, attributes = self.labels[kept], self.attributes[kept]
        return replace(self, offsets=offsets, labels=labels, attributes=attributes), kept

    @staticmethod
    def concatenate(parts: Sequence["Elements"]) -> "Elements":
        vocabulary, labels = _merge_codes([(part.vocabulary, part.labels) for part in parts])
        names = tuple(dict.fromkeys(name for part in parts for name in part.attribute_names))
        attributes = np.full((len(labels), len(names)), np.nan)
        for part, start in zip(parts, ragged.offsets_of([len(p) for p in parts]), strict=False):
            columns = [names.index(name) for name in part.attribute_names]
            attributes[start : start + len(part), columns] = part.attributes
        offsets = ragged.offsets_of(np.concatenate([part.counts for part in parts]))
        return Elements(offsets, labels.astype(np.int32, copy=False), vocabulary, attributes, names)


@storable("graphs")
@dataclass(frozen=True, eq=False)
class GraphSet:
    """A sequence of graphs. Indexing it gives another `GraphSet`, also for a single graph."""

    vertices: Elements
    edges: Elements
    ends: np.ndarray  # each edge's source and target, counted from 0 within its graph
    vertex_ids: np.ndarray  # the user's own whole numbers, or else positions in `id_names`
    id_names: tuple[Hashable, ...] = ()
    directed: bool = False
    scheme: LabelScheme = OPAQUE

    def __len__(self) -> int:
        return len(self.vertices.offsets) - 1

    @property
    def shape(self) -> tuple[int]:
        """Lets scikit-learn select many graphs at once."""
        return (len(self),)

    def __getitem__(self, key: Any) -> "GraphSet":
        graphs = ragged.positions(key, len(self))
        vertices, kept_vertices = self.vertices.take(graphs)
        edges, kept_edges = self.edges.take(graphs)
        ends, ids = self.ends[kept_edges], self.vertex_ids[kept_vertices]
        return replace(self, vertices=vertices, edges=edges, ends=ends, vertex_ids=ids)

    def __iter__(self) -> Iterator["GraphSet"]:
        return (self[graph] for graph in range(len(self)))

    def __repr__(self) -> str:
        return (
            f"<GraphSet: {len(self):,} {'directed ' * self.directed}graphs, "
            f"{len(self.vertices):,} vertices, {len(self.edges):,} edges>"
        )

    def _repr_html_(self) -> str:
        return display.pages().graphs_html(repr(self), self, range(len(self)))

    def global_ends(self) -> np.ndarray:
        """Return each edge's ends as positions among the vertices of the whole set."""
        return self.ends + np.repeat(self.vertices.offsets[:-1], self.edges.counts)[:, None]

    def ids_of(self, graph: int, vertices: Any = slice(None)) -> list[Any]:
        """Return the user's ids of a graph's vertices, or of those at the given positions."""
        ids = self.vertex_ids[self.vertices.of(graph)][vertices].tolist()
        return [self.id_names[code] for code in ids] if self.id_names else ids

    def chunks(self, vertices: int = 100_000) -> Iterator["GraphSet"]:
        """Yield the graphs in order, in sets of bounded size."""
        spans = ragged.spans(self.vertices.offsets, vertices)
        return (self[span] for span in spans) if len(spans) > 1 else iter([self])

    def to_networkx(self) -> list["nx.Graph"]:
        from graphbag.core.networkx_graphs import to_networkx

        return to_networkx(self)

    @staticmethod
    def concatenate(parts: Sequence["GraphSet"]) -> "GraphSet":
        """Join sets, matching their labels by text."""
        if len(parts) == 1:
            return parts[0]
        scheme = max((part.scheme for part in parts), key=lambda scheme: scheme.origin)
        for part in parts:
            scheme.require_same(part.scheme)
        if len({part.directed for part in parts}) > 1:
            raise InputError("Directed and undirected graphs are mixed. Use one kind.")
        id_names: tuple[Hashable, ...] = ()
        ids = np.concatenate([part.vertex_ids for part in parts])
        if any(part.id_names for part in parts):
            id_names, ids = _merge_codes([part._coded_ids() for part in parts])
        return GraphSet(
            Elements.concatenate([part.vertices for part in parts]),
            Elements.concatenate([part.edges for part in parts]),
            np.concatenate([part.ends for part in parts]),
            ids,
            id_names,
            parts[0].directed,
            scheme,
        )

    def _coded_ids(self) -> tuple[tuple[Hashable, ...], np.ndarray]:
        if self.id_names:
            return self.id_names, self.vertex_ids
        numbers, codes = np.unique(self.vertex_ids, return_inverse=True)
        return tuple(numbers.tolist()), codes


def recode(vocabulary: Sequence[Hashable], known: Sequence[Hashable]) -> np.ndarray:
    """Return each label's position in `known`, or -1."""
    position = {label: code for code, label in enumerate(known)}
    return np.array([position.get(label, -1) for label in vocabulary], dtype=np.int32)


def _merge_codes(parts: Sequence[tuple[tuple, np.ndarray]]) -> tuple[tuple, np.ndarray]:
    merged: dict[Hashable, int] = {}
    tables: dict[int, np.ndarray] = {}  # slices of one set share a vocabulary: translate it once
    for vocabulary, _ in parts:
        if id(vocabulary) not in tables:
            table = [merged.setdefault(label, len(merged)) for label in vocabulary]
            tables[id(vocabulary)] = np.array(table, dtype=np.int32)
    return tuple(merged), np.concatenate([tables[id(names)][codes] for names, codes in parts])
