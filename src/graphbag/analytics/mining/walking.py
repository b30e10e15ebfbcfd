"""The matcher's kernel: it walks a trie of patterns down from each vertex of the host graphs."""

from typing import Any, NamedTuple

import numpy as np

from graphbag.analytics.adjacency import Adjacency
from graphbag.analytics.compiled import kernel, record, step, u32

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


@kernel
def walk_on(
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
    while level["child"] < nodes[level["node"]]["children_end"]:
        child = nodes[level["child"]]
        if walk.missing[level["child"]]:
            if child["copies"]:
                if _closes_ring(hosts.arcs, walk, level, child):
                    return level["child"]
            elif _places_vertex(hosts, walk, level, child, counting):
                return level["child"]
        level["child"] += 1
        level["arc"] = -1
    return u32(0)


@step
def _closes_ring(arcs: Adjacency, walk: Walk, level: Any, child: Any) -> bool:
    """Both ends are placed, so there is only one way to try."""
    if level["arc"] >= 0:
        return False
    anchor, far = walk.image[child["anchor"]], walk.image[child["vertex"]]
    start, end = arcs.offsets[anchor], arcs.offsets[anchor + 1]
    level["arc"] = end
    return _joins(arcs, start, end, far, child) >= child["copies"]


@step
def _places_vertex(hosts: Hosts, walk: Walk, level: Any, child: Any, counting: bool) -> bool:
    """Put the child's new vertex on the next of its anchor's neighbours that fits."""
    arcs, anchor = hosts.arcs, walk.image[child["anchor"]]
    start, end = arcs.offsets[anchor], arcs.offsets[anchor + 1]
    if level["arc"] < 0:
        level["arc"], level["took_leaf"] = start, False
    for arc in range(u32(level["arc"]), u32(end)):
        far = arcs.targets[arc]
        fits = (arcs.kinds[arc] == child["kind"]) & (hosts.labels[far] == child["label"])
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
        return True
    return False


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
