"""The depth-first search: gSpan, with the branch and bound of puMGL's Algorithm 1.

The kernel keeps all its state in a `Workspace` and can stop between any two patterns. Its caller
uses such stops to grow an array, share work with another thread, or heed Ctrl-C.
"""

from typing import Any

from graphbag.analytics.compiled import kernel, step, u32, u64
from graphbag.analytics.mining import closure, legs, rows
from graphbag.analytics.mining.arcs import ArcIndex
from graphbag.analytics.mining.code import NONE, pop_edge, push_edge
from graphbag.analytics.mining.scoring import ANY, CLOSED, Goal, merit_of, offer, score_and_bound
from graphbag.analytics.mining.workspace import (
    DONE,
    EMBEDDINGS,
    LEGS,
    OCCURRENCES,
    PATTERNS,
    PAUSED,
    ROWS,
    TALLIES,
    Workspace,
)

# With this many occurrences for each leg, testing legs costs less than scanning for them.
LONG_SCAN = 32
BATCH = 64  # occurrences
BARREN = -1  # an outcome of `_expand`: the pattern has no child to explore


@kernel
def advance(
    index: ArcIndex, work: Workspace, goal: Goal, min_count: int, max_edges: int, effort: int
) -> int:
    """Search on until done, until `effort` is spent, or until an array is full."""
    state = work.state[0]
    while state["depth"] >= 0:
        depth = state["depth"]
        frame = work.frames[depth]
        if frame["cursor"] >= frame["stop"]:
            state["depth"] -= 1
            if depth:
                pop_edge(work.code, depth - 1)
            continue
        leg = work.legs[frame["cursor"]]
        if leg["count"] == 0:
            frame["cursor"] += 1
            continue
        if effort <= 0:
            return PAUSED
        effort -= leg["count"] + 100

        promising = True
        if not state["visited"]:
            if state["patterns"] == len(work.patterns):
                return PATTERNS
            if state["graphs"] + leg["support"] >= len(work.graphs):
                return PATTERNS
            wanted, promising = _by_shape(index, work, goal, depth, min_count, max_edges)
            if wanted == closure.NO_ROOM:
                return TALLIES
            if goal.settings[0]["shape"] != ANY:
                effort -= 20 * leg["count"]
            promising &= _visit(index, work, goal, leg, depth + 1, wanted == closure.YES)
            state["visited"] = True
        if promising and depth + 1 < max_edges:
            type, reverse = leg["type"], index.types[leg["type"]]["reverse"]
            push_edge(work.code, depth, frame["size"], leg["anchor"], leg["closes"], type, reverse)
            outcome = _expand(index, work, depth, min_count)
            if outcome == DONE:
                state["depth"] += 1
            else:
                pop_edge(work.code, depth)
                if outcome != BARREN:
                    return outcome
        frame["cursor"] += 1
        state["visited"] = False
    return DONE


@step
def _by_shape(
    index: ArcIndex, work: Workspace, goal: Goal, depth: int, min_count: int, max_edges: int
) -> tuple[int, bool]:
    """Return whether the pattern is of the shape that is wanted, and whether a larger could be."""
    settings, leg = goal.settings[0], work.legs[work.frames[depth]["cursor"]]
    if settings["shape"] != ANY and depth + 1 < max_edges:
        common = leg["support"] if settings["shape"] == CLOSED else min_count
        # One call in a loop, since a step is compiled anew at each place that calls it.
        for sealed in (True, False):
            if sealed and settings["is_bounded"]:
                continue  # at the bound on size every pattern is closed, so none may be skipped
            needed = leg["count"] if sealed else common
            found = closure.has_common_extension(index, work, depth, needed, sealed)
            if found != closure.NO:
                return (closure.NO if found == closure.YES else found), not sealed
    return (closure.YES if depth + 1 >= settings["min_edges"] else closure.NO), True


@step
def _visit(
    index: ArcIndex, work: Workspace, goal: Goal, leg: Any, length: int, wanted: bool
) -> bool:
    """List a pattern with its graphs and score. Return whether a larger one could be wanted."""
    state = work.state[0]
    top, last = u64(state["graphs"]), NONE
    for place in range(leg["first"], u32(leg["first"] + leg["count"])):
        graph = index.arcs[work.occurrences[place]["arc"]]["graph"]
        work.graphs[top] = graph
        top += u64(graph != last)
        last = graph
    score, bound = score_and_bound(goal, work.graphs[state["graphs"] : top])
    merit = merit_of(score, length)
    if wanted:
        offer(goal, merit)
    threshold = goal.settings[0]["threshold"]

    pattern = work.patterns[state["patterns"]]
    pattern["length"], pattern["score"], pattern["support"] = length, score, leg["support"]
    pattern["anchor"] = leg["anchor"]
    pattern["type"] = leg["type"]
    pattern["closes"] = leg["closes"]
    pattern["listed"] = leg["support"] if wanted and merit >= threshold else 0
    state["patterns"] += 1
    state["graphs"] += pattern["listed"]
    return merit_of(bound, length + 1) >= threshold


@step
def _expand(index: ArcIndex, work: Workspace, depth: int, min_count: int) -> int:
    """Build the frame of the pattern that the leg under the cursor makes."""
    parent, child = work.frames[depth], work.frames[depth + 1]
    chosen = work.legs[parent["cursor"]]
    inherited = 2 * (parent["legs_end"] - parent["first_leg"])
    if parent["legs_end"] + inherited + len(index.types) + 1 >= len(work.legs):
        return LEGS
    if parent["embeddings_end"] + chosen["count"] + 1 >= len(work.embeddings):
        return EMBEDDINGS

    child["size"] = parent["size"] + (not chosen["closes"])
    child["first_leg"] = child["legs_end"] = parent["legs_end"]
    root = NONE if chosen["closes"] else work.code.halves[0]["type"]
    label = index.types[chosen["type"]]["target_label"]
    new_legs = legs.propose_from_new_vertex(index, work, child, label, root)
    legs.propose_inherited(index, work, parent, child)

    if chosen["count"] >= LONG_SCAN * (child["legs_end"] - child["first_leg"]):
        if not legs.judge(index, work, child, depth + 1, 0):
            return BARREN
        legs.drop_hopeless(work, parent, child, 0)
    outcome = _scan(index, work, parent, child, new_legs, min_count)
    if outcome != DONE:
        return outcome
    if not legs.judge(index, work, child, depth + 1, min_count):
        return BARREN
    if parent["occurrences_end"] + child["rows_end"] - parent["rows_end"] >= len(work.occurrences):
        return OCCURRENCES
    rows.list_occurrences(work, parent, child)
    child["cursor"], child["stop"] = child["first_leg"], child["legs_end"]
    return DONE


@step
def _scan(
    index: ArcIndex, work: Workspace, parent: Any, child: Any, new_legs: int, min_count: int
) -> int:
    """Write the child's rows in batches, giving up on legs that can no longer be frequent."""
    chosen = work.legs[parent["cursor"]]
    child["embeddings_end"], child["rows_end"] = parent["embeddings_end"], parent["rows_end"]
    child["graphs"], chosen["last_graph"] = 0, NONE
    unfinished, least_support = chosen["support"] + 1, 0  # the last graph begun may go on
    end = chosen["first"] + chosen["count"]
    for first in range(chosen["first"], end, BATCH):
        if least_support + unfinished < min_count:
            least_support = legs.drop_hopeless(work, parent, child, min_count - unfinished)
            if least_support < 0:
                return BARREN
        last = min(first + BATCH, end)
        if child["rows_end"] + (last - first) * index.longest_row * child["size"] >= len(work.rows):
            return ROWS
        unfinished -= rows.write_rows(index, work, parent, child, first, last, new_legs)
    work.embeddings[child["embeddings_end"]]["row"] = child["rows_end"]
    child["embeddings_end"] += 1
    return DONE


@kernel
def plant(index: ArcIndex, work: Workspace, root: int) -> int:
    """Start a search at the one-edge pattern of type `root`, from a frame of single vertices."""
    seeds = index.seeds[index.seed_offsets[root] : index.seed_offsets[root + 1]]
    if len(index.types) + 1 >= len(work.legs):
        return LEGS
    if len(seeds) + 1 >= len(work.embeddings):
        return EMBEDDINGS
    if len(seeds) >= len(work.occurrences):
        return OCCURRENCES
    frame = work.frames[0]
    frame["size"], frame["first_leg"], frame["legs_end"] = 1, 0, 0
    label = index.types[root]["source_label"]
    count = legs.propose_from_new_vertex(index, work, frame, label, root)
    leg = work.legs[count]
    embeddings, top, last_vertex = 0, 0, NONE
    for place, seed in enumerate(seeds):
        reverse = index.ends[seed]["reverse"]  # it leads to the seed's source
        back = index.arcs[reverse]
        if index.ends[reverse]["target"] != last_vertex:
            last_vertex = index.ends[reverse]["target"]
            if top + index.longest_row >= len(work.rows):
                return ROWS
            embedding = work.embeddings[embeddings]
            embedding["mask"] = u64(1) << u64(back["bit"])
            embedding["row"] = top
            embedding["origin"] = place
            embeddings += 1
            for arc in range(back["onward"], back["onward_end"]):
                work.rows[top] = index.entries[arc]
                top += rows.leg_of(index.entries[arc]) <= count
        work.occurrences[place]["embedding"] = embeddings - 1
        work.occurrences[place]["arc"] = seed
        leg["support"] += back["graph"] != leg["last_graph"]
        leg["last_graph"] = back["graph"]
    work.embeddings[embeddings]["row"] = top
    leg["first"], leg["count"] = 0, len(seeds)
    frame["cursor"], frame["stop"] = count, count + 1
    frame["embeddings_end"], frame["rows_end"] = embeddings + 1, top
    frame["occurrences_end"] = len(seeds)
    work.state[0]["depth"], work.state[0]["visited"] = 0, False
    return DONE
