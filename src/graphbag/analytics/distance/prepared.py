"""Graphs as the distance kernels read them, with vertices in an order of their own.

The approximations break ties by position. Ordering vertices by their surroundings makes the
result independent of how the user numbered them, but for ties in highly symmetric graphs.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from graphbag.analytics.adjacency import Adjacency, adjacency
from graphbag.analytics.colours import mix, refine, text_hashes
from graphbag.analytics.compiled import routine, u64
from graphbag.analytics.distance.costs import EditCosts
from graphbag.core import ragged
from graphbag.core.errors import InputError
from graphbag.core.graphs import Elements, GraphSet

MAX_VERTICES = 2_000
REFINEMENTS = 8
FORBIDDEN = 1e12  # stands for an infinite cost, which arithmetic could turn into NaN


class Priced(NamedTuple):
    """The vertices, or the edges, with what editing them costs."""

    offsets: np.ndarray
    labels: np.ndarray
    values: np.ndarray  # a row for each attribute that counts, times its weight
    periods: np.ndarray  # of each row; inf if it is no angle
    relabel: float
    remove: float


class Prepared(NamedTuple):
    vertices: Priced
    edges: Priced
    ends: np.ndarray
    directed: bool
    arcs: Adjacency  # `targets` count within their graph here
    loops: np.ndarray  # each vertex's self-loop, or -1
    degrees: np.ndarray  # a row for arcs with the edge's direction, or with none; and one against
    signatures: np.ndarray  # a bit for each arc of a vertex, by its label and direction
    near: np.ndarray  # each vertex's colour at radius 1, and
    colours: np.ndarray  # at a large one
    invariants: np.ndarray  # equal for isomorphic graphs
    forms: np.ndarray  # equal only for graphs that are the same in this order
    original: np.ndarray  # each vertex's position in its graph as it was given
    has_loops: bool


def prepare(graphs: GraphSet, costs: EditCosts) -> Prepared:
    if reason := obstacle(graphs):
        raise InputError(reason)
    vertices = priced("vertex", graphs.vertices, costs)
    edges = priced("edge", graphs.edges, costs)
    no_labels = np.zeros(len(graphs.edges.vocabulary), int)
    edge_colours = _identities(edges)
    arcs = adjacency(graphs, no_labels)
    owner = ragged.owners(vertices.offsets)
    own = _identities(vertices)
    near = colours = refine(arcs, own, edge_colours)
    for _ in range(REFINEMENTS):
        colours = refine(arcs, colours, edge_colours)
    order = _growth_order(arcs, vertices.offsets, colours, edge_colours)

    starts = vertices.offsets[owner]
    position = np.empty(len(order), np.int32)
    position[order] = np.arange(len(order)) - starts
    ends = position[graphs.global_ends()]
    ends = ends if graphs.directed else np.sort(ends, axis=1)
    edge_order = np.lexsort((ends[:, 1], ends[:, 0], ragged.owners(edges.offsets)))
    ends, edge_colours = ends[edge_order], edge_colours[edge_order]
    vertices = _reordered(vertices, order)
    edges = _reordered(edges, edge_order)
    arcs = adjacency(replace(graphs, ends=ends), no_labels)
    loops, degrees, signatures = _describe_arcs(arcs, edges.labels)

    vertex_forms = mix(own[order] + position[order].astype(u64))
    edge_forms = mix(mix(edge_colours + ends[:, 0].astype(u64)) + ends[:, 1].astype(u64))
    local_targets = (arcs.targets - starts[arcs.targets]).astype(np.uint32)
    return Prepared(
        vertices,
        edges,
        ends.astype(np.uint32),
        graphs.directed,
        arcs._replace(targets=local_targets),
        loops,
        degrees,
        signatures,
        near[order],
        colours[order],
        _sums(colours, vertices.offsets),
        _sums(vertex_forms, vertices.offsets) + _sums(edge_forms, edges.offsets),
        order - starts,
        bool((loops >= 0).any()),
    )


def obstacle(graphs: GraphSet) -> str | None:
    """Say why these graphs have no edit distance, if they have none."""
    if graphs.vertices.counts.max(initial=0) > MAX_VERTICES:
        return f"Edit distance is limited to graphs of {MAX_VERTICES:,} vertices."
    ends = graphs.global_ends() if graphs.directed else np.sort(graphs.global_ends(), axis=1)
    pairs = np.sort(ends @ [len(graphs.vertices), 1])
    if (pairs[1:] == pairs[:-1]).any():
        return "Edit distance does not support parallel edges. Merge them into one edge."
    return None


def priced(kind: str, part: Elements, costs: EditCosts) -> Priced:
    weights = costs.weights_for(kind, part)
    relabel = getattr(costs, f"{kind}_substitution")
    scales = np.array(list(weights.values()), dtype=float)
    periods = np.array([costs.periods.get(name) or np.inf for name in weights], dtype=float)
    values = part.attributes[:, [part.attribute_names.index(name) for name in weights]]
    values = np.where(np.isfinite(periods), values % periods, values) * scales + 0.0  # no -0.0
    labels = text_hashes(part.vocabulary)[part.labels] * u64(relabel > 0)
    prices = float(min(relabel, FORBIDDEN)), float(getattr(costs, kind))
    return Priced(part.offsets, labels, np.ascontiguousarray(values.T), periods * scales, *prices)


def _identities(part: Priced) -> np.ndarray:
    colours = part.labels
    for row in part.values:
        colours = mix(mix(colours) + np.where(np.isnan(row), np.inf, row).view(u64))
    return colours


def _reordered(part: Priced, order: np.ndarray) -> Priced:
    return part._replace(
        labels=part.labels[order], values=np.ascontiguousarray(part.values[:, order])
    )


def _sums(values: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    return np.diff(np.append(u64(0), np.cumsum(values))[offsets])


@routine
def _growth_order(
    arcs: Adjacency, offsets: np.ndarray, colours: np.ndarray, edge_colours: np.ndarray
) -> np.ndarray:
    """Number each graph's vertices outward from one, recolouring the neighbours of each in turn."""
    order, keys = np.arange(len(colours)), colours.copy()
    reached = np.full(len(colours), len(colours))  # when a neighbour was first numbered
    for graph in range(len(offsets) - 1):
        for place in range(offsets[graph], offsets[graph + 1]):
            for other in range(place + 1, offsets[graph + 1]):
                u, v = order[place], order[other]
                if (reached[v], keys[v]) < (reached[u], keys[u]):
                    order[place], order[other] = v, u
            for arc in range(arcs.offsets[order[place]], arcs.offsets[order[place] + 1]):
                far, edge = arcs.targets[arc], edge_colours[arcs.edges[arc]]
                reached[far] = min(reached[far], place)
                keys[far] += mix(mix(edge + u64(arcs.kinds[arc])) + u64(place - offsets[graph]))
    return order


@routine
def _describe_arcs(arcs: Adjacency, edge_labels: np.ndarray) -> tuple:
    vertices = len(arcs.offsets) - 1
    loops = np.full(vertices, -1)
    degrees = np.zeros((2, vertices))
    signatures = np.zeros(vertices, u64)
    copies = np.zeros(64, np.int64)
    for vertex in range(vertices):
        copies[:] = 0
        for arc in range(arcs.offsets[vertex], arcs.offsets[vertex + 1]):
            if arcs.targets[arc] == vertex:
                loops[vertex] = arcs.edges[arc]
                continue
            degrees[arcs.kinds[arc], vertex] += 1
            first_bit = np.int64(
                mix(edge_labels[arcs.edges[arc]] + u64(arcs.kinds[arc])) >> u64(58)
            )
            signatures[vertex] |= u64(1) << u64((first_bit + copies[first_bit]) % 64)
            copies[first_bit] += 1
    return loops, degrees, signatures
