"""Any graph, as circles and lines."""

from typing import Any

import numpy as np

from graphbag.core.graphs import GraphSet
from graphbag.views.drawings.colours import Colours

MOST_VERTICES, LONGEST_LABEL = 400, 20
GREY, UNLIT = "#6b7280", (0.93, 0.94, 0.96)
_CENTRED_TEXT = {"ha": "center", "va": "center", "parse_math": False}
_EDGE_TEXT = _CENTRED_TEXT | {"textcoords": "offset points", "size": 7, "color": "#374151"}
_ARROW = {"arrowstyle": "->", "color": GREY, "shrinkA": 9, "shrinkB": 9}


def plot(axes: Any, graph: GraphSet, colours: Colours) -> None:
    from matplotlib.collections import LineCollection

    if not 0 < len(graph.vertices) <= MOST_VERTICES:
        axes.text(0.5, 0.5, f"{len(graph.vertices):,} vertices", ha="center")
        return
    points = _layout(graph)
    axes.add_collection(LineCollection(list(points[graph.ends]), colors=GREY, zorder=1))
    fills = [colours.get(vertex, UNLIT) for vertex in range(len(points))]
    axes.scatter(*points.T, s=300 if len(points) < 60 else 90, c=fills, edgecolors=GREY, zorder=2)
    for point, label in zip(points, graph.vertices.texts(), strict=True):
        axes.text(*point, label[:LONGEST_LABEL], size=8, zorder=3, **_CENTRED_TEXT)
    for (u, v), label in zip(graph.ends, graph.edges.texts(), strict=True):
        if u == v:
            axes.annotate("↻" + label[:LONGEST_LABEL], points[u], (0, 14), **_EDGE_TEXT)
            continue
        if graph.directed:
            axes.annotate("", points[v], points[u], arrowprops=_ARROW)
        if len(graph.edges.vocabulary) > 1:
            axes.annotate(label[:LONGEST_LABEL], (points[u] + points[v]) / 2, (0, 0), **_EDGE_TEXT)
    axes.margins(0.18)


def _layout(graph: GraphSet) -> np.ndarray:
    """Use the vertices' own coordinates, if they have any."""
    import networkx as nx

    vertices, names = graph.vertices, graph.vertices.attribute_names
    if {"x", "y"} <= set(names) and not np.isnan(vertices.attributes).any():
        return vertices.attributes[:, [names.index("x"), names.index("y")]]
    shape = nx.empty_graph(len(vertices))
    shape.add_edges_from(graph.ends.tolist())
    if nx.is_connected(shape):
        layout = nx.kamada_kawai_layout(shape)
    else:
        layout = nx.spring_layout(shape, seed=0)
    return np.array([layout[vertex] for vertex in range(len(vertices))])
