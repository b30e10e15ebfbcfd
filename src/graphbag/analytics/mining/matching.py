"""Finding many patterns in unseen graphs. Patterns that start alike are matched together.

A match is a monomorphism: an injection that keeps labels and edges, and need not be induced.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from graphbag.analytics.adjacency import adjacency
from graphbag.analytics.compiled import grown, u32
from graphbag.analytics.mining.walking import (
    HIT,
    LEVEL,
    NODE,
    STATE,
    Hosts,
    Walk,
    walk_on,
)
from graphbag.analytics.parallel import heed_interruption, spread
from graphbag.core import ragged
from graphbag.core.building import from_subgraphs
from graphbag.core.errors import InputError
from graphbag.core.graphs import GraphSet, recode
from graphbag.core.inputs import as_graphs
from graphbag.core.results import Matches
from graphbag.core.subgraph import Subgraph

EFFORT = 5_000_000  # steps between two stops, at which Ctrl-C is heard


class Matcher:
    """A set of patterns, ready to be looked for in any graphs."""

    def __init__(self, patterns: Sequence[Subgraph]) -> None:
        self._labels = tuple(dict.fromkeys(x for pattern in patterns for x in pattern.vertices))
        self._edge_labels = tuple(
            dict.fromkeys(e[2] for pattern in patterns for e in pattern.edges)
        )
        self._patterns = patterns
        self._directions = {pattern.directed for pattern in patterns if pattern.edges}
        self._sizes = np.array([len(pattern.vertices) for pattern in patterns], dtype=np.int64)
        self._depth = max((len(pattern.edges) for pattern in patterns), default=0) + 2
        codes = [{x: i for i, x in enumerate(texts)} for texts in (self._labels, self._edge_labels)]
        self._nodes, ends = _trie([_steps(pattern, *codes) for pattern in patterns])
        self._roots = np.zeros(len(self._labels) + 1, u32)  # the last is for unknown labels
        first, end = self._nodes[0]["first_child"], self._nodes[0]["children_end"]
        self._roots[self._nodes["label"][first:end]] = np.arange(first, end)
        # Equal patterns end at the same node.
        self._node_patterns = sparse.csr_array(
            (np.ones(len(ends), bool), (ends, np.arange(len(ends)))),
            shape=(len(self._nodes), len(ends)),
        )

    def contains(self, graphs: Any, n_jobs: int | None = 1) -> sparse.csr_array:
        """Return a graphs-by-patterns matrix of containment."""
        return self._matrix(graphs, False, n_jobs).astype(bool)

    def count_embeddings(self, graphs: Any, n_jobs: int | None = 1) -> sparse.csr_array:
        """Return how many injections there are of each pattern into each graph."""
        return self._matrix(graphs, True, n_jobs)

    def count(self, graphs: Any, n_jobs: int | None = 1) -> sparse.csr_array:
        """Return how often each pattern occurs in each graph: its embeddings, less symmetries."""
        counts = self.count_embeddings(graphs, n_jobs)
        counts.data //= self._symmetries[counts.indices]
        return counts

    @cached_property
    def _symmetries(self) -> np.ndarray:
        return np.array(
            [Matcher([x]).count_embeddings(from_subgraphs([x])).sum() for x in self._patterns],
            np.int64,
        )

    def locate(self, graphs: Any, starts: np.ndarray | None = None) -> Matches:
        """Return where each pattern lies in each graph, its vertex 0 on one of any `starts`."""
        hits, vertices = self._walk(as_graphs(graphs), False, True, starts)
        table = self._node_patterns
        shares, places = ragged.take_rows(table.indptr, hits["node"])
        hit, patterns = ragged.owners(shares), table.indices[places]
        stored = ragged.offsets_of(self._sizes[patterns[shares[:-1]]])
        offsets, kept = ragged.take_rows(stored, hit)
        return Matches(hits["graph"][hit], patterns, offsets, vertices[kept])

    def _matrix(self, graphs: Any, counting: bool, n_jobs: int | None) -> sparse.csr_array:
        def block(chunk: GraphSet) -> sparse.csr_array:
            hits, _ = self._walk(chunk, counting, locating=False)
            offsets = np.searchsorted(hits["graph"], np.arange(len(chunk) + 1)).astype(np.int32)
            counts = hits["count"].astype(np.int64 if counting else bool)
            shape = (len(chunk), len(self._nodes))
            return sparse.csr_array((counts, hits["node"].copy(), offsets), shape) @ table

        table = self._node_patterns
        blocks = list(spread(block, as_graphs(graphs).chunks(), n_jobs))
        return sparse.vstack(blocks, format="csr")

    def _walk(
        self, graphs: GraphSet, counting: bool, locating: bool, starts: np.ndarray | None = None
    ) -> tuple[np.ndarray, ...]:
        if self._directions - {graphs.directed}:
            raise InputError("Patterns and graphs must both be directed, or both undirected.")
        labels = recode(graphs.vertices.vocabulary, self._labels)[graphs.vertices.labels]
        arcs = adjacency(graphs, recode(graphs.edges.vocabulary, self._edge_labels))
        roots = self._roots[labels] if starts is None else self._roots[labels] * starts
        hosts = Hosts(graphs.vertices.offsets, labels, roots, arcs)
        nodes = self._nodes
        walk = Walk(
            np.array([(0, 0, -1, 0, 0)], STATE),
            np.zeros(self._depth, LEVEL),
            np.zeros(self._depth, u32),
            np.zeros(len(labels), bool),
            nodes["below"].copy(),
            np.full(len(nodes), -1),
            np.empty(1024, HIT),
            np.empty(1024 * self._depth, np.int32),
        )
        state = walk.state[0]
        while not walk_on(nodes, hosts, walk, counting, locating, EFFORT):
            heed_interruption()
            if state["hits"] == len(walk.hits):
                vertices = grown(walk.vertices, (4 if locating else 1) * len(walk.vertices))
                walk = walk._replace(hits=grown(walk.hits, 4 * len(walk.hits)), vertices=vertices)
        return walk.hits[: state["hits"]], walk.vertices[: state["vertices"]]


def _steps(pattern: Subgraph, labels: dict[str, int], edge_labels: dict[str, int]) -> list[tuple]:
    """Return the pattern as the first five fields of each NODE on its path."""
    steps, placed = [(0, 0, labels[pattern.vertices[0]], 0, 0)], 1
    seen: Counter = Counter()
    for source, target, label in pattern.edges:
        anchor, vertex = sorted((source, target))
        kind = 2 * edge_labels[label] + (pattern.directed and source > target)
        seen[anchor, vertex, kind] += 1
        copies = 0 if vertex == placed else seen[anchor, vertex, kind]
        placed = max(placed, vertex + 1)
        steps.append((anchor, vertex, labels[pattern.vertices[vertex]], kind, copies))
    return steps


def _trie(paths: list[list[tuple]]) -> tuple[np.ndarray, np.ndarray]:
    """Return the nodes, breadth first so that siblings are neighbours, and each path's last."""
    rows, ends = [], np.zeros(len(paths), np.int32)
    queue: list[tuple] = [((0,) * 5, 0, 0, range(len(paths)))]
    for number, (fields, parent, depth, passing) in enumerate(queue):
        children: dict[tuple, list[int]] = {}
        ending = [path for path in passing if len(paths[path]) == depth]
        ends[ending] = number
        for path in passing:
            if len(paths[path]) > depth:
                children.setdefault(paths[path][depth], []).append(path)
        span = len(queue), len(queue) + len(children)
        rows.append((*fields, parent, *span, bool(ending), bool(ending)))
        queue += [(child, number, depth + 1, below) for child, below in children.items()]
    nodes = np.array(rows, NODE)
    below = nodes["below"]
    for number in range(len(rows) - 1, 0, -1):
        below[rows[number][5]] += below[number]
    return nodes, ends
