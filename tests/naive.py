"""Slow, obvious twins of the kernels."""

from collections import Counter, defaultdict
from itertools import combinations, permutations

import networkx as nx
import numpy as np


def _edges(graph):
    return [(u, v, data["label"]) for u, v, data in graph.edges(data=True)]


def _renamed(edges, number, directed):
    pairs = [((number[u], number[v]), label) for u, v, label in edges]
    return sorted((pair if directed else tuple(sorted(pair)), label) for pair, label in pairs)


def canonical(graph, edges=None):
    """The least description of some edges of a graph, over all numberings of their vertices."""
    edges = _edges(graph) if edges is None else edges
    vertices = sorted(
        {v for edge in edges for v in edge[:2]}, key=lambda v: graph.nodes[v]["label"]
    )
    labels = [graph.nodes[v]["label"] for v in vertices]
    return tuple(labels), min(
        tuple(_renamed(edges, dict(zip(vertices, order, strict=True)), graph.is_directed()))
        for order in permutations(range(len(vertices)))
        if [labels[place] for place in order] == labels
    )


def frequent(graphs, min_count, max_edges=99):
    """Map each frequent pattern to the graphs that contain it, by trying every set of edges."""
    containing = defaultdict(set)
    for number, graph in enumerate(graphs):
        edges = _edges(graph)
        for size in range(1, min(len(edges), max_edges) + 1):
            for chosen in combinations(edges, size):
                if nx.is_connected(nx.Graph(edge[:2] for edge in chosen)):
                    containing[canonical(graph, chosen)].add(number)
    return {key: sorted(found) for key, found in containing.items() if len(found) >= min_count}


def is_match(pattern, graph, image):
    """Is `image`, a host vertex for each pattern vertex, an injection that keeps all labels?"""
    same = {v: v for v in graph}
    have = Counter(_renamed(_edges(graph), same, graph.is_directed()))
    need = Counter(_renamed(_edges(pattern), dict(enumerate(image)), graph.is_directed()))
    labels = all(graph.nodes[w]["label"] == pattern.nodes[v]["label"] for v, w in enumerate(image))
    return len(set(image)) == len(pattern) and labels and need <= have


def embeddings(pattern, graph):
    return [image for image in permutations(graph, len(pattern)) if is_match(pattern, graph, image)]


def laplacian(positive, weights):
    """The paper's L = D − M, written out."""
    weights = np.where(positive, 1.0, weights)
    similarity = np.exp(-((weights[:, None] - weights) ** 2) / 2)
    same = positive[:, None] == positive
    m = np.where(same, -similarity / same.sum(), similarity / (~same).sum())
    return np.diag(m.sum(axis=1)) - m


def substitution(first, second, kind, costs):
    squares = 0.0
    for name, weight in getattr(costs, f"{kind}_attributes").items():
        if name in first and name in second:
            gap, period = abs(first[name] - second[name]), costs.periods.get(name)
            squares += (weight * (min(gap % period, -gap % period) if period else gap)) ** 2
        elif name in first or name in second:
            squares += getattr(costs, kind) ** 2
    relabelling = getattr(costs, f"{kind}_substitution") if first["label"] != second["label"] else 0
    return relabelling + squares**0.5


def edit_distance(first, second, costs):
    """The cheapest of all partial injections of vertices."""
    rebuilding = costs.vertex * (len(first) + len(second)) + costs.edge * (
        first.size() + second.size()
    )

    def cost(image):
        total = rebuilding
        for v, w in image.items():
            total += (
                substitution(first.nodes[v], second.nodes[w], "vertex", costs) - 2 * costs.vertex
            )
        for u, v, data in first.edges(data=True):
            if u in image and v in image and second.has_edge(image[u], image[v]):
                total += min(
                    0,
                    substitution(data, second[image[u]][image[v]], "edge", costs) - 2 * costs.edge,
                )
        return total

    return min(
        cost(dict(zip(kept, images, strict=True)))
        for size in range(min(len(first), len(second)) + 1)
        for kept in combinations(first, size)
        for images in permutations(second, size)
    )


def extensions(patterns, directed):
    """Map each pattern, in canonical form, to those among them that have one more edge."""
    larger = defaultdict(list)
    for labels, pairs in patterns:
        graph = nx.MultiDiGraph() if directed else nx.MultiGraph()
        graph.add_nodes_from((v, {"label": label}) for v, label in enumerate(labels))
        edges = [(*pair, label) for pair, label in pairs]
        for rest in combinations(edges, len(edges) - 1) if len(edges) > 1 else ():
            larger[canonical(graph, rest)].append((labels, pairs))
    return larger
