"""Sharing out a search: between threads, or between the workers of a cluster."""

import threading
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from graphbag.analytics.mining.arcs import ArcIndex
from graphbag.analytics.mining.explorer import Branch, Explorer
from graphbag.analytics.mining.results import Block, Collector, Limits
from graphbag.analytics.mining.scoring import Goal
from graphbag.analytics.parallel import (
    WAIT_SECONDS,
    dask_client,
    heed_interruption,
    on_workers,
    thread_count,
)
from graphbag.core import progress

PAUSES_A_TASK = 100  # on a cluster: after so many, a task hands back what is left of its branch


def search(index: ArcIndex, goal: Goal, limits: Limits, n_jobs: int | None) -> list[Block]:
    collector = Collector(limits)
    roots = [Branch(root) for root in range(0, len(index.types), 2)]
    with progress.task("Mining"):
        if client := dask_client():
            task = partial(_explore_a_while, index, goal, limits, PAUSES_A_TASK)
            _on_cluster(client, task, roots, collector)
        else:
            threads = _Threads(partial(Explorer, index, goal, limits, collector), roots)
            threads.run(thread_count(n_jobs))
    return collector.blocks()


class _Threads:
    """A thread with nothing to do is given the last branch of a busy one."""

    def __init__(self, new_explorer: partial[Explorer], branches: list[Branch]) -> None:
        self._new_explorer = new_explorer
        self._branches = deque(branches)
        self._changed = threading.Condition()
        self._busy = self._idle = 0
        self._stopped = False

    def run(self, threads: int) -> None:
        with ThreadPoolExecutor(threads) as pool:
            helpers = [pool.submit(self._work) for _ in range(threads - 1)]
            self._work()
            for helper in helpers:
                helper.result()

    def _work(self) -> None:
        try:
            explorer = self._new_explorer()
            while branch := self._next_branch():
                for _ in explorer.explore(branch):
                    heed_interruption()
                    if self._stopped:
                        return
                    if self._idle > len(self._branches):
                        with self._changed:
                            self._branches += explorer.give_away()
                            self._changed.notify()
                with self._changed:
                    self._busy -= 1
        finally:  # all is done, or this thread has failed
            with self._changed:
                self._stopped = True
                self._changed.notify_all()

    def _next_branch(self) -> Branch | None:
        with self._changed:
            self._idle += 1
            while self._busy and not (self._branches or self._stopped):
                self._changed.wait(WAIT_SECONDS)
            self._idle -= 1
            if self._stopped or not self._branches:
                return None
            self._busy += 1
            return self._branches.popleft()


def _on_cluster(client: Any, task: partial, roots: list[Branch], collector: Collector) -> None:
    from distributed import as_completed

    submit = on_workers(client, task)
    running = as_completed(list(map(submit, roots)))
    for finished in running:
        blocks, left = finished.result()
        running.update(list(map(submit, left)))
        for block in blocks:
            collector.add(block)


def _explore_a_while(
    index: ArcIndex, goal: Goal, limits: Limits, pauses: int, branch: Branch
) -> tuple[list[Block], list[Branch]]:
    collector, left = Collector(limits), []
    explorer = Explorer(index, goal, limits, collector)
    for pause, _ in enumerate(explorer.explore(branch), start=1):
        if pause == pauses:
            left = explorer.give_away(everything=True)
    return collector.blocks(), left
