"""Subtree features: which neighbourhoods a graph has, and how many times over.

Each vertex has a neighbourhood at every radius, once by its labels and once also by what lies on
rings; each edge is one too. The k-th copy of a neighbourhood in a graph is a feature of its own, so
the product of two rows counts what two graphs have in common.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from graphbag.analytics.adjacency import adjacency
from graphbag.analytics.colours import mix, refine, text_hashes
from graphbag.analytics.compiled import routine, u64
from graphbag.analytics.rings import ring_edges
from graphbag.core.codec import storable
from graphbag.core.graphs import GraphSet

MAX_RADIUS = 3
# Where fewer vertices than this share their surroundings with another graph, as among words, the
# signal is in the labels, and larger neighbourhoods are only noise.
SHARED_SURROUNDINGS = 0.5
EDGE = -1  # the radius of a neighbourhood that is one edge
EDGE_WEIGHT = 0.25
SIZE_WEIGHT = 0.015  # none at radius 0: the length of a text is only noise


class Census(NamedTuple):
    """Every neighbourhood of some graphs, graph by graph."""

    offsets: np.ndarray
    colours: np.ndarray
    keys: np.ndarray  # of the feature: the colour, and which copy this is
    copies: np.ndarray  # how many equal ones come before it in its graph
    layers: np.ndarray  # a position in `layers_of(radius)`
    centres: np.ndarray  # the vertex or edge, counted within its graph
    sizes: np.ndarray  # a row for each graph: the log of its vertices, edges and ring edges


def layers_of(radius: int) -> list[tuple[int, bool]]:
    """Return each layer's radius, and whether it tells rings from chains."""
    ringed = (False, True) if radius else (False,)
    return [(r, rings) for rings in ringed for r in range(radius + 1)] + [(EDGE, False)]


def census(graphs: GraphSet, radius: int) -> Census:
    arcs = adjacency(graphs, np.zeros(len(graphs.edges.vocabulary), int))
    ends = graphs.global_ends()
    labels, edge_labels = (
        text_hashes(x.vocabulary)[x.labels] for x in (graphs.vertices, graphs.edges)
    )
    on_ring = ring_edges(arcs, len(ends))
    in_ring = np.zeros(len(labels), u64)
    in_ring[ends[on_ring]] = 1
    layers: list[np.ndarray] = []
    for level, rings in layers_of(radius)[:-1]:
        if level == 0:
            layers.append(mix(labels + in_ring + u64(1)) if rings else labels)
        else:
            layers.append(refine(arcs, layers[-1], edge_labels + on_ring if rings else edge_labels))
    source = mix(labels[ends[:, 0]] + u64(graphs.directed))
    target = mix(labels[ends[:, 1]])
    edges = mix(mix(source + target) + edge_labels)

    vertex_offsets, edge_offsets = graphs.vertices.offsets, graphs.edges.offsets
    ring_counts = np.diff(np.append(0, np.cumsum(on_ring))[edge_offsets])
    sizes = np.log1p(np.column_stack([graphs.vertices.counts, graphs.edges.counts, ring_counts]))
    offsets = len(layers) * vertex_offsets + edge_offsets
    colours, keys, copies, layer_of, centres = _list(
        np.stack(layers), edges, vertex_offsets, edge_offsets, offsets
    )
    return Census(offsets, colours, keys, copies, layer_of, centres, sizes)


@routine
def _list(
    layers: np.ndarray,
    edges: np.ndarray,
    vertex_offsets: np.ndarray,
    edge_offsets: np.ndarray,
    offsets: np.ndarray,
) -> tuple:
    total = offsets[-1]
    colours = np.empty(total, u64)
    keys = np.empty(total, u64)
    copies = np.empty(total, np.int32)
    layer_of = np.empty(total, np.int8)
    centres = np.empty(total, np.int32)
    longest = 1
    for graph in range(len(offsets) - 1):
        longest = max(longest, offsets[graph + 1] - offsets[graph])
    latest = np.full(2 * longest, -1)  # a hash table, of the last place that each colour had
    for graph in range(len(offsets) - 1):
        place = offsets[graph]
        for layer in range(len(layers) + 1):
            row, bounds = (
                (layers[layer], vertex_offsets) if layer < len(layers) else (edges, edge_offsets)
            )
            for centre in range(bounds[graph + 1] - bounds[graph]):
                colour = row[bounds[graph] + centre]
                slot = np.int64((colour >> u64(32)) * u64(len(latest)) >> u64(32))
                while latest[slot] >= offsets[graph] and colours[latest[slot]] != colour:
                    slot = (slot + 1) % len(latest)
                copy = copies[latest[slot]] + 1 if latest[slot] >= offsets[graph] else 0
                colours[place] = colour
                keys[place] = colour + u64(copy)
                copies[place] = copy
                layer_of[place], centres[place], latest[slot] = layer, centre, place
                place += 1
    return colours, keys, copies, layer_of, centres


@storable("subtree features")
@dataclass(frozen=True, eq=False)
class SubtreeFeatures:
    """Rows of unit length, in which rare features and first copies weigh most, then the sizes."""

    radius: int
    keys: np.ndarray  # of the columns; a feature of one training graph alone gets none
    frequencies: np.ndarray  # how many training graphs have each
    graphs: int
    size_means: np.ndarray
    size_scales: np.ndarray

    @staticmethod
    def fit(
        graphs: GraphSet, radius: int | None = None
    ) -> tuple["SubtreeFeatures", sparse.csr_array]:
        """Return the features, and the matrix of the training graphs."""
        radius = _useful_radius(graphs) if radius is None else radius
        counted = census(graphs, radius)
        codes, keys = pd.factorize(counted.keys)
        frequencies = np.bincount(codes)
        shared = frequencies > 1
        size_weight = SIZE_WEIGHT / 3 if radius else 0.0
        scales = np.sqrt(size_weight) / np.maximum(counted.sizes.std(axis=0), 0.1)
        features = SubtreeFeatures(
            radius,
            keys[shared],
            frequencies[shared].astype(np.int32),
            len(graphs),
            counted.sizes.mean(axis=0),
            scales,
        )
        columns = np.where(shared, np.cumsum(shared) - 1, -1)[codes]
        return features, features._matrix(counted, columns)

    def transform(self, graphs: GraphSet) -> sparse.csr_array:
        counted = census(graphs, self.radius)
        return self._matrix(counted, self.columns(counted))

    def columns(self, counted: Census) -> np.ndarray:
        """Return each neighbourhood's column, or -1."""
        return self._index.get_indexer(counted.keys)

    @cached_property
    def _index(self) -> pd.Index:
        return pd.Index(self.keys)

    def values(self, counted: Census, columns: np.ndarray) -> np.ndarray:
        """Return each neighbourhood's value in its row."""
        rarity = np.log((self.graphs + 2) / (np.append(self.frequencies, 1) + 1))
        rarity = rarity ** (0.5 if self.radius else 1.0)
        layers = np.where([r == EDGE for r, _ in layers_of(self.radius)], EDGE_WEIGHT, 1.0)
        return _unit_rows(counted, columns, rarity, layers)

    def _matrix(self, counted: Census, columns: np.ndarray) -> sparse.csr_array:
        known, rows = columns >= 0, len(counted.sizes)
        offsets = np.append(0, np.cumsum(known))[counted.offsets].astype(np.int32)
        entries = self.values(counted, columns)[known], columns[known].astype(np.int32), offsets
        sizes = ((counted.sizes - self.size_means) * self.size_scales).astype(np.float32)
        blocks = [sparse.csr_array(entries, shape=(rows, len(self.keys))), sparse.csr_array(sizes)]
        return sparse.hstack(blocks, format="csr")


@routine
def _unit_rows(
    counted: Census, columns: np.ndarray, rarity: np.ndarray, layers: np.ndarray
) -> np.ndarray:
    values = np.empty(len(columns), np.float32)
    for graph in range(len(counted.offsets) - 1):
        places = range(counted.offsets[graph], counted.offsets[graph + 1])
        total = 0.0
        for place in places:
            weight = rarity[columns[place]] * layers[counted.layers[place]]
            values[place] = weight / np.sqrt(1.0 + counted.copies[place])
            total += values[place]
        for place in places:
            values[place] = np.sqrt(values[place] / total)
    return values


def _useful_radius(graphs: GraphSet) -> int:
    counted = census(graphs[:: max(1, len(graphs) // 300)], 1)
    _, feature, graph_counts = np.unique(
        counted.keys[counted.layers == 1], return_inverse=True, return_counts=True
    )
    shared = (graph_counts[feature] > 1).sum() >= SHARED_SURROUNDINGS * len(feature)
    return MAX_RADIUS if shared and graphs.scheme.kind not in ("words", "image") else 0
