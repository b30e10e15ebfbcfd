"""The hottest loops: from a pattern's rows to those of one child.

Rows hold a few entries, so a loop over one would be mispredicted every time. Instead entries are
handled a fixed number at a time: each is written, and then kept or not by moving `top`.
"""

from typing import Any, NamedTuple

import numpy as np

from graphbag.analytics.compiled import prefetch, step, u32, u64
from graphbag.analytics.mining.arcs import (
    ARC_SHIFT,
    BIT_FIELD,
    LEG_FIELD,
    LEG_SHIFT,
    NO_ARC,
    OPENS_GRAPH,
    OPENS_ROW,
    STRIDE,
    ArcIndex,
)
from graphbag.analytics.mining.code import MINIMAL, NONE
from graphbag.analytics.mining.legs import DROPPED, FREE
from graphbag.analytics.mining.workspace import Workspace

ONE = u64(1)
_ARC_AND_BIT = ~(LEG_FIELD | ONE << OPENS_ROW | ONE << OPENS_GRAPH)


class Entries(NamedTuple):
    """A run of entries that a new row draws on, and the legs that decide their fate."""

    words: np.ndarray
    start: int
    end: int
    legs: np.ndarray
    last_leg: int  # higher legs are of types below the root's, and are dropped


@step
def leg_of(entry: np.uint64) -> np.uint64:
    return (entry & LEG_FIELD) >> LEG_SHIFT


@step
def write_rows(
    index: ArcIndex, work: Workspace, parent: Any, child: Any, first: int, end: int, new_legs: int
) -> int:
    """Make embeddings of the occurrences `first:end`. Return how many graphs that begins."""
    old_legs, legs = work.legs[parent["first_leg"] :], work.legs[child["first_leg"] :]
    chosen = work.legs[parent["cursor"]]
    twins_leg, at_root = chosen["fate"][FREE], parent["size"] == 1
    number = u64(child["embeddings_end"])
    top = u64(child["rows_end"])
    graph = chosen["last_graph"]
    graphs = 0
    opens_graph = u64(child["opens_graph"])
    _look_ahead(index, work, first, end)
    for origin in range(u64(first), u64(end)):
        occurrence, embedding = work.occurrences[origin], work.embeddings[number]
        old, arc, start = occurrence["embedding"], index.arcs[occurrence["arc"]], top
        row, row_end = work.embeddings[old]["row"], work.embeddings[u32(old + 1)]["row"]
        mask = work.embeddings[old]["mask"] | ONE << u64(arc["bit"])
        embedding["mask"], embedding["row"], embedding["origin"] = mask, top, origin
        graphs += arc["graph"] != graph
        opens_graph |= u64(arc["graph"] != graph)
        graph = arc["graph"]

        onward = Entries(index.entries, arc["onward"], arc["onward_end"], legs, new_legs)
        inherited = Entries(work.rows, row, row_end, old_legs, NONE)
        if arc["crowded"]:
            top = _sift_exactly(index, work, onward, embedding, top, False)
            top = _sift_exactly(index, work, inherited, embedding, top, True)
        else:
            top = _sift(work, onward, mask, top) if new_legs else top
            top = _sift(work, inherited, mask, top)
        if arc["twin"] != NO_ARC:
            top = _write(work, index.entries[arc["twin"]], twins_leg, top)
        if at_root:
            top = _offer_twin_of_root(index, work, occurrence["arc"], legs, top)

        work.rows[start] |= ONE << OPENS_ROW | opens_graph << OPENS_GRAPH
        opens_graph *= u64(top == start)
        number += u64(top != start)  # an embedding with an empty row has no future
    _tally(work, child, legs, top)
    child["embeddings_end"], child["rows_end"], child["opens_graph"] = number, top, opens_graph
    chosen["last_graph"] = graph
    return graphs


@step
def _look_ahead(index: ArcIndex, work: Workspace, first: int, end: int) -> None:
    """A pattern's graphs lie far apart in memory, so fetch a whole batch's arcs at once."""
    for origin in range(u64(first), u64(end)):
        prefetch(index.entries, index.arcs[work.occurrences[origin]["arc"]]["onward"])


@step
def _sift(work: Workspace, entries: Entries, mask: np.uint64, top: int) -> int:
    place, end = u64(entries.start), u64(entries.end)
    while True:
        for _ in range(STRIDE):
            entry = entries.words[place]
            leg = leg_of(entry) * u64((place < end) & (leg_of(entry) <= u64(entries.last_leg)))
            in_use = mask >> (entry & BIT_FIELD) & ONE
            top = _write(work, entry, entries.legs[leg]["fate"][in_use], top)
            place += ONE
        if place >= end:
            return top


@step
def _sift_exactly(
    index: ArcIndex, work: Workspace, entries: Entries, embedding: Any, top: int, inherited: bool
) -> int:
    """Sift where a set bit only says that the target may be in use."""
    occurrence = work.occurrences[embedding["origin"]]
    taken = index.ends[occurrence["arc"]]
    same_edge = occurrence["arc"] if inherited else taken["reverse"]
    for place in range(u64(entries.start), u64(entries.end)):
        entry = entries.words[place]
        arc = u32(entry >> ARC_SHIFT)
        leg = leg_of(entry) * u64((arc != same_edge) & (leg_of(entry) <= u64(entries.last_leg)))
        if inherited:  # its target was free until now
            in_use = index.ends[arc]["target"] == taken["target"]
        else:
            in_use = (embedding["mask"] >> (entry & BIT_FIELD) & ONE != 0) & (leg != DROPPED)
            if in_use:
                in_use = _uses(index, work, occurrence["embedding"], index.ends[arc]["target"])
        top = _write(work, entry, entries.legs[leg]["fate"][u64(in_use)], top)
    return top


@step
def _write(work: Workspace, entry: np.uint64, leg: int, top: int) -> int:
    work.rows[top] = entry & _ARC_AND_BIT | u64(leg) << LEG_SHIFT
    return top + u64(leg != DROPPED)


@step
def _offer_twin_of_root(
    index: ArcIndex, work: Workspace, first_arc: int, legs: np.ndarray, top: int
) -> int:
    """An embedding that starts at a leaf has used the first twin, so offer the second."""
    twin = index.arcs[index.ends[first_arc]["reverse"]]["twin"]
    if twin == NO_ARC:
        return top
    return _write(work, index.entries[twin], legs[leg_of(index.entries[twin])]["fate"][FREE], top)


@step
def _uses(index: ArcIndex, work: Workspace, embedding: int, vertex: int) -> bool:
    """Settle what the mask cannot, by walking back through the embedding's ancestors."""
    while True:
        occurrence = work.occurrences[work.embeddings[embedding]["origin"]]
        ends = index.ends[occurrence["arc"]]
        if occurrence["embedding"] == embedding:  # a root, which holds the arc's source
            return index.ends[ends["reverse"]]["target"] == vertex
        if ends["target"] == vertex:
            return True
        embedding = occurrence["embedding"]


@step
def _tally(work: Workspace, frame: Any, legs: np.ndarray, end: int) -> None:
    """Count the entries just written towards their legs."""
    graph = u32(frame["graphs"])
    for place in range(u64(frame["rows_end"]), u64(end)):
        entry = work.rows[place]
        leg = legs[leg_of(entry)]
        graph = u32(graph + (entry >> OPENS_GRAPH & ONE))
        leg["support"] += leg["last_graph"] != graph
        leg["last_graph"] = graph
        leg["count"] += 1
    frame["graphs"] = graph


@step
def list_occurrences(work: Workspace, parent: Any, child: Any) -> None:
    """Sort out the occurrences of the legs to be explored. The rest land on one spare place."""
    legs = work.legs[child["first_leg"] : child["legs_end"]]
    spare = parent["occurrences_end"]
    end = spare + 1
    for number in range(u64(len(legs))):
        leg = legs[number]
        leg["count"] *= leg["verdict"] == MINIMAL
        leg["first"] = leg["cursor"] = end if leg["count"] else spare
        end += leg["count"]
    child["occurrences_end"] = end

    embedding = u64(parent["embeddings_end"] - 1)
    for place in range(u64(parent["rows_end"]), u64(child["rows_end"])):
        entry = work.rows[place]
        leg = legs[leg_of(entry)]
        embedding += entry >> OPENS_ROW & ONE
        occurrence = work.occurrences[leg["cursor"]]
        leg["cursor"] += leg["count"] != 0
        occurrence["embedding"] = embedding
        occurrence["arc"] = entry >> ARC_SHIFT
