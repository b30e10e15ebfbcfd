"""Conversion between networkx graphs and a GraphSet."""

import math
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

import networkx as nx
import numpy as np

from graphbag.core.building import NO_ATTRIBUTES, GraphSetBuilder
from graphbag.core.errors import InputError, some
from graphbag.core.graphs import Elements, GraphSet
from graphbag.core.schemes import OPAQUE, LabelScheme


def from_networkx(
    graphs: Sequence[nx.Graph], vertex_label: str = "label", edge_label: str = "label"
) -> GraphSet:
    """Convert graphs. Other attributes that are numbers, or lists of numbers, are kept."""
    if len({graph.is_directed() for graph in graphs}) > 1:
        raise InputError("Directed and undirected graphs are mixed. Use one kind.")
    builder = GraphSetBuilder()
    for graph in graphs:
        builder.add(
            [(v, *_describe(data, vertex_label)) for v, data in graph.nodes(data=True)],
            [(u, v, *_describe(data, edge_label)) for u, v, data in graph.edges(data=True)],
        )
    schemes = {graph.graph.get("label_scheme", OPAQUE) for graph in graphs} or {OPAQUE}
    scheme = max(schemes, key=lambda scheme: scheme.origin)
    for other in schemes:
        scheme.require_same(other)
    return builder.build(bool(graphs) and graphs[0].is_directed(), scheme)


def _describe(data: Mapping[str, Any], label: str) -> tuple[str, Mapping[str, float]]:
    if len(data) == 1 and label in data:
        return str(data[label]), NO_ATTRIBUTES
    numbers, texts = {}, []
    for name, value in data.items():
        if name == label:
            continue
        if isinstance(value, Real):
            numbers[str(name)] = float(value)
        elif isinstance(value, list | tuple | np.ndarray) and all(
            isinstance(x, Real) for x in value
        ):
            numbers.update({f"{name}_{i}": float(x) for i, x in enumerate(value)})
        elif isinstance(value, str):
            texts.append(name)
    if texts and label not in data:
        raise InputError(
            f"A vertex or edge has no {label!r} attribute, but has text in {some(texts)}. "
            "Name the label: graphbag.from_networkx(graphs, vertex_label=..., edge_label=...)."
        )
    return str(data.get(label, "")), numbers


def to_networkx(graphs: GraphSet) -> list[nx.Graph]:
    return [_one_graph(graphs, number, graphs.scheme) for number in range(len(graphs))]


def _one_graph(graphs: GraphSet, number: int, scheme: LabelScheme) -> nx.Graph:
    ids = graphs.ids_of(number)
    ends = [(ids[u], ids[v]) for u, v in graphs.ends[graphs.edges.of(number)].tolist()]
    parallel = len({pair if graphs.directed else frozenset(pair) for pair in ends}) < len(ends)
    kinds = (nx.MultiGraph, nx.MultiDiGraph) if parallel else (nx.Graph, nx.DiGraph)
    graph = kinds[graphs.directed]()
    if scheme.kind != "opaque":
        graph.graph["label_scheme"] = scheme
    graph.add_nodes_from(zip(ids, _data(graphs.vertices, number), strict=True))
    edges = zip(ends, _data(graphs.edges, number), strict=True)
    graph.add_edges_from((u, v, data) for (u, v), data in edges)
    return graph


def _data(part: Elements, graph: int) -> list[dict[str, Any]]:
    rows = zip(part.texts(part.of(graph)), part.attributes[part.of(graph)].tolist(), strict=True)
    names = part.attribute_names
    return [
        {"label": label} | {n: x for n, x in zip(names, row, strict=True) if not math.isnan(x)}
        for label, row in rows
    ]
