"""Finding many patterns in unseen graphs. Patterns that start alike are matched together.

A match is a monomorphism: an injection that keeps labels and edges, and need not be induced.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from graphbag.analytics.adjacency import Adjacency, adjacency
from graphbag.analytics.compiled import grown, kernel, record, step, u32
from graphbag.analytics.parallel import heed_interruption, spread
from graphbag.core import ragged
from graphbag.core.building import from_subgraphs
from graphbag.core.errors import InputError
from graphbag.core.graphs import GraphSet, recode
from graphbag.core.inputs import as_graphs
from graphbag.core.results import Matches
from graphbag.core.subgraph import Subgraph

EFFORT = 5_000_000  # steps between two stops, at which Ctrl-C is heard

# A node of the trie is one step of matching. Node 0 is the root, whose children place vertex 0.
NODE = record(
    anchor=u32,  # the pattern vertex that the step's arc leaves
    vertex=u32,  # the one that it reaches
    label=np.int32,  # of that vertex
    kind=np.int32,
    copies=np.int32,  # 0 if the vertex is new; else how many such arcs must already join the two
    parent=u32,
    first_child=u32,
    children_end=u32,
    ends=np.int32,  # 1 if a pattern ends here
    below=np.int32,  # how many patterns end here or further down
)
LEVEL = record(node=u32, child=u32, arc=np.int64, took_leaf=np.bool_)
STATE = record(graph=np.int64, root=np.int64, depth=np.int64, hits=np.int64, vertices=np.int64)
HIT = record(graph=np.int32, node=np.int32, count=np.int64)


class Hosts(NamedTuple):
    offsets: np.ndarray
    labels: np.ndarray
    roots: np.ndarray  # the node at which a match from each vertex starts, or 0
    arcs: Adjacency


class Walk(NamedTuple):
    state: np.ndarray
    levels: np.ndarray
    image: np.ndarray  # the host vertex under each pattern vertex
    used: np.ndarray
    missing: np.ndarray  # for each node: the patterns at or below it not yet found in this graph
    hit_of: np.ndarray  # for each node: its latest hit
    hits: np.ndarray
    vertices: np.ndarray  # each hit's `image`, one after another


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
        while not _match(nodes, hosts, walk, counting, locating, EFFORT):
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


@kernel
def _match(
    nodes: np.ndarray, hosts: Hosts, walk: Walk, counting: bool, locating: bool, effort: int
) -> bool:
    """Walk on. Return True when done, or False when `effort` is spent or the hits are full."""
    state = walk.state[0]
    depth = state["depth"]
    while effort > 0 and state["hits"] < len(walk.hits):
        effort -= 1
        if depth < 0:
            if state["root"] == len(hosts.labels):
                return True
            _move_to_next_root(nodes, hosts, walk)
            node = hosts.roots[state["root"] - 1]
            if node == 0 or walk.missing[node] == 0:
                continue
            walk.image[0] = state["root"] - 1
        else:
            node = _next_step(nodes, hosts, walk, walk.levels[depth], counting)
            if node == 0:
                left = nodes[walk.levels[depth]["node"]]
                if left["copies"] == 0:
                    walk.used[walk.image[left["vertex"]]] = False
                depth -= 1
                continue
        depth += 1
        level, entered = walk.levels[depth], nodes[node]
        level["node"], level["child"], level["arc"] = node, entered["first_child"], -1
        walk.used[walk.image[entered["vertex"]]] = True
        if entered["ends"]:
            _hit(nodes, hosts, walk, depth, counting, locating)
    state["depth"] = depth
    return False


@step
def _move_to_next_root(nodes: np.ndarray, hosts: Hosts, walk: Walk) -> None:
    state = walk.state[0]
    while state["root"] >= hosts.offsets[state["graph"] + 1]:
        hit = state["hits"] - 1
        while hit >= 0 and walk.hits[hit]["graph"] == state["graph"]:
            node = u32(walk.hits[hit]["node"])
            while node and walk.missing[node] != nodes[node]["below"]:
                walk.missing[node] = nodes[node]["below"]
                node = nodes[node]["parent"]
            hit -= 1
        state["graph"] += 1
    state["root"] += 1


@step
def _next_step(nodes: np.ndarray, hosts: Hosts, walk: Walk, level: Any, counting: bool) -> int:
    """Return the next child that can be matched from here, or 0 if there is none."""
    arcs = hosts.arcs
    while level["child"] < nodes[level["node"]]["children_end"]:
        child = nodes[level["child"]]
        if walk.missing[level["child"]]:
            anchor = walk.image[child["anchor"]]
            start, end = arcs.offsets[anchor], arcs.offsets[anchor + 1]
            if child["copies"]:
                far = walk.image[child["vertex"]]
                if level["arc"] < 0 and _joins(arcs, start, end, far, child) >= child["copies"]:
                    level["arc"] = end
                    return level["child"]
            else:
                if level["arc"] < 0:
                    level["arc"], level["took_leaf"] = start, False
                for arc in range(u32(level["arc"]), u32(end)):
                    far = arcs.targets[arc]
                    fits = (arcs.kinds[arc] == child["kind"]) & (
                        hosts.labels[far] == child["label"]
                    )
                    if not fits or walk.used[far]:
                        continue
                    # Leaves are interchangeable, unless counted; parallel arcs always are.
                    is_leaf = arcs.offsets[far + 1] - arcs.offsets[far] == 1
                    if counting and _joins(arcs, start, arc, far, child):
                        continue
                    if is_leaf and level["took_leaf"] and not counting:
                        continue
                    level["arc"], walk.image[child["vertex"]] = arc + 1, far
                    level["took_leaf"] |= is_leaf
                    return level["child"]
        level["child"] += 1
        level["arc"] = -1
    return u32(0)


@step
def _joins(arcs: Adjacency, start: int, end: int, target: int, node: Any) -> int:
    """Count the arcs in a range that reach `target` and are of the node's kind."""
    count = 0
    for arc in range(u32(start), u32(end)):
        count += (arcs.targets[arc] == target) & (arcs.kinds[arc] == node["kind"])
    return count


@step
def _hit(
    nodes: np.ndarray, hosts: Hosts, walk: Walk, depth: int, counting: bool, locating: bool
) -> None:
    state, node = walk.state[0], walk.levels[depth]["node"]
    latest = walk.hit_of[node]
    if latest >= 0 and walk.hits[latest]["graph"] == state["graph"]:
        walk.hits[latest]["count"] += 1
        return
    hit = walk.hits[state["hits"]]
    hit["graph"], hit["node"], hit["count"] = state["graph"], node, 1
    walk.hit_of[node] = state["hits"]
    state["hits"] += 1
    size = 0
    for above in range(depth + 1):
        walk.missing[walk.levels[above]["node"]] -= not counting
        size = max(size, nodes[walk.levels[above]["node"]]["vertex"] + 1)
    for vertex in range(size if locating else 0):
        walk.vertices[state["vertices"]] = walk.image[vertex] - hosts.offsets[state["graph"]]
        state["vertices"] += 1
