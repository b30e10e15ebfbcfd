"""The pattern being grown, as a DFS code, and gSpan's test that the code is minimal.

Yan and Han, "gSpan: Graph-Based Substructure Pattern Mining", ICDM 2002.
"""

from typing import NamedTuple

import numpy as np

from graphbag.analytics.compiled import record, step, u32, u64

NONE = u32(0xFFFFFFFF)
_FORWARD = u64(1 << 63)

# What `test_minimal` finds. An edge that is HOPELESS stays so in every larger pattern.
MINIMAL, BEATEN, HOPELESS, UNTESTED = range(4)

# Edge k of the code is the two half-edges 2k, as written, and 2k + 1, reversed.
HALF = record(target=u32, type=u32, next=u32, taken=u32)
EDGE = record(
    key=u64,  # orders the edges that could stand at this place: backward ones first
    source=u32,
    target=u32,
    rightmost=u32,  # the last vertex before this edge was added
    choice=u32,  # the half-edge that the rival traversal takes at this place
    took_leaf=u32,  # it has tried a leaf here, and any other leaf would fare the same
)
VERTEX = record(
    first=u32,  # its half-edges, linked by `next`
    parent=u32,
    degree=u32,
    open=u32,  # how many of its edges the rival has yet to take
    number=u32,  # the rival's number for this vertex
    image=u32,  # the vertex that the rival gives this number
)


class Code(NamedTuple):
    edges: np.ndarray
    halves: np.ndarray
    vertices: np.ndarray


def empty_code(max_edges: int) -> Code:
    vertices = np.zeros(max_edges + 2, VERTEX)
    vertices["first"] = NONE
    return Code(np.zeros(max_edges + 1, EDGE), np.zeros(2 * max_edges + 2, HALF), vertices)


@step
def backward_key(target: int, type_from_target: int) -> np.uint64:
    return (u64(target) << u64(32)) | u64(type_from_target)


@step
def push_edge(
    code: Code, place: int, size: int, anchor: int, closes: bool, type: int, reverse: int
) -> None:
    """Add an arc from `anchor` to a new vertex or, if it `closes` a ring, to the last of `size`."""
    far = size - 1 if closes else size
    edge = code.edges[u32(place)]
    edge["rightmost"] = size - 1
    if closes:
        edge["source"] = far
        edge["target"] = anchor
        edge["key"] = backward_key(anchor, type)
    else:
        edge["source"] = anchor
        edge["target"] = far
        edge["key"] = _FORWARD | u64(type)
        code.vertices[u32(far)]["parent"] = anchor
    _link(code, 2 * place, anchor, far, type)
    _link(code, 2 * place + 1, far, anchor, reverse)


@step
def _link(code: Code, number: int, source: int, target: int, type: int) -> None:
    half = code.halves[u32(number)]
    vertex = code.vertices[u32(source)]
    half["target"], half["type"], half["next"] = target, type, vertex["first"]
    vertex["first"] = number
    vertex["degree"] += 1


@step
def pop_edge(code: Code, place: int) -> None:
    for number in (2 * place + 1, 2 * place):
        vertex = code.vertices[code.halves[u32(number ^ 1)]["target"]]
        vertex["first"] = code.halves[u32(number)]["next"]
        vertex["degree"] -= 1


@step
def test_minimal(code: Code, length: int, size: int) -> int:
    """Search for a rival: another traversal of the pattern that gives a smaller code."""
    for number in range(u32(size)):
        vertex = code.vertices[number]
        vertex["open"], vertex["number"] = vertex["degree"], NONE
    for number in range(u32(2 * length)):
        code.halves[number]["taken"] = False
    for first in range(u32(2 * length)):
        if code.halves[first]["type"] == code.halves[0]["type"]:
            start = code.halves[u32(first ^ 1)]["target"]
            code.vertices[0]["image"], code.vertices[start]["number"] = start, 0
            place = _place_where_beaten(code, length, u32(first))
            if place:
                return BEATEN if place == length - 1 else HOPELESS
            code.vertices[start]["number"] = NONE
    return MINIMAL


@step
def _place_where_beaten(code: Code, length: int, first: int) -> int:
    """Follow every traversal from half-edge `first` while it ties. Return 0 if none wins."""
    _take(code, 0, first)
    place, half, arrived = 1, NONE, True
    while place:
        if arrived and place < length:
            edge = code.edges[u32(place)]
            edge["took_leaf"] = False
            if _has_deeper_edge(code, edge["rightmost"], edge["source"]):
                return place
            half = code.vertices[code.vertices[edge["source"]]["image"]]["first"]
        tie = NONE
        while place < length and half != NONE:
            if not code.halves[half]["taken"]:
                key, own = _rival_key(code, half), code.edges[u32(place)]["key"]
                if key < own:
                    return place
                if key == own and not _is_twin_of_tried(code, place, half):
                    tie = half
                    break
            half = code.halves[half]["next"]
        arrived = tie != NONE
        if arrived:
            _take(code, place, tie)
            place += 1
        else:
            place -= 1
            half = code.halves[_give_back(code, place)]["next"]
    return 0


@step
def _has_deeper_edge(code: Code, rightmost: int, source: int) -> bool:
    """Can the rival leave its rightmost path below `source`? That would sort first."""
    while rightmost != source:
        if code.vertices[code.vertices[rightmost]["image"]]["open"]:
            return True
        rightmost = code.vertices[rightmost]["parent"]
    return False


@step
def _is_twin_of_tried(code: Code, place: int, half: int) -> bool:
    edge = code.edges[u32(place)]
    is_leaf = code.vertices[code.halves[half]["target"]]["degree"] == 1
    repeated = is_leaf and edge["took_leaf"] != 0
    edge["took_leaf"] |= is_leaf
    return repeated


@step
def _rival_key(code: Code, half: int) -> np.uint64:
    number = code.vertices[code.halves[half]["target"]]["number"]
    if number == NONE:
        return _FORWARD | u64(code.halves[half]["type"])
    return backward_key(number, code.halves[u32(half ^ 1)]["type"])


@step
def _take(code: Code, place: int, half: int) -> None:
    edge = code.edges[u32(place)]
    there = code.halves[half]
    back = code.halves[u32(half ^ 1)]
    edge["choice"] = half
    there["taken"] = back["taken"] = True
    code.vertices[back["target"]]["open"] -= 1
    code.vertices[there["target"]]["open"] -= 1
    code.vertices[there["target"]]["number"] = edge["target"]
    code.vertices[edge["target"]]["image"] = there["target"]


@step
def _give_back(code: Code, place: int) -> int:
    edge = code.edges[u32(place)]
    half = edge["choice"]
    there, back = code.halves[half], code.halves[u32(half ^ 1)]
    there["taken"] = back["taken"] = False
    code.vertices[back["target"]]["open"] += 1
    code.vertices[there["target"]]["open"] += 1
    if edge["key"] & _FORWARD:
        code.vertices[there["target"]]["number"] = NONE
    return half
