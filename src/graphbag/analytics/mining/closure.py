"""Closed and maximal patterns: does a pattern have an extension, at any vertex, that is common?

A pattern is closed if no extension keeps its support, and maximal if none is frequent.

A subtree can be skipped if every embedding has the same *sealed* extension: one that no pattern
below can take up, or block. Each pattern below then has that extension too, so none is closed.
An arc is sealed if the search will never leave its source again, or never take its type; and if it
either closes a ring or is a bridge, whose far side cannot be reached another way.
"""

from typing import Any

from graphbag.analytics.compiled import i64, step, u32, u64
from graphbag.analytics.mining.arcs import ARC_SHIFT, NO_ARC, ArcIndex
from graphbag.analytics.mining.code import NONE
from graphbag.analytics.mining.workspace import Workspace

NO, YES, NO_ROOM = range(3)


@step
def has_common_extension(
    index: ArcIndex, work: Workspace, depth: int, needed: int, sealed: bool
) -> int:
    """Count extensions of the pattern under the cursor by graph; if `sealed`, by embedding."""
    leg, state = work.legs[work.frames[depth]["cursor"]], work.state[0]
    size = work.frames[depth]["size"] + (not leg["closes"])
    _mark_rightmost_path(work, leg, size)
    remaining = leg["count"] if sealed else leg["support"]
    best = 0
    unit = 0
    last_graph = NONE
    state["tallies"] = 0
    for origin in range(i64(leg["first"]), i64(leg["first"] + leg["count"])):
        graph = index.arcs[work.occurrences[origin]["arc"]]["graph"]
        if sealed or graph != last_graph:
            if best + remaining - unit < needed:
                return NO
            unit, last_graph = unit + 1, graph
        _trace(index, work, depth, size, origin)
        for vertex in range(size):
            arriving = index.arcs[work.trail[vertex]["arrival"]]
            for first_twin in range(arriving["onward"], arriving["onward_end"]):
                arc = u32(first_twin)
                while arc != NO_ARC and _is_taken(index, work, depth, arc):
                    arc = index.arcs[arc]["twin"]
                if arc == NO_ARC:
                    continue
                far = _position(work, size, index.ends[arc]["target"])
                if sealed and not _is_sealed(index, work, depth, leg, vertex, arc, far < size):
                    continue
                if 2 * state["tallies"] >= len(work.tallies):
                    return NO_ROOM
                place = vertex * (size + 1) + far
                best = max(best, _count(work, place, index.ends[arc]["type"], unit))
                if best >= needed:
                    return YES
    return NO


@step
def _mark_rightmost_path(work: Workspace, leg: Any, size: int) -> None:
    for vertex in range(size):
        work.trail[vertex]["rightmost"] = vertex == 0 or vertex == size - 1
    vertex = size - 1 if leg["closes"] else i64(leg["anchor"])
    while vertex:
        work.trail[vertex]["rightmost"] = True
        vertex = i64(work.code.vertices[vertex]["parent"])


@step
def _trace(index: ArcIndex, work: Workspace, depth: int, size: int, origin: int) -> None:
    """Recover an embedding's arcs and vertices from its ancestors."""
    for edge in range(depth, -1, -1):
        arc = work.trail[edge]["arc"] = work.occurrences[origin]["arc"]
        if size > work.frames[edge]["size"]:
            size -= 1
            work.trail[size]["arrival"] = arc
        origin = i64(work.embeddings[work.occurrences[origin]["embedding"]]["origin"])
        work.trail[0]["arrival"] = index.ends[arc]["reverse"]
    for vertex in range(work.frames[depth]["size"] + 1):
        work.trail[vertex]["vertex"] = index.ends[work.trail[vertex]["arrival"]]["target"]


@step
def _is_taken(index: ArcIndex, work: Workspace, depth: int, arc: int) -> bool:
    taken, reverse = False, index.ends[arc]["reverse"]
    for edge in range(u64(depth + 1)):
        taken |= (work.trail[edge]["arc"] == arc) | (work.trail[edge]["arc"] == reverse)
    return taken


@step
def _position(work: Workspace, size: int, vertex: int) -> int:
    """Return the pattern vertex that lies on a vertex, or `size` if none does."""
    for position in range(size):
        if work.trail[position]["vertex"] == vertex:
            return position
    return size


@step
def _is_sealed(
    index: ArcIndex, work: Workspace, depth: int, leg: Any, vertex: int, arc: int, closes: bool
) -> bool:
    root = work.code.halves[0]["type"] if depth else leg["type"]
    out_of_reach = not work.trail[vertex]["rightmost"] or index.ends[arc]["type"] < root
    return out_of_reach and (closes or index.ends[arc]["is_bridge"])


@step
def _count(work: Workspace, place: int, type: int, unit: int) -> int:
    """Count an extension once for this unit. The hash table needs no clearing: a slot is in use
    only if it points to a live tally that points back."""
    key = u64(place) << ARC_SHIFT | u64(type)
    live = work.state[0]["tallies"]
    slot = (key * u64(0x9E3779B97F4A7C15) >> ARC_SHIFT) * u64(len(work.tallies)) >> ARC_SHIFT
    while True:
        holder = work.tallies[slot]["holder"]
        if holder >= live or work.tallies[holder]["slot"] != slot:
            work.tallies[slot]["holder"], tally = live, work.tallies[live]
            tally["slot"], tally["key"], tally["count"], tally["last_unit"] = slot, key, 1, unit
            work.state[0]["tallies"] += 1
            return 1
        tally = work.tallies[holder]
        if tally["key"] == key:
            tally["count"] += tally["last_unit"] != unit
            tally["last_unit"] = unit
            return i64(tally["count"])
        slot = (slot + u64(1)) % u64(len(work.tallies))
