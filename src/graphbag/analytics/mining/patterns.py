"""Patterns: the result of mining."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from graphbag.analytics.compiled import routine
from graphbag.analytics.mining.matching import Matcher
from graphbag.analytics.mining.results import Block
from graphbag.analytics.mining.scoring import merit_of
from graphbag.analytics.mining.workspace import PATTERN
from graphbag.core import display, ragged
from graphbag.core.graphs import GraphSet
from graphbag.core.subgraph import Subgraph

Shape = tuple[tuple, tuple]  # the codes of a pattern's vertex labels, and its edges


class SearchTree:
    """All that a search visited. A pattern is its parent and one more edge."""

    def __init__(self, blocks: list[Block], types: np.ndarray, graphs: GraphSet) -> None:
        self.graphs = graphs
        self.rows = np.concatenate([np.empty(0, PATTERN), *(block.patterns for block in blocks)])
        self._lists = [block.graphs for block in blocks]
        self._block_offsets = ragged.offsets_of([len(block.patterns) for block in blocks])
        self._types = types.tolist()
        self._steps = self.rows[["anchor", "type", "closes"]]

    @cached_property
    def _list_offsets(self) -> np.ndarray:
        return ragged.offsets_of(self.rows["listed"])

    @cached_property
    def _parents(self) -> np.ndarray:
        return _last_shorter(self.rows["length"].astype(np.int64))

    def containing(self, row: int) -> np.ndarray:
        block = np.searchsorted(self._block_offsets, row, side="right") - 1
        base = self._list_offsets[self._block_offsets[block]]
        start, end = self._list_offsets[row : row + 2] - base
        return np.sort(self._lists[block][start:end]).astype(np.int64)

    def subgraphs(self, rows: np.ndarray) -> Iterator[Subgraph]:
        """Spell patterns out. Each shares what it can of the lineage of the one before it."""
        names, leaf = self.graphs.vertices.vocabulary, len(self.graphs.vertices.vocabulary)
        spelt: dict[int, Shape] = {-1: ((), ())}  # the last row's lineage, from the root down
        for row in map(int, rows):
            missing = []
            while row not in spelt:
                missing.append(row)
                row = self._parents.item(row)
            while next(reversed(spelt)) != row:
                spelt.popitem()
            labels, edges = spelt[row]
            for row in reversed(missing):
                spelt[row] = labels, edges = self._extended(labels, edges, *self._steps.item(row))
            if leaf in labels:
                labels, edges = _with_loops_for_leaves(labels, edges, leaf)
            yield Subgraph(tuple(map(names.__getitem__, labels)), edges, self.graphs.directed)

    def _extended(self, labels: tuple, edges: tuple, anchor: int, type: int, closes: bool) -> Shape:
        source_label, edge_label, target_label, _, inward = self._types[type]
        if not closes:
            labels = (*(labels or (source_label,)), target_label)
        ends = (len(labels) - 1, anchor) if inward else (anchor, len(labels) - 1)
        return labels, (*edges, (*ends, self.graphs.edges.vocabulary[edge_label]))


def _with_loops_for_leaves(labels: tuple, edges: tuple, leaf: int) -> Shape:
    """Undo the index's encoding of a self-loop as an edge to a leaf."""
    real = [vertex for vertex, label in enumerate(labels) if label != leaf]
    number = {vertex: place for place, vertex in enumerate(real)}
    looped = (
        (number.get(u, number.get(v)), number.get(v, number.get(u)), label) for u, v, label in edges
    )
    return tuple(labels[vertex] for vertex in real), tuple(looped)


@routine
def _last_shorter(lengths: np.ndarray) -> np.ndarray:
    parents = np.empty_like(lengths)
    last = np.full(lengths.max() + 1, -1)
    for row, length in enumerate(lengths):
        parents[row], last[length] = last[length - 1], row
    return parents


@dataclass(frozen=True, eq=False)
class Patterns:
    """A sequence of `Subgraph`s, with what is known of each in the graphs that were mined."""

    tree: SearchTree
    rows: np.ndarray

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, int | np.integer):
            return next(self.tree.subgraphs(self.rows[[int(key)]]))
        return replace(self, rows=self.rows[key])

    def __iter__(self) -> Iterator[Subgraph]:
        return self.tree.subgraphs(self.rows)

    def __repr__(self) -> str:
        return f"<Patterns: {len(self):,} found in {len(self.tree.graphs):,} graphs>"

    def _repr_html_(self) -> str:
        best = self.best(6)
        captions = [f"in {support:,} graphs" for support in best.support]
        return display.pages().subgraphs_html(repr(self), list(best), captions)

    @property
    def support(self) -> np.ndarray:
        """The number of graphs that contain each pattern."""
        return self.tree.rows["support"][self.rows].astype(np.int64)

    @property
    def score(self) -> np.ndarray:
        """The puScore if the search had labels, and otherwise the support."""
        return self.tree.rows["score"][self.rows]

    @property
    def edge_counts(self) -> np.ndarray:
        return self.tree.rows["length"][self.rows].astype(np.int64)

    @property
    def visited(self) -> int:
        """How many patterns the search had to look at."""
        return len(self.tree.rows)

    def containing(self, pattern: int) -> np.ndarray:
        """Return the positions of the graphs that contain a pattern, in rising order."""
        return self.tree.containing(self.rows[pattern])

    def matrix(self) -> sparse.csr_array:
        """Return a graphs-by-patterns matrix of containment."""
        graphs = np.concatenate([np.empty(0, np.int64), *map(self.tree.containing, self.rows)])
        columns = (np.ones(len(graphs), bool), graphs, ragged.offsets_of(self.support))
        return sparse.csc_array(columns, shape=(len(self.tree.graphs), len(self))).tocsr()

    def counts(self, n_jobs: int | None = 1) -> sparse.csr_array:
        """Return a graphs-by-patterns matrix of how often each occurs, up to its own symmetry."""
        return Matcher(list(self)).count(self.tree.graphs, n_jobs)

    def match(self, pattern: int, graph: int) -> list[Any] | None:
        """Return the user's id of the vertex that each of the pattern's vertices lies on."""
        host = self.tree.graphs[graph]
        found = Matcher([self[pattern]]).locate(host)
        return host.ids_of(0, found.vertices) if len(found.graphs) else None

    def best(self, count: int | None = None) -> "Patterns":
        """Return the highest scores first, and among equals the smallest patterns."""
        merits = merit_of.py_func(self.score, self.edge_counts)
        return self[np.argsort(-merits, kind="stable")[:count]]
