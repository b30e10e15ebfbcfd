"""Running the search: on threads that share out its branches, within a budget."""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from graphbag.analytics.compiled import grown
from graphbag.analytics.mining import gspan
from graphbag.analytics.mining.arcs import ArcIndex
from graphbag.analytics.mining.scoring import Goal
from graphbag.analytics.mining.workspace import (
    DONE,
    OUTCOMES,
    PATTERNS,
    PAUSED,
    Workspace,
    new_workspace,
)
from graphbag.core import progress
from graphbag.core.errors import BudgetError

EFFORT = 500_000  # occurrences between two stops: some milliseconds
MAX_ROWS = 1 << 31  # the stacks are indexed in 32 bits
_ADVICE = "Raise the minimum support (--min-support), bound the size (--max-edges), or raise"


class Branch(NamedTuple):
    """A stretch of the depth-first order, so that sorted branches give that order back.

    From the edge of type `root`, follow the legs in `path`, and explore the legs `first:stop`.
    Legs are counted within their frame. With no `stop`, the branch is the root's whole tree.
    """

    root: int
    path: tuple[int, ...] = ()
    first: int = 0
    stop: int = 0

    @property
    def position(self) -> tuple[int, ...]:
        return (self.root, *self.path, self.first)


class Block(NamedTuple):
    """Patterns that follow each other in depth-first order, with the graphs that they list."""

    position: tuple[tuple[int, ...], int]
    patterns: np.ndarray
    graphs: np.ndarray


@dataclass(frozen=True)
class Limits:
    min_count: int
    max_edges: int
    max_patterns: int
    max_bytes: int


class Search:
    """One search. A thread with nothing to do is given the last branches of a busy one."""

    def __init__(self, index: ArcIndex, goal: Goal, limits: Limits, keep: Callable[[Block], Block]):
        self._index, self._goal, self._limits, self._keep = index, goal, limits, keep
        self._branches = deque(Branch(root) for root in range(0, len(index.types), 2))
        self._blocks: list[Block] = []
        self._changed = threading.Condition()
        self._busy = self._idle = self._patterns = self._bytes = 0
        self._stopped = False

    def run(self, threads: int) -> list[Block]:
        with progress.task("Mining") as self._advance_bar:
            if threads == 1:
                self._work()
            else:
                with ThreadPoolExecutor(threads) as pool:
                    try:
                        for worker in [pool.submit(self._work) for _ in range(threads)]:
                            worker.result()
                    finally:
                        self._stop()
        return sorted(self._blocks, key=lambda block: block.position)

    def _work(self) -> None:
        graphs = int(np.diff(self._index.seed_offsets).max(initial=0))
        work, goal = new_workspace(self._limits.max_edges, graphs), self._goal.for_thread()
        try:
            while branch := self._next_branch():
                work = self._explore(branch, work, goal)
                with self._changed:
                    self._busy -= 1
        finally:
            self._stop()

    def _stop(self) -> None:
        with self._changed:
            self._stopped = True
            self._changed.notify_all()

    def _next_branch(self) -> Branch | None:
        with self._changed:
            self._idle += 1
            self._changed.wait_for(lambda: self._branches or self._stopped or not self._busy)
            self._idle -= 1
            if self._stopped or not self._branches:
                return None
            self._busy += 1
            return self._branches.popleft()

    def _explore(self, branch: Branch, work: Workspace, goal: Goal) -> Workspace:
        work, blocks = self._replay(branch, work, goal), 0
        while not self._stopped:
            outcome = self._advance(work, goal, EFFORT)
            if outcome in (DONE, PATTERNS):
                self._hand_in(work, (branch.position, blocks))
                blocks += 1
            if outcome == DONE:
                break
            if outcome == PAUSED and self._idle > len(self._branches):
                self._give_away(branch.root, work)
            elif outcome not in (PAUSED, PATTERNS):
                work = self._with_more_room(work, outcome)
        return work

    def _advance(self, work: Workspace, goal: Goal, effort: int) -> int:
        limits = self._limits
        return gspan.advance(self._index, work, goal, limits.min_count, limits.max_edges, effort)

    def _replay(self, branch: Branch, work: Workspace, goal: Goal) -> Workspace:
        """Rebuild the frames above a branch. That is cheaper than copying them between threads."""
        while (outcome := gspan.plant(self._index, work, branch.root)) != DONE:
            work = self._with_more_room(work, outcome)
        if not branch.stop:
            return work
        spans = [(leg, leg + 1) for leg in branch.path] + [(branch.first, branch.stop)]
        for depth, span in enumerate(spans, start=1):
            work.state["visited"] = True  # whoever gave the branch away has listed this pattern
            while (outcome := self._advance(work, goal, 1)) != PAUSED:
                work = self._with_more_room(work, outcome)
            frame = work.frames[depth]
            frame["cursor"], frame["stop"] = frame["first_leg"] + np.array(span)
        return work

    def _give_away(self, root: int, work: Workspace) -> None:
        """Offer the last unexplored leg of the shallowest frame that has one."""
        path: list[int] = []
        depth = work.state["depth"][0]
        for number, frame in enumerate(work.frames[1 : depth + 1], start=1):
            first = int(frame["cursor"]) + (number == depth)  # keep the leg under the cursor
            waiting = np.flatnonzero(work.legs["count"][first : frame["stop"]])
            if len(waiting):
                frame["stop"] = first + waiting[-1]
                leg = int(frame["stop"] - frame["first_leg"])
                with self._changed:
                    self._branches.append(Branch(root, tuple(path), leg, leg + 1))
                    self._changed.notify()
                return
            path.append(int(frame["cursor"] - 1 - frame["first_leg"]))

    def _hand_in(self, work: Workspace, position: tuple[tuple[int, ...], int]) -> None:
        state = work.state[0]
        found = work.patterns[: state["patterns"]], work.graphs[: state["graphs"]]
        block = self._keep(Block(position, *found))
        state["patterns"] = state["graphs"] = 0
        self._advance_bar(len(block.patterns))
        with self._changed:
            self._blocks.append(block)
            self._patterns += len(block.patterns)
        if self._patterns > self._limits.max_patterns:
            raise BudgetError(
                f"There are more than {self._limits.max_patterns:,} patterns. "
                f"{_ADVICE} --max-patterns."
            )
        self._charge(sum(part.nbytes for part in block[1:] if not isinstance(part, np.memmap)))

    def _with_more_room(self, work: Workspace, outcome: int) -> Workspace:
        name = OUTCOMES[outcome]
        full = getattr(work, name)
        self._charge(full.nbytes, len(full))
        # Pages cost nothing until they are touched, so ask for much and copy seldom.
        affordable = (self._limits.max_bytes - self._bytes) // full.itemsize + 1
        rows = min(32 * len(full), max(affordable, 2 * len(full)), MAX_ROWS)
        longer: dict[str, Any] = {name: grown(full, rows)}
        return work._replace(**longer)

    def _charge(self, size: int, rows: int = 0) -> None:
        with self._changed:
            self._bytes += size
        if self._bytes > self._limits.max_bytes or rows >= MAX_ROWS:
            raise BudgetError(
                f"Mining needs more than {self._limits.max_bytes / 1e9:.2g} GB of memory. "
                f"{_ADVICE} --max-memory."
            )


def in_memory(block: Block) -> Block:
    return Block(block.position, block.patterns.copy(), block.graphs.copy())
