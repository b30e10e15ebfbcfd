"""Subtree features as the substructures that they stand for.

A colour that tells rings from chains is counted under the plain colour of the same vertex and
radius, so that each substructure is shown once.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from graphbag.analytics.mining.matching import Matcher
from graphbag.analytics.subtrees import EDGE, SubtreeFeatures, census, layers_of
from graphbag.core import ragged
from graphbag.core.graphs import GraphSet
from graphbag.core.results import Matches
from graphbag.core.subgraph import Subgraph


class Neighbourhoods:
    """The neighbourhoods of some graphs. Every array has an item for each."""

    def __init__(self, features: SubtreeFeatures, graphs: GraphSet) -> None:
        counted = census(graphs, features.radius)
        self.graphs, self.centres, self.copies = graphs, counted.centres, counted.copies
        self.owners = ragged.owners(counted.offsets)
        radii, ringed = np.array(layers_of(features.radius)).T
        self.radii = radii[counted.layers]
        self.is_plain = ringed[counted.layers] == 0
        back = ~self.is_plain * (features.radius + 1) * graphs.vertices.counts[self.owners]
        self.colours = counted.colours[np.arange(len(back)) - back]
        self.columns = features.columns(counted)
        self.values = features.values(counted, self.columns) * (self.columns >= 0)

    def contributions(self, coefficients: np.ndarray) -> np.ndarray:
        return self.values * coefficients[self.columns]

    def total_contributions(self, groups: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
        """Return the sum within each group, for each column of the coefficients."""
        known = self.columns >= 0
        entries = self.values[known], (groups[known], self.columns[known])
        shape = groups.max() + 1, len(coefficients)
        return sparse.coo_array(entries, shape=shape) @ coefficients

    def contributions_of(self, colours: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
        """Return a graphs-by-colours table."""
        which = pd.Index(colours).get_indexer(self.colours)
        table = np.zeros((len(self.graphs), len(colours)))
        listed = which >= 0
        cells = self.owners[listed], which[listed]
        np.add.at(table, cells, self.contributions(coefficients)[listed])
        return table

    def locate(self, colours: np.ndarray, subgraphs: Sequence[Subgraph]) -> Matches:
        """Match each subgraph where, and only where, a neighbourhood has its colour."""
        which = np.where(self.is_plain, pd.Index(colours).get_indexer(self.colours), -1)
        items = np.flatnonzero(which >= 0)
        nothing = np.zeros(0, np.int64)
        parts = [Matches(nothing, nothing, np.zeros(1, np.int64), nothing)]
        for number, subgraph in enumerate(subgraphs):
            places = items[which[items] == number]
            holders, holder = np.unique(self.owners[places], return_inverse=True)
            hosts, starts = self.graphs[holders], None
            if subgraph.inner:
                starts = np.zeros(len(hosts.vertices), dtype=bool)
                starts[hosts.vertices.offsets[holder] + self.centres[places]] = True
            found = Matcher([subgraph]).locate(hosts, starts)
            parts.append(
                found._replace(graphs=holders[found.graphs], patterns=found.patterns + number)
            )
        graphs, patterns, offsets, vertices = zip(*parts, strict=True)
        lengths = np.concatenate([np.diff(part) for part in offsets])
        return Matches(
            np.concatenate(graphs),
            np.concatenate(patterns),
            ragged.offsets_of(lengths),
            np.concatenate(vertices),
        )


class Surroundings:
    """Cuts neighbourhoods out of one graph."""

    def __init__(self, graphs: GraphSet, graph: int) -> None:
        self._labels = graphs.vertices.texts(graphs.vertices.of(graph))
        self._directed = graphs.directed
        edges = graphs.edges.of(graph)
        ends, labels = graphs.ends[edges].tolist(), graphs.edges.texts(edges)
        self._edges = [(u, v, label) for (u, v), label in zip(ends, labels, strict=True)]
        self._around: dict[int, list[tuple]] = defaultdict(list)
        for edge, (u, v, label) in enumerate(self._edges):
            self._around[u].append((self._labels[v], label, v, edge))
            self._around[v].append((self._labels[u], label, u, edge))

    def cut(self, centre: int, radius: int) -> tuple[Subgraph, list[int]]:
        """Return the neighbourhood, and the vertices that it lies on, nearest first."""
        number: dict[int, int] = {}
        edges: dict[int, None] = {}
        inner = 0
        if radius == EDGE:
            ends = sorted(set(self._edges[centre][:2]), key=self._labels.__getitem__)
            number = {vertex: place for place, vertex in enumerate(ends)}
            edges = {centre: None}
        else:
            number[centre] = 0
        for _ in range(radius):
            frontier, inner = list(number)[inner:], len(number)
            for vertex in frontier:
                for *_, far, edge in sorted(self._around[vertex]):
                    number.setdefault(far, len(number))
                    edges[edge] = None
        renamed = [(number[u], number[v], x) for u, v, x in map(self._edges.__getitem__, edges)]
        if not self._directed:
            renamed = [(min(u, v), max(u, v), label) for u, v, label in renamed]
        labels = tuple(self._labels[vertex] for vertex in number)
        return Subgraph(labels, tuple(renamed), self._directed, inner), list(number)
