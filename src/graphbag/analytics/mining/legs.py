"""Which extensions of a pattern are worth counting, and which of them are worth exploring."""

from typing import Any

import numpy as np

from graphbag.analytics.compiled import step, u32, u64
from graphbag.analytics.mining.arcs import ArcIndex
from graphbag.analytics.mining.code import (
    HOPELESS,
    MINIMAL,
    NONE,
    UNTESTED,
    pop_edge,
    push_edge,
    test_minimal,
)
from graphbag.analytics.mining.workspace import Workspace

DROPPED = u32(0)  # a frame's first leg is a bin for the entries that are not wanted
FREE, IN_USE = 0, 1


@step
def _add(work: Workspace, frame: Any, anchor: int, type: int, closes: bool) -> int:
    leg = work.legs[u64(frame["legs_end"])]
    leg["anchor"], leg["type"], leg["closes"], leg["verdict"] = anchor, type, closes, UNTESTED
    leg["support"], leg["count"], leg["last_graph"] = 0, 0, NONE
    leg["fate"][FREE] = frame["legs_end"] - frame["first_leg"]
    leg["fate"][IN_USE] = DROPPED
    frame["legs_end"] += 1
    return leg["fate"][FREE]


@step
def propose_from_new_vertex(
    index: ArcIndex, work: Workspace, frame: Any, label: int, root: int
) -> int:
    """Add the bin, then a leg for each type down to the root's, as `ArcIndex.entries` has them."""
    _add(work, frame, 0, 0, False)
    work.legs[u64(frame["first_leg"])]["verdict"] = HOPELESS
    for place in range(index.leaving_offsets[label], index.leaving_offsets[label + 1]):
        if index.leaving[u64(place)] < root:
            break
        _add(work, frame, frame["size"] - 1, index.leaving[u64(place)], False)
    return frame["legs_end"] - frame["first_leg"] - 1


@step
def propose_inherited(index: ArcIndex, work: Workspace, parent: Any, child: Any) -> None:
    """Pass on the legs that may follow the chosen one in a minimal code."""
    chosen = work.legs[u64(parent["cursor"])]
    label = index.types[chosen["type"]]["target_label"]
    for number in range(u64(parent["first_leg"]), u64(parent["legs_end"])):
        leg = work.legs[number]
        leg["fate"][FREE] = leg["fate"][IN_USE] = DROPPED
        if leg["verdict"] == HOPELESS or _order(leg) < _order(chosen):
            continue
        if not leg["closes"] or number != u64(parent["cursor"]) or index.has_parallels:
            leg["fate"][FREE] = _add(work, child, leg["anchor"], leg["type"], leg["closes"])
        if leg["closes"]:
            leg["fate"][IN_USE] = leg["fate"][FREE]
        elif (
            not chosen["closes"]
            and index.types[leg["type"]]["target_label"] == label
            and (leg["anchor"] != chosen["anchor"] or index.has_parallels)
        ):
            leg["fate"][IN_USE] = _add(work, child, leg["anchor"], leg["type"], True)


@step
def _order(leg: Any) -> np.uint64:
    """gSpan's order: rings by their anchor, then new vertices from the deepest anchor up."""
    place = leg["anchor"] if leg["closes"] else NONE - leg["anchor"]
    return (u64(place) << u64(32)) | u64(leg["type"])


@step
def judge(index: ArcIndex, work: Workspace, frame: Any, length: int, needed: int) -> bool:
    """Give each leg its verdict. Return whether any is minimal, with the support `needed`."""
    size, explorable = frame["size"], False
    for number in range(u64(frame["first_leg"]), u64(frame["legs_end"])):
        leg = work.legs[number]
        if leg["support"] < needed:
            leg["verdict"] = HOPELESS
        if leg["verdict"] == UNTESTED:
            reverse = index.types[leg["type"]]["reverse"]
            push_edge(work.code, length, size, leg["anchor"], leg["closes"], leg["type"], reverse)
            leg["verdict"] = test_minimal(work.code, length + 1, size + (not leg["closes"]))
            pop_edge(work.code, length)
        explorable |= leg["verdict"] == MINIMAL
    return explorable


@step
def drop_hopeless(work: Workspace, parent: Any, child: Any, needed: int) -> int:
    """Send to the bin the entries of legs that are hopeless, or have less support than `needed`.

    Return the least support among the legs that are left, or -1 if none of them can be explored.
    """
    least, explorable = NONE, False
    for number in range(u64(child["first_leg"] + 1), u64(child["legs_end"])):
        leg = work.legs[number]
        if leg["support"] < needed or leg["verdict"] == HOPELESS:
            leg["fate"][FREE] = DROPPED
        else:
            least = min(least, leg["support"])
            explorable |= leg["verdict"] == MINIMAL or leg["verdict"] == UNTESTED
    if not explorable:
        return -1
    for number in range(u64(parent["first_leg"]), u64(parent["legs_end"])):
        leg = work.legs[number]
        leg["fate"][FREE] = work.legs[u64(child["first_leg"] + leg["fate"][FREE])]["fate"][FREE]
        leg["fate"][IN_USE] = work.legs[u64(child["first_leg"] + leg["fate"][IN_USE])]["fate"][FREE]
    return least
