"""A Dataset to nodes, and back."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from graphbag.core import codec, progress, ragged
from graphbag.core.bags import BAG_LABELS, BagSet
from graphbag.core.dataset import Dataset, blanks
from graphbag.core.errors import StoreError
from graphbag.core.graphs import GraphSet
from graphbag.queries.catalog import Entry
from graphbag.queries.database import Database, Transaction, rows
from graphbag.queries.drafts import BATCH, Draft, NewNodes, key_prefix, read_blob, require_published
from graphbag.queries.packing import Layout

BATCH_WEIGHT = 4_000_000  # vertices, edges and characters of source in one transaction
_TABLE_COLUMNS = ("ids", "classes", "splits", "graph_truth", "bag_ids", "bag_splits", "truth")
_CODE_OF_LABEL = {label: code for code, label in enumerate(BAG_LABELS)}


def write_dataset(draft: Draft, data: Dataset) -> None:
    """Write graphs and bags as nodes, and once more as one table, which is quicker to read."""
    graphs = data.graphs
    bags = data.bags
    layout = Layout.of(data.graphs)
    weights = graphs.vertices.counts + graphs.edges.counts + [len(x or "") for x in data.sources]
    batches = ragged.spans(ragged.offsets_of(weights + BATCH_WEIGHT // BATCH), BATCH_WEIGHT)
    each_alone = len(bags) == len(graphs) and np.array_equal(bags.members, np.arange(len(graphs)))
    with progress.task("Writing graphs", len(graphs)) as advance:
        for batch in batches:
            if each_alone:
                draft.pairs(_bag_nodes(data, batch), "CONTAINS", _graph_nodes(data, layout, batch))
            else:
                draft.nodes(*_graph_nodes(data, layout, batch))
            advance(batch.stop - batch.start)
    if not each_alone:
        _write_bags(draft, data)
    table = {name: getattr(data, name) for name in _TABLE_COLUMNS}
    table = {name: column for name, column in table.items() if not _is_blank(column)}
    draft.blob(
        codec.encode(table | {"layout": layout, "offsets": bags.offsets, "members": bags.members})
    )
    draft.nodes("Labelling", "LABELLED_BY", {"labels": [_packed_labels(data.labels)]})


def _write_bags(draft: Draft, data: Dataset) -> None:
    """Each bag is created with a link to its first graph. Its other graphs follow."""
    with progress.task("Writing bags", len(data.bags)) as advance:
        for batch in ragged.spans(data.bags.offsets, 4 * BATCH):
            offsets = data.bags.offsets[batch.start : batch.stop + 1]
            owners = batch.start + ragged.owners(offsets)
            members = data.bags.members[offsets[0] : offsets[-1]]
            first = np.diff(owners, prepend=-1) > 0
            draft.nodes(*_bag_nodes(data, batch), CONTAINS=draft.own("Graph", members[first]))
            others = draft.own("Bag", owners[~first]), draft.own("Graph", members[~first])
            draft.links("CONTAINS", *others)
            advance(batch.stop - batch.start)


def _graph_nodes(data: Dataset, layout: Layout, batch: slice) -> NewNodes:
    columns = {"id": data.ids, "class": data.classes, "split": data.splits}
    columns |= {"truth": data.graph_truth, "source": data.sources}
    vertices, edges = layout.pack(data.graphs[batch])
    packed = {"packed_vertices": vertices, "packed_edges": edges}
    return NewNodes("Graph", "HAS_GRAPH", _present(columns, batch) | packed)


def _bag_nodes(data: Dataset, batch: slice) -> NewNodes:
    columns = {"id": data.bag_ids, "label": data.labels}
    columns |= {"split": data.bag_splits, "truth": data.truth}
    return NewNodes("Bag", "HAS_BAG", _present(columns, batch))


def _is_blank(column: np.ndarray) -> bool:
    return all(value is None for value in column)


def _present(columns: dict[str, np.ndarray], batch: slice) -> dict[str, Any]:
    present = {name: x[batch] for name, x in columns.items() if not _is_blank(x[batch])}
    return present | {"index": range(batch.start, batch.stop)}


def _packed_labels(labels: np.ndarray) -> bytes:
    return bytes(map(_CODE_OF_LABEL.__getitem__, labels))


@dataclass(frozen=True)
class Labelling:
    key: str
    labels: np.ndarray


class StoredDataset:
    """A published data set. Each part is read when it is first wanted."""

    def __init__(self, database: Database, entry: Entry) -> None:
        self._database, self.entry, self.key, self.name = database, entry, entry.key, entry.name

    @cached_property
    def _table(self) -> dict[str, Any]:
        return codec.decode(read_blob(self._database, self.key))

    @property
    def layout(self) -> Layout:
        return self._table["layout"]

    def column(self, name: str) -> np.ndarray:
        rows = self.entry.details["bags" if name in ("bag_splits", "truth") else "graphs"]
        if name not in self._table:
            self._table[name] = blanks(rows)
        return self._table[name]

    def members_of(self, bag: int) -> np.ndarray:
        start, end = self._table["offsets"][bag : bag + 2]
        return self._table["members"][start:end]

    @cached_property
    def labelling(self) -> Labelling:
        found = self._database.read(
            """MATCH (:GraphBag {key: $key})-[:LABELLED_BY]->(labelling:GraphBag)
            RETURN labelling.key AS key, labelling.labels AS labels""",
            key=self.key,
        )
        require_published(self._database, self.key)
        codes = np.frombuffer(found[0]["labels"], np.uint8)
        return Labelling(found[0]["key"], np.array(BAG_LABELS, dtype=object)[codes])

    def graphs(self, numbers: Sequence[int] | np.ndarray) -> GraphSet:
        return self.layout.unpack(*self._properties(numbers, "packed_vertices", "packed_edges"))

    def sources(self, numbers: Sequence[int] | np.ndarray) -> np.ndarray:
        return np.array(self._properties(numbers, "source")[0], dtype=object)

    def pull(self, with_sources: bool = False) -> Dataset:
        everything = range(self.entry.details["graphs"])
        data = self._around(self.graphs(everything))
        return replace(data, sources=self.sources(everything)) if with_sources else data

    def outline(self) -> Dataset:
        """Return the data set with every graph empty, which takes next to no time or memory."""
        return self._around(self.layout.unpack(*[[b""] * self.entry.details["graphs"]] * 2))

    def reader(self) -> "StoredDataset":
        """Return a copy that can read graphs, and is small enough to send to a worker."""
        copy = StoredDataset(self._database, self.entry)
        copy._table = {"layout": self.layout}
        return copy

    def _around(self, graphs: GraphSet) -> Dataset:
        return Dataset(
            BagSet(graphs, self._table["offsets"], self._table["members"]),
            labels=self.labelling.labels,
            sources=blanks(len(graphs)),
            notes=(),
            **{name: self.column(name) for name in _TABLE_COLUMNS},
        )

    def _properties(self, numbers: Sequence[int] | np.ndarray, *names: str) -> list[list]:
        columns: list[list] = [[] for _ in names]
        lists = ", ".join(f"[graph IN graphs | graph.{name}] AS {name}" for name in names)
        with progress.task("Reading graphs", len(numbers)) as advance:
            for start in range(0, len(numbers), 4 * BATCH):
                wanted = np.asarray(numbers[start : start + 4 * BATCH])
                [row] = self._database.read(
                    f"""UNWIND $numbers AS number
                    MATCH (graph:GraphBag {{key: $prefix + toString(number)}})
                    WITH graph ORDER BY graph.index
                    WITH collect(graph) AS graphs
                    RETURN {lists}""",
                    numbers=np.unique(wanted).tolist(),
                    prefix=key_prefix(self.key, "Graph"),
                )
                require_published(self._database, self.key)
                order = np.unique(wanted, return_inverse=True)[1].tolist()
                for column, name in zip(columns, names, strict=True):
                    column += map(row[name].__getitem__, order)
                advance(len(wanted))
        return columns

    def relabel(self, labels: np.ndarray) -> None:
        """Switch to a new labelling, and update the copies on the bags, in one transaction."""
        old = self.labelling
        new = key_prefix(self.key, "Labelling") + uuid.uuid4().hex
        changed = np.flatnonzero(labels != old.labels)

        def work(transaction: Transaction) -> None:
            current = rows(
                transaction,
                """MATCH (dataset:GraphBag {key: $key})
                SET dataset.created = dataset.created
                WITH dataset WHERE dataset.name IS NOT NULL
                MATCH (dataset)-[:LABELLED_BY]->(labelling:GraphBag)
                RETURN labelling.key AS key""",
                key=self.key,
            )
            if current == [{"key": new}]:
                return  # an earlier attempt was committed, and its answer lost
            if current != [{"key": old.key}]:
                raise StoreError(
                    f"Someone else has just changed {self.name!r}. Repeat the command."
                )
            transaction.run(
                """MATCH (dataset:GraphBag {key: $key})-[old:LABELLED_BY]->()
                DELETE old
                CREATE (dataset)-[:LABELLED_BY]->(:GraphBag:Labelling {key: $new, labels: $packed})
                SET dataset += $counts
                WITH dataset UNWIND range(0, size($changed) - 1) AS i
                MATCH (bag:GraphBag {key: $prefix + toString($changed[i])})
                SET bag.label = $labels[i]""",
                key=self.key,
                new=new,
                packed=_packed_labels(labels),
                counts=label_counts(labels),
                prefix=key_prefix(self.key, "Bag"),
                changed=changed.tolist(),
                labels=labels[changed].tolist(),
            ).consume()

        if len(changed):
            self._database.transact(work)


def label_counts(labels: np.ndarray) -> dict[str, int]:
    return {label: int((labels == label).sum()) for label in BAG_LABELS}
