"""TUDataset: a folder of `NAME_A.txt`, `NAME_graph_indicator.txt` and optional label files."""

import numpy as np
import pyarrow

from graphbag.core.errors import InputError
from graphbag.loaders.files import File
from graphbag.loaders.listings import Listing, assemble
from graphbag.loaders.records import Reading, Records
from graphbag.loaders.tokens import Lines

MARKER = "_graph_indicator.txt"
# Graphs with no vertices leave gaps among the graph numbers, but a typing error must not add
# billions of them.
MAX_GAP = 1_000_000


class _Folder:
    def __init__(self, marker: File, files: list[File]) -> None:
        self.stem = str(marker.path)[: -len(MARKER)]
        self._files = {str(file.path).lower(): file for file in files}

    def lines(self, part: str, expected: int | None = None) -> Lines | None:
        file = self._files.get(f"{self.stem}_{part}.txt".lower())
        if file is None:
            return None
        lines = Lines(file.name, file.text().replace(",", " "))
        if expected not in (None, len(lines)):
            raise InputError(
                f"{file.name} has {len(lines):,} lines, but {expected:,} are expected."
            )
        return lines

    def required(self, part: str) -> Lines:
        if (lines := self.lines(part)) is None:
            raise InputError(f"The TU data set has no {self.stem}_{part}.txt.")
        return lines

    def listing(self, kind: str, graph: np.ndarray, ids: np.ndarray, lines: Lines) -> Listing:
        labels, vocabulary = np.zeros(len(graph), np.int32), [""]
        if (labelled := self.lines(f"{kind}_labels", len(graph))) is not None:
            labels, vocabulary = labelled.rest(np.arange(len(graph)), 0)
        attributes = {}
        if (values := self.lines(f"{kind}_attributes", len(graph))) is not None:
            columns = values.matrix(pyarrow.float64()).T
            attributes = {f"attribute_{i}": column.copy() for i, column in enumerate(columns)}
        return Listing(graph, ids, labels, vocabulary, lines.place, attributes)


def read_tu(marker: File, files: list[File], reading: Reading) -> Records:
    folder = _Folder(marker, files)
    indicator = folder.required("graph_indicator")
    adjacency = folder.required("A")
    owner = indicator.matrix(pyarrow.int64(), 1)[:, 0]
    ends = adjacency.matrix(pyarrow.int64(), 2)
    labels = folder.lines("graph_labels")
    count = len(labels) if labels else min(int(owner.max(initial=0)), len(owner) + MAX_GAP)
    _require_within(indicator, owner[:, None], count, "graph")
    _require_within(adjacency, ends, len(owner), "vertex")

    vertices = folder.listing("node", owner - 1, np.arange(1, len(owner) + 1), indicator)
    edges = folder.listing("edge", owner[ends[:, 0] - 1] - 1, ends, adjacency)
    ids = [str(number) for number in range(1, count + 1)]
    graphs, kept = assemble(vertices, edges, None, {}, ids, reading, reading.options.directed)
    classes = None
    if labels:
        codes, vocabulary = labels.rest(kept, 0)
        classes = [vocabulary[code] for code in codes]
    return Records(graphs, (kept + 1).tolist(), classes=classes)


def _require_within(lines: Lines, numbers: np.ndarray, most: int, what: str) -> None:
    if numbers.min(initial=1) < 1 or numbers.max(initial=0) > most:
        row = ((numbers < 1) | (numbers > most)).any(axis=1).argmax().item()
        raise InputError(f"{lines.place(row)}: a {what} number must be from 1 to {most:,}.")
