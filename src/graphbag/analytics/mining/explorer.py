"""One thread's part in a search: it drives the kernel through one branch at a time."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from graphbag.analytics.compiled import grown
from graphbag.analytics.mining import gspan
from graphbag.analytics.mining.arcs import ArcIndex
from graphbag.analytics.mining.results import Block, Collector, Limits, over_budget
from graphbag.analytics.mining.scoring import Goal
from graphbag.analytics.mining.workspace import DONE, OUTCOMES, PATTERNS, PAUSED, new_workspace

EFFORT = 200_000  # occurrences between two pauses: some milliseconds
MAX_ROWS = 1 << 31  # the stacks are indexed in 32 bits


class Branch(NamedTuple):
    """A stretch of the depth-first order, so that sorted branches give that order back.

    From the edge of type `root`, follow the legs in `path`, and explore the legs `first:stop`.
    Legs are counted within their frame. With no `stop`, the branch is the root's whole tree.
    """

    root: int
    path: tuple[int, ...] = ()
    first: int = 0
    stop: int = 0


class Explorer:
    def __init__(self, index: ArcIndex, goal: Goal, limits: Limits, collector: Collector) -> None:
        self._index = index
        self._goal = goal.for_thread()
        self._limits = limits
        self._collector = collector
        self._work = new_workspace(
            limits.max_edges, int(np.diff(index.seed_offsets).max(initial=0))
        )

    def explore(self, branch: Branch) -> Iterator[None]:
        """Search a branch, pausing now and then. At a pause, parts of it may be given away."""
        self._replay(branch)
        self._root, blocks, outcome = branch.root, 0, PAUSED
        while outcome != DONE:
            outcome = self._advance(EFFORT)
            if outcome == PAUSED:
                yield
                continue
            state, work = self._work.state[0], self._work
            position = (branch.root, *branch.path, branch.first), blocks
            self._collector.add(
                Block(position, work.patterns[: state["patterns"]], work.graphs[: state["graphs"]])
            )
            state["patterns"] = state["graphs"] = 0
            blocks += 1

    def give_away(self, everything: bool = False) -> list[Branch]:
        """Part with the last unexplored leg of the shallowest frame that has one; or with all."""
        path: tuple[int, ...] = ()
        given, depth = [], self._work.state["depth"][0]
        for number, frame in enumerate(self._work.frames[1 : depth + 1], start=1):
            first = frame["cursor"] + (number == depth and not everything)  # keep one to go on with
            waiting = first + np.flatnonzero(self._work.legs["count"][first : frame["stop"]])
            for leg in waiting if everything else waiting[-1:]:
                place = int(leg - frame["first_leg"])
                given.append(Branch(self._root, path, place, place + 1))
                frame["stop"] = min(frame["stop"], leg)
            if given and not everything:
                break
            path += (int(frame["cursor"] - 1 - frame["first_leg"]),)
        return given

    def _replay(self, branch: Branch) -> None:
        """Rebuild the frames above a branch. That is cheaper than copying them between threads."""
        while (outcome := gspan.plant(self._index, self._work, branch.root)) != DONE:
            self._make_room(outcome)
        spans = [*((leg, leg + 1) for leg in branch.path), (branch.first, branch.stop)]
        for depth, span in enumerate(spans if branch.stop else (), start=1):
            self._work.state["visited"] = True  # whoever gave the branch away listed this pattern
            self._advance(1)
            frame = self._work.frames[depth]
            frame["cursor"], frame["stop"] = frame["first_leg"] + np.array(span)

    def _advance(self, effort: int) -> int:
        while True:
            outcome = gspan.advance(self._index, self._work, self._goal, *self._limits[:2], effort)
            if outcome in (DONE, PAUSED, PATTERNS):
                return outcome
            self._make_room(outcome)

    def _make_room(self, outcome: int) -> None:
        full = getattr(self._work, OUTCOMES[outcome])
        self._collector.charge(full.nbytes)
        if len(full) >= MAX_ROWS:
            raise over_budget("One pattern has billions of embeddings", "--min-support")
        # Pages cost nothing until they are touched, so ask for much and copy seldom.
        affordable = (self._limits.max_bytes - self._collector.bytes) // full.itemsize
        rows = min(32 * len(full), max(affordable, 2 * len(full)), MAX_ROWS)
        longer: dict[str, Any] = {OUTCOMES[outcome]: grown(full, rows)}
        self._work = self._work._replace(**longer)
