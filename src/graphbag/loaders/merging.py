"""One graph for each id, when a file lists some more than once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from graphbag.core.building import factorize
from graphbag.core.dataset import TEST, TRAIN, VALIDATION
from graphbag.core.errors import InputError
from graphbag.core.graphs import GraphSet
from graphbag.loaders.records import Reading, Records
from graphbag.loaders.values import split_named


@dataclass(frozen=True)
class Merged:
    ids: Sequence[str]
    graph_of: np.ndarray  # for each record
    first: np.ndarray  # for each graph: its first record


def merge(records: Records, reading: Reading) -> Merged:
    """Records of one id are one graph if they are alike. If not, the ids are of no use."""
    everyone = np.arange(len(records.graphs))
    numbered = Merged([str(number) for number in records.numbers], everyone, everyone)
    if records.ids is None or len(set(records.ids)) == 1 < len(everyone) or not any(records.ids):
        return numbered
    graph_of, ids = factorize(records.ids)
    first = np.unique(graph_of, return_index=True)[1]
    same = records.same or (lambda a, b: _identical(records.graphs, a, b))
    repeats = np.flatnonzero(first[graph_of] != everyone).tolist()
    clash = next((row for row in repeats if not same(first[graph_of[row]], row)), None)
    if clash is None and all(ids):
        reading.count(len(repeats), "records repeat an earlier one, and share its graph.")
        return Merged(ids, graph_of, first)
    cause = "some ids are blank"
    if all(ids):
        cause = f"different graphs have the id {ids[graph_of[clash]]!r}"
    if reading.options.id_column or reading.options.bags:
        raise InputError(
            f"The graphs need ids of their own, but {cause}. Mend that, or choose --id-column."
        )
    reading.notes.append(f"Graphs are numbered by position, because {cause}.")
    return numbered


def _identical(graphs: GraphSet, a: int, b: int) -> bool:
    vertices, edges = graphs.vertices, graphs.edges
    return all(
        np.array_equal(column[part.of(a)], column[part.of(b)], equal_nan=True)
        for part, columns in ((vertices, [graphs.vertex_ids]), (edges, [graphs.ends]))
        for column in (part.labels, part.attributes, *columns)
    )


def agreed_classes(
    classes: Sequence[str], owners: np.ndarray, count: int, reading: Reading
) -> list[str | None]:
    agreed: list[str | None] = [None] * count
    disputed = set()
    for graph, value in zip(owners.tolist(), classes, strict=True):
        if value and agreed[graph] not in (None, value):
            disputed.add(graph)
        agreed[graph] = value or agreed[graph]
    reading.count(len(disputed), "graphs are listed with two classes, and are given none.")
    return [None if graph in disputed else value for graph, value in enumerate(agreed)]


def agreed_splits(
    values: Sequence[str], owners: np.ndarray, count: int, what: str, reading: Reading
) -> np.ndarray | None:
    """Return each owner's split. What was ever trained or validated on is no test."""
    names = {value: split_named(value) for value in set(values) if value}
    if unknown := [value for value, name in names.items() if name is None]:
        raise InputError(
            f"The split {min(unknown)!r} is not train, validation or test. "
            f"Mend or rename that column."
        )
    order = (TRAIN, VALIDATION, TEST, None)
    ranks = np.array([order.index(names.get(value)) for value in values], dtype=np.int64)
    rank = np.full(count, order.index(None))
    np.minimum.at(rank, owners, ranks)
    leaked = np.unique(owners[(ranks == order.index(TEST)) & (rank[owners] < ranks)])
    reading.count(
        len(leaked),
        f"{what} are also listed for training or validation, and are kept out of the test split.",
    )
    return np.array(order, dtype=object)[rank] if names else None
