"""What a search hands in: blocks of patterns, kept within a budget."""

import tempfile
import threading
from typing import IO, NamedTuple

import numpy as np

from graphbag.core.errors import BudgetError

IN_MEMORY = 1 << 27  # bytes of graph lists; the rest go to a temporary file
DISK_PER_MEMORY = 5


class Limits(NamedTuple):
    min_count: int
    max_edges: int
    max_patterns: int
    max_bytes: int


class Block(NamedTuple):
    """Patterns that follow each other in depth-first order, with the graphs that they list."""

    position: tuple[tuple[int, ...], int]
    patterns: np.ndarray
    graphs: np.ndarray


def over_budget(what: str, option: str) -> BudgetError:
    return BudgetError(
        f"{what}. Raise the minimum support (--min-support), bound the size (--max-edges), "
        f"keep only closed patterns (--closed), or raise {option}."
    )


class Collector:
    """Takes blocks from any thread, in any order."""

    def __init__(self, limits: Limits) -> None:
        self._limits, self._lock = limits, threading.Lock()
        self._blocks: list[Block] = []
        self._spooled: list[tuple[Block, slice]] = []
        self._file: IO[bytes] | None = None
        self.bytes = self._patterns = self._list_bytes = self._spooled_graphs = 0

    def add(self, block: Block) -> None:
        """Keep a copy of a block."""
        with self._lock:
            self._patterns += len(block.patterns)
            self._list_bytes += block.graphs.nbytes
            if self._list_bytes <= IN_MEMORY:
                kept = Block(block.position, block.patterns.copy(), block.graphs.copy())
                self._blocks.append(kept)
            else:
                kept = Block(block.position, block.patterns.copy(), block.graphs[:0].copy())
                self._spool(kept, block.graphs)
        if self._patterns > self._limits.max_patterns:
            raise over_budget(
                f"There are more than {self._limits.max_patterns:,} patterns", "--max-patterns"
            )
        self.charge(kept.patterns.nbytes + kept.graphs.nbytes)

    def _spool(self, block: Block, graphs: np.ndarray) -> None:
        self._file = self._file or tempfile.TemporaryFile()  # noqa: SIM115  (`blocks` closes it)
        self._file.write(graphs.data)
        start = self._spooled_graphs
        self._spooled_graphs = self._spooled_graphs + len(graphs)
        self._spooled.append((block, slice(start, self._spooled_graphs)))

    def charge(self, size: int) -> None:
        with self._lock:
            self.bytes += size
        if max(self.bytes, self._list_bytes / DISK_PER_MEMORY) > self._limits.max_bytes:
            raise over_budget(
                f"Mining needs more than {self._limits.max_bytes / 1e9:.2g} GB of memory",
                "--max-memory",
            )

    def blocks(self) -> list[Block]:
        """Return all in depth-first order."""
        if self._file:
            with self._file:
                self._file.flush()
                lists = np.memmap(self._file, np.uint32, "r")
            self._blocks += [block._replace(graphs=lists[span]) for block, span in self._spooled]
        return sorted(self._blocks, key=lambda block: block.position)
