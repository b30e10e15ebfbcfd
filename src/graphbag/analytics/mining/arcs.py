"""The graphs as the search reads them: each frequent edge as two arcs, one from either end.

An arc's *type* stands for its source label, edge label, direction and target label. Types are
numbered from the rarest edge up, which keeps the search narrow near its roots. A self-loop becomes
an edge to a leaf of its own, so the search needs no special case for it.
"""

from typing import NamedTuple

import numpy as np

from graphbag.analytics.adjacency import adjacency
from graphbag.analytics.compiled import record, routine, u32, u64
from graphbag.analytics.rings import ring_edges
from graphbag.core import ragged
from graphbag.core.graphs import GraphSet

NO_ARC = 0xFFFFFFFF
MASK_BITS = 64

ARC = record(
    graph=u32,
    twin=u32,  # the next arc of this type from this vertex, if both lead to leaves; or NO_ARC
    onward=u32,  # the arcs that leave the target, less those to later twins: onward:onward_end
    onward_end=u32,
    bit=np.uint8,  # the target's place in an embedding's mask
    crowded=np.bool_,  # a mask can mislead: the graph has over 64 vertices, or edges are parallel
)
# Apart from ARC, as the hottest loop has no use for these.
ENDS = record(target=u32, reverse=u32, type=u32, is_bridge=np.bool_)
# An entry is an arc as a row holds it: one word, of the arc's number, its leg and its `bit`.
ARC_SHIFT, LEG_SHIFT = u64(32), u64(8)
LEG_FIELD, BIT_FIELD = u64(0xFFFFFF00), u64(MASK_BITS - 1)
OPENS_ROW, OPENS_GRAPH = u64(6), u64(7)  # the bits that mark the first entry of each
STRIDE = 3  # entries are read this many at a time, so arrays of them end in some padding
TYPE = record(source_label=u32, edge_label=u32, target_label=u32, reverse=u32, inward=np.bool_)


class ArcIndex(NamedTuple):
    arcs: np.ndarray
    ends: np.ndarray
    entries: np.ndarray  # each arc's; its leg is 1 for its label's highest type, 2 for the next...
    types: np.ndarray
    leaving: np.ndarray  # the types that leave label l, highest first, are
    leaving_offsets: np.ndarray  # leaving[leaving_offsets[l]:leaving_offsets[l + 1]]
    seeds: np.ndarray  # the arcs of type t at which an embedding may start, graph by graph, are
    seed_offsets: np.ndarray  # seeds[seed_offsets[t]:seed_offsets[t + 1]]
    has_parallels: bool  # some two vertices are joined more than once
    longest_row: int  # the most entries that one vertex can add to a row


def build_index(graphs: GraphSet, min_count: int, with_bridges: bool = False) -> ArcIndex:
    labels, owner, ends = _with_leaves_for_loops(graphs)
    types, forward_type = _frequent_types(graphs, labels, owner, ends, min_count)
    kept = forward_type >= 0
    source, target = np.concatenate([ends[kept], ends[kept, ::-1]]).T
    arc_type = np.concatenate([forward_type[kept], types["reverse"][forward_type[kept]]])

    real = np.flatnonzero(np.bincount(arc_type))[::-1]
    leaving = real[np.argsort(types["source_label"][real], kind="stable")].astype(u32)
    label_count = len(graphs.vertices.vocabulary) + 1
    leaving_offsets = ragged.offsets_of(
        np.bincount(types["source_label"][leaving], minlength=label_count)
    )
    rank = np.zeros(len(types), u32)
    rank[leaving] = np.arange(len(leaving)) - leaving_offsets[types["source_label"][leaving]]

    order = _cheap_graphs_first(owner, source, target)
    arcs = np.empty(len(source), ARC)
    arc_ends = np.empty(len(source), ENDS)
    entries = np.zeros(len(source) + STRIDE, u64)
    place, seeds, seed_offsets, has_parallels = _lay_out(
        arcs, arc_ends, entries, order, owner, source.copy(), target.copy(), arc_type, rank
    )
    longest_row = int((arcs["onward_end"] - arcs["onward"]).max(initial=0)) + 2 + STRIDE
    arc_ends["type"][place] = arc_type
    if with_bridges:
        no_labels = np.zeros(len(graphs.edges.vocabulary), int)
        is_loop = ends[:, 1] >= len(graphs.vertices)
        is_bridge = is_loop | ~ring_edges(adjacency(graphs, no_labels), len(ends))
        arc_ends["is_bridge"][place] = np.tile(is_bridge[kept], 2)
    return ArcIndex(
        arcs,
        arc_ends,
        entries,
        types,
        leaving,
        leaving_offsets,
        seeds,
        seed_offsets,
        has_parallels,
        longest_row,
    )


def _with_leaves_for_loops(graphs: GraphSet) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return each vertex's label and graph, and each edge's ends."""
    labels = graphs.vertices.labels
    owner = ragged.owners(graphs.vertices.offsets)
    ends = graphs.global_ends()
    loops = np.flatnonzero(ends[:, 0] == ends[:, 1])
    ends[loops, 1] = len(labels) + np.arange(len(loops))
    leaf_labels = np.full(len(loops), len(graphs.vertices.vocabulary))
    return np.append(labels, leaf_labels), np.append(owner, owner[ends[loops, 0]]), ends


def _frequent_types(
    graphs: GraphSet, labels: np.ndarray, owner: np.ndarray, ends: np.ndarray, min_count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return the types, and that of each edge from source to target (-1 if it is infrequent).

    Types 2k and 2k + 1 are the two ways along one kind of edge, the first from the rarer label.
    """
    # Ties go by text, so that the order of a vocabulary never changes a result.
    by_text = _ranks(np.array([*graphs.vertices.vocabulary, ""], dtype=object))
    rarity = _ranks(np.bincount(labels, minlength=len(by_text)) * len(by_text) + by_text)
    edge_by_text = _ranks(np.array(graphs.edges.vocabulary, dtype=object))
    first, second = rarity[labels[ends]].T
    flipped = first > second
    inward = flipped & graphs.directed
    _, pair = np.unique(
        np.minimum(first, second) * len(rarity) + np.maximum(first, second), return_inverse=True
    )
    keys = (pair * len(edge_by_text) + edge_by_text[graphs.edges.labels]) * 2 + inward
    _, example, kind, count = np.unique(
        keys, return_index=True, return_inverse=True, return_counts=True
    )
    frequent = np.flatnonzero(_supports(kind, owner[ends[:, 0]], len(count)) >= min_count)
    frequent = frequent[np.argsort(count[frequent], kind="stable")]

    edge = example[frequent]
    near, far = labels[np.where(flipped[edge, None], ends[edge, ::-1], ends[edge])].T
    two_ways = (near != far) | graphs.directed
    even = 2 * np.arange(len(edge))
    types = np.zeros(2 * len(edge), TYPE)
    for name, one_way, other_way in (
        ("source_label", near, far),
        ("target_label", far, near),
        ("edge_label", graphs.edges.labels[edge], graphs.edges.labels[edge]),
        ("reverse", even + two_ways, even),
        ("inward", inward[edge], ~inward[edge] & graphs.directed),
    ):
        types[name][0::2], types[name][1::2] = one_way, other_way
    even_type = np.full(len(count), -2)
    even_type[frequent] = even
    return types, even_type[kind] + flipped


def _ranks(values: np.ndarray) -> np.ndarray:
    return np.argsort(np.argsort(values, kind="stable"))


@routine
def _supports(kind: np.ndarray, graph: np.ndarray, kinds: int) -> np.ndarray:
    support = np.zeros(kinds, np.int64)
    last_graph = np.full(kinds, -1)
    for edge in range(len(kind)):
        support[kind[edge]] += last_graph[kind[edge]] != graph[edge]
        last_graph[kind[edge]] = graph[edge]
    return support


def _cheap_graphs_first(owner: np.ndarray, source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Order vertices by their graph's number of walks, as hopeless scans stop part of the way."""
    walks: np.ndarray = np.ones(len(owner))
    for _ in range(4):
        walks = np.bincount(source, walks[target], len(owner))
    return np.argsort(_ranks(np.bincount(owner, walks))[owner], kind="stable")


@routine
def _lay_out(
    arcs: np.ndarray,
    ends: np.ndarray,
    entries: np.ndarray,
    order: np.ndarray,
    owner: np.ndarray,
    source: np.ndarray,
    target: np.ndarray,
    arc_type: np.ndarray,
    rank: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, bool]:
    """Fill `arcs`, vertex by vertex in `order`. Input arc i + len/2 is the reverse of i.

    Twins are leaves on one vertex by one type of arc, such as the hydrogens of a methyl group.
    They are interchangeable, so the search takes them in one order only.
    """
    degree = np.zeros(len(owner), np.int64)
    for vertex in source:
        degree[vertex] += 1
    start = np.zeros(len(owner), np.int64)
    bit = np.zeros(len(owner), np.int64)
    size = np.zeros(owner.max() + 1 if len(owner) else 0, np.int64)
    total = 0
    for vertex in order:
        start[vertex] = total
        total += int(degree[vertex])
        bit[vertex] = size[owner[vertex]] % MASK_BITS
        size[owner[vertex]] += degree[vertex] > 0

    # Each vertex's arcs fill its range from the front, and those to later twins from the back.
    front, back = start.copy(), start + degree
    place = np.empty(len(arcs), np.int64)
    by_source = _grouped(source, start)
    last_leaf_arc = np.full(len(rank), -1)
    seed_counts = np.zeros(len(rank) + 1, np.int64)
    is_seed = np.ones(len(arcs), np.bool_)
    for arc in by_source:
        vertex, twin = source[arc], last_leaf_arc[arc_type[arc]]
        if degree[target[arc]] == 1 and twin >= 0 and source[twin] == vertex:
            back[vertex] -= 1
            place[arc] = back[vertex]
            arcs[place[twin]]["twin"] = place[arc]
            is_seed[arc] = is_seed[(arc + len(arcs) // 2) % len(arcs)] = False
        else:
            place[arc] = front[vertex]
            front[vertex] += 1
        arcs[place[arc]]["twin"] = NO_ARC
        if degree[target[arc]] == 1:
            last_leaf_arc[arc_type[arc]] = arc

    parallels, last_source = False, np.full(len(owner), -1)
    for arc in by_source:
        parallels |= last_source[target[arc]] == source[arc]
        last_source[target[arc]] = source[arc]
    for arc in by_source:
        row, far, graph = arcs[place[arc]], target[arc], owner[target[arc]]
        row["graph"], row["onward"], row["onward_end"] = graph, start[far], front[far]
        row["bit"] = bit[far]
        row["crowded"] = size[graph] > MASK_BITS or parallels
        ends[place[arc]]["target"] = far
        ends[place[arc]]["reverse"] = place[(arc + len(arcs) // 2) % len(arcs)]
        leg = u64(rank[arc_type[arc]] + 1)
        entries[place[arc]] = u64(place[arc]) << ARC_SHIFT | leg << LEG_SHIFT | u64(bit[far])
        seed_counts[arc_type[arc] + 1] += is_seed[arc]

    seed_offsets = np.cumsum(seed_counts)
    starters = by_source[is_seed[by_source]]
    seeds = place[starters[_grouped(arc_type[starters], seed_offsets)]].astype(np.uint32)
    return place, seeds, seed_offsets, parallels


@routine
def _grouped(keys: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Return a stable order of the items, in which those with key k begin at `starts[k]`."""
    order, cursor = np.empty(len(keys), np.int64), starts.copy()
    for item, key in enumerate(keys):
        order[cursor[key]] = item
        cursor[key] += 1
    return order
