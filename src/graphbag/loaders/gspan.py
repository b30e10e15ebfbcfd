"""gSpan's `t`/`v`/`e` format, and NEL, which differs in naming each graph after its lines."""

import numpy as np

from graphbag.core.errors import InputError
from graphbag.loaders.files import File
from graphbag.loaders.listings import Listing, assemble
from graphbag.loaders.records import Reading, Records
from graphbag.loaders.tokens import Lines


def read_gspan(file: File, reading: Reading) -> Records:
    lines = Lines(file.name, file.text())
    headers = lines.starting_with("t")
    if not len(headers):
        raise InputError(f"{file.name} has no `t # ID` line, so it is not in gSpan's format.")
    graph_of = np.repeat(
        np.arange(-1, len(headers)), np.diff(headers, prepend=0, append=len(lines))
    )
    words = np.array(lines.vocabulary, dtype=object)
    second, third, fourth = (words[lines.codes(headers, word)] for word in (1, 2, 3))
    ids, classes = np.where(second == "#", [third, fourth], [second, third]).tolist()
    classes = ["" if value == "*" else value for value in classes]  # `* 34` is a miner's support
    is_terminator = (np.array(ids) == "-1") & (np.bincount(graph_of[graph_of >= 0]) == 1)
    # Miners list the containing graphs of a pattern on an `x` line.
    return _records(lines, graph_of, ids, classes, ("t", "x"), reading, is_terminator)


def read_nel(file: File, reading: Reading) -> Records:
    lines = Lines(file.name, file.text())
    names = lines.starting_with("g")
    values = lines.starting_with("x")
    is_trailer = np.isin(np.arange(len(lines)), [*names, *values, *lines.starting_with("s")])
    begins = np.append(False, is_trailer[:-1] & ~is_trailer[1:])
    begins[names[names > 0]] |= is_trailer[names[names > 0] - 1]  # a graph with no vertices
    graph_of = np.cumsum(begins[: len(lines)])
    count = int(graph_of.max(initial=-1)) + 1
    ids, classes = np.full((2, count), "", dtype=object)
    for column, rows in ((ids, names), (classes, values)):
        codes, vocabulary = lines.rest(rows, 1)
        column[graph_of[rows]] = np.array(vocabulary, dtype=object)[codes]
    return _records(
        lines, graph_of, list(ids), list(classes), ("g", "x", "s"), reading, np.zeros(count, bool)
    )


def _records(
    lines: Lines,
    graph_of: np.ndarray,
    ids: list[str],
    classes: list[str],
    other_kinds: tuple[str, ...],
    reading: Reading,
    is_terminator: np.ndarray,
) -> Records:
    vertex_rows = lines.starting_with("v", "n")
    edge_rows = lines.starting_with("e", "d", "u")
    comments = [word.lower() for word in lines.vocabulary if word.startswith(("#", "%"))]
    understood = np.zeros(len(lines), dtype=bool)
    understood[lines.starting_with(*other_kinds, *comments)] = True
    vertex_rows, edge_rows = (
        rows[(lines.widths[rows] >= width) & (graph_of[rows] >= 0)]
        for rows, width in ((vertex_rows, 2), (edge_rows, 3))
    )
    understood[vertex_rows] = understood[edge_rows] = True
    faults: dict[int, tuple[str, str]] = {}
    for row in np.flatnonzero(~understood).tolist():
        if graph_of[row] not in faults:
            cause = f"{' '.join(lines.words(row))[:60]!r} is not a vertex or edge of a graph"
            if graph_of[row] < 0:
                raise InputError(f"{lines.place(row)}: {cause}.")
            faults[graph_of[row]] = lines.place(row), cause

    def listing(rows: np.ndarray, ids: np.ndarray, label_from: int) -> Listing:
        return Listing(
            graph_of[rows], ids, *lines.rest(rows, label_from), lambda i: lines.place(rows[i])
        )

    directed_rows = lines.starting_with("d")
    if 0 < len(directed_rows) < len(edge_rows):
        raise InputError(
            f"{lines.place(directed_rows[0])}: directed and undirected edges are mixed."
        )
    ends = np.column_stack([lines.codes(edge_rows, word) for word in (1, 2)])
    vertices = listing(vertex_rows, lines.codes(vertex_rows, 1), 2)
    directed = reading.options.directed or len(directed_rows) > 0
    edges = listing(edge_rows, ends, 3)
    graphs, kept = assemble(vertices, edges, lines.vocabulary, faults, ids, reading, directed)
    real = ~is_terminator[kept]
    graphs, kept = (graphs, kept) if real.all() else (graphs[real], kept[real])
    return Records(graphs, kept.tolist(), [ids[g] for g in kept], [classes[g] for g in kept])
