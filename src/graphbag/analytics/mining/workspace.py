"""The memory of one depth-first search. Every array is a stack, with a part for each frame.

A *leg* is one way to extend a pattern by an edge. Each embedding of the pattern keeps a *row* of
the arcs that would realise its legs, and a child's rows are made from its parent's. So the search
never walks the graphs again, which is where textbook gSpan spends its time.
"""

from typing import NamedTuple

import numpy as np

from graphbag.analytics.compiled import record, u32, u64
from graphbag.analytics.mining.code import Code, empty_code

# Frame d holds the pattern of d edges. Each `_end` is where its part of that stack ends.
FRAME = record(
    size=np.int64,  # vertices in the pattern
    first_leg=np.int64,
    cursor=np.int64,  # the legs that are still to be explored are cursor:stop
    stop=np.int64,
    legs_end=np.int64,
    embeddings_end=np.int64,
    rows_end=np.int64,
    occurrences_end=np.int64,
    graphs=np.int64,  # while it is scanned: how many graphs have rows,
    opens_graph=np.bool_,  # and whether the next row is the first of another
)
LEG = record(
    anchor=u32,  # the pattern vertex that the arc leaves
    type=u32,
    closes=np.bool_,  # the arc leads to the last vertex, not to a new one
    verdict=np.uint8,
    support=u32,
    last_graph=u32,
    count=u32,  # its occurrences are first:first + count; none if it is not to be explored
    first=u32,
    cursor=u32,  # where its next occurrence goes
    # While a child is scanned: the child's leg that an entry of this one becomes, if the arc's
    # target is still free and if it is in use.
    fate=(u32, 2),
)
EMBEDDING = record(
    mask=u64,  # a bit for each vertex in use
    row=u32,  # where its row starts; the next embedding's `row` is where it ends
    origin=u32,  # the occurrence that it grew from
)
OCCURRENCE = record(embedding=u32, arc=u32)
# Patterns are listed in depth-first order, so a pattern's parent is the last shorter one.
PATTERN = record(
    length=u32, anchor=u32, type=u32, closes=np.bool_, support=u32, listed=u32, score=np.float64
)
STATE = record(
    depth=np.int64,
    visited=np.bool_,  # the leg under the cursor is already among the patterns
    patterns=np.int64,
    graphs=np.int64,
    tallies=np.int64,
)
# For closed and maximal patterns. TRAIL spells out one embedding: the `arc` of each edge, and of
# each vertex where it lies and an arc that arrives there. A TALLY counts one extension.
TRAIL = record(arc=u32, vertex=u32, arrival=u32, rightmost=np.bool_)
TALLY = record(key=u64, count=u32, last_unit=u32, slot=u32, holder=u32)


class Workspace(NamedTuple):
    state: np.ndarray
    code: Code
    frames: np.ndarray
    legs: np.ndarray
    embeddings: np.ndarray
    rows: np.ndarray  # of entries, whose legs count from the frame's first
    occurrences: np.ndarray
    trail: np.ndarray
    tallies: np.ndarray
    patterns: np.ndarray
    graphs: np.ndarray  # for each pattern in turn, the `listed` graphs that contain it


# Why the search came back. The names from LEGS on are the arrays that it has filled.
OUTCOMES = ("done", "paused", "legs", "embeddings", "rows", "occurrences", "tallies", "patterns")
DONE, PAUSED, LEGS, EMBEDDINGS, ROWS, OCCURRENCES, TALLIES, PATTERNS = range(len(OUTCOMES))
FIRST_CAPACITY = 1 << 14


def new_workspace(max_edges: int, graphs: int) -> Workspace:
    return Workspace(
        np.zeros(1, STATE),
        empty_code(max_edges),
        np.zeros(max_edges + 2, FRAME),
        np.empty(FIRST_CAPACITY, LEG),
        np.empty(FIRST_CAPACITY, EMBEDDING),
        np.empty(FIRST_CAPACITY, u64),
        np.empty(FIRST_CAPACITY, OCCURRENCE),
        np.zeros(max_edges + 2, TRAIL),
        np.empty(FIRST_CAPACITY // 64, TALLY),
        np.empty(4 * FIRST_CAPACITY, PATTERN),
        np.empty(64 * FIRST_CAPACITY + graphs, u32),
    )
