"""From a file's records, and perhaps a second table, to a Dataset with its bags and labels."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from graphbag.core import ragged
from graphbag.core.bags import BagSet
from graphbag.core.building import factorize
from graphbag.core.dataset import Dataset
from graphbag.core.errors import InputError, some
from graphbag.loaders import columns
from graphbag.loaders.files import one_file
from graphbag.loaders.labels import are_label_words, label_bags
from graphbag.loaders.merging import Merged, agreed_classes, agreed_splits, merge
from graphbag.loaders.records import Reading, Records
from graphbag.loaders.tables import Table, read_table
from graphbag.loaders.values import Selection

NOWHERE = -1


@dataclass(frozen=True)
class Rows:
    """Rows that each speak of a graph, of a bag, or of both."""

    table: Table
    graphs: np.ndarray | None
    bag_names: Sequence[str] | None
    values: Sequence[str] | None
    splits: Sequence[str] | None


def to_dataset(records: Records, reading: Reading) -> Dataset:
    options = reading.options
    merged = merge(records, reading)
    own = _own_rows(records, merged, reading)
    side = _side_rows(records, merged, reading) if options.bags else None
    listings = [rows for rows in (side, own) if rows]
    _require_column(listings, options.bag_column, "--bag-column")
    _require_column(listings, options.label_column, "--label-column")
    graphs = records.graphs
    if len(merged.first) < len(graphs):
        graphs = graphs[merged.first]
    grouping = next((r for r in listings if r.bag_names is not None and r.graphs is not None), None)
    if grouping:
        bag_ids, offsets, members = _grouped(grouping, len(graphs), reading)
    elif records.bags:
        bag_ids, offsets, members = _led(records.bags, merged)
    else:
        bag_ids = merged.ids
        offsets = np.arange(len(graphs) + 1)
        members = np.arange(len(graphs))
    found: dict[str, object] = {"ids": merged.ids, "bag_ids": bag_ids}
    if records.sources is not None:
        found["sources"] = [records.sources[record] for record in merged.first]
    place = _Placer(bag_ids, merged, grouping, reading)

    labelled = next((rows for rows in listings if rows.values is not None), None)
    if options.label_column:
        labelled = next(rows for rows in listings if rows.table.name_of(options.label_column))
    found |= _labels_and_classes(labelled, place, merged, reading)
    if split := next((rows for rows in listings if rows.splits is not None), None):
        values, bags = place(split, split.splits or ())
        found["bag_splits"] = agreed_splits(
            values, bags, len(bag_ids), "bags" if grouping else "graphs", reading
        )
        if not grouping and not records.bags:
            found["splits"] = found["bag_splits"]
    skipped = [f"Skipped {problem}" for problem in reading.skipped]
    return Dataset.of(BagSet(graphs, offsets, members), [*reading.notes, *skipped], **found)


def _require_column(listings: list[Rows], name: str | None, option: str) -> None:
    if name and not any(rows.table.name_of(name) for rows in listings):
        known = some((x for rows in listings for x in rows.table.header), 15)
        raise InputError(f"There is no column {name!r} for {option}. There are: {known}.")


def _own_rows(records: Records, merged: Merged, reading: Reading) -> Rows:
    table = records.fields or Table("the input", (), (), records.numbers)
    options = reading.options
    values = table.find(options.label_column)
    if not options.label_column:
        values = table.find(*columns.LABEL)
        values = records.classes if values is None and any(records.classes or ()) else values
    bag_names = table.find(*([options.bag_column] if options.bag_column else columns.BAG))
    return Rows(
        table, merged.graph_of, bag_names, values, records.splits or table.find(*columns.SPLIT)
    )


def _side_rows(records: Records, merged: Merged, reading: Reading) -> Rows:
    options = reading.options
    table = read_table(one_file(options.bags or ""), columns.expected(options))
    label_names = [options.label_column] if options.label_column else columns.LABEL
    values = table.find(*label_names)
    if aliases := records.bag_aliases:
        chosen = filter(None, (options.id_column, options.bag_column))
        named = table.require(*chosen, *columns.FILE, *columns.ID, *columns.BAG)
        bags = [_bag_named(name, aliases) for name in named]
        return Rows(table, None, bags, values, table.find(*columns.SPLIT))
    bag_column = table.name_of(*([options.bag_column] if options.bag_column else columns.BAG))
    names = [name for name in (options.id_column, *columns.ID) if table.name_of(name) != bag_column]
    graph_names = table.find(*names)
    if graph_names is None and bag_column is None:
        raise InputError(f"{table.name} needs a column 'bag' or 'graph'. {table.header_advice()}")
    graphs = None
    if graph_names is not None:
        number = {name: graph for graph, name in enumerate(merged.ids)}
        graphs = np.array([number.get(name, NOWHERE) for name in graph_names], dtype=np.int64)
        for row in np.flatnonzero(graphs == NOWHERE).tolist():
            if not graph_names[row] or graph_names[row] not in reading.skipped_ids:
                who = f"bag {table.require(bag_column)[row]!r}" if bag_column else "it"
                known = some(merged.ids, 3)
                cause = f"{who} names the graph {graph_names[row]!r}, but the ids are {known}"
                reading.reject(table.place(row), cause)
        table = table.take(np.flatnonzero(graphs != NOWHERE).tolist())
        graphs = graphs[graphs != NOWHERE]
        values = table.find(*label_names)
    return Rows(table, graphs, table.find(bag_column), values, table.find(*columns.SPLIT))


def _bag_named(path: str, aliases: Mapping[str, str]) -> str:
    """The table's paths may be longer than the images' own, or written for Windows."""
    parts = path.replace("\\", "/").split("/")
    whole, *ends = ("/".join(parts[start:]) for start in range(len(parts)))
    return aliases.get(whole) or next((end for end in ends if aliases.get(end) == end), path)


def _grouped(
    rows: Rows, graphs: int, reading: Reading
) -> tuple[Sequence[str], np.ndarray, np.ndarray]:
    names = np.array(rows.bag_names, dtype=object)
    for row in np.flatnonzero(names == "").tolist():
        reading.reject(rows.table.place(row), "the bag is blank")
    bags, bag_ids = factorize(names[names != ""])
    members = np.asarray(rows.graphs)[names != ""]
    once = np.sort(np.unique(bags.astype(np.int64) * graphs + members, return_index=True)[1])
    once = once[np.argsort(bags[once], kind="stable")]
    reading.count(graphs - len(np.unique(members)), "graphs are in no bag, and will not be scored.")
    if not bag_ids:
        raise InputError(f"{rows.table.name} names no bags.")
    return bag_ids, ragged.offsets_of(np.bincount(bags[once])), members[once].astype(np.int64)


def _led(
    bags: list[tuple[int, list[int]]], merged: Merged
) -> tuple[Sequence[str], np.ndarray, np.ndarray]:
    """Make the bags that a reader found itself, each named after its leading record."""
    contents: dict[int, dict[int, None]] = {}
    for leader, others in bags:
        members = merged.graph_of[[leader, *others]].tolist()
        contents.setdefault(members[0], {}).update(dict.fromkeys(members))
    offsets = ragged.offsets_of([len(members) for members in contents.values()])
    flat = np.array([graph for members in contents.values() for graph in members])
    return [merged.ids[leader] for leader in contents], offsets, flat


class _Placer:
    """Says which bags the rows of a listing speak of."""

    def __init__(
        self, bag_ids: Sequence[str], merged: Merged, grouping: Rows | None, reading: Reading
    ):
        self.bag_ids, self.grouping = bag_ids, grouping
        self._merged, self._reading = merged, reading
        self._number = {name: bag for bag, name in enumerate(bag_ids)}

    def __call__(self, rows: Rows, column: Sequence[str]) -> tuple[list[str], np.ndarray]:
        """Return values of the column, and the bag that each is about."""
        named = [(row, name) for row, name in self._named(rows) if name in self._number]
        bags = np.array([self._number[name] for _, name in named], dtype=np.int64)
        return [column[row] for row, _ in named], bags

    def _named(self, rows: Rows) -> Iterator[tuple[int, str]]:
        if rows.bag_names is None:
            for row, graph in enumerate(np.asarray(rows.graphs).tolist()):
                holders = self._holders[graph] if self.grouping else [self._merged.ids[graph]]
                yield from ((row, name) for name in holders)
            return
        for row, name in enumerate(rows.bag_names):
            is_known = name in self._number or name in self._reading.skipped_ids
            if rows.graphs is None and not is_known:
                self._reading.reject(rows.table.place(row), f"there is no bag {name!r}")
            yield row, name

    @cached_property
    def _holders(self) -> dict[int, list[str]]:
        """The names of the bags that each graph is in."""
        holders = defaultdict(list)
        if rows := self.grouping:
            for graph, name in zip(np.asarray(rows.graphs), rows.bag_names or (), strict=True):
                holders[int(graph)].append(name)
        return holders


def _labels_and_classes(
    rows: Rows | None, place: _Placer, merged: Merged, reading: Reading
) -> dict[str, object]:
    options = reading.options
    positive = Selection(options.positive)
    negative = Selection(options.negative)
    if rows is None or rows.values is None:
        if positive or negative or options.class_map:
            raise InputError(
                "The input has no labels or classes. Name their column with --label-column."
            )
        return {}
    values = _mapped(rows.values, reading) if options.class_map else rows.values
    found: dict[str, object] = {}
    of_graphs = rows.bag_names is None and rows.graphs is not None
    if of_graphs:
        classes = agreed_classes(values, np.asarray(rows.graphs), len(merged.ids), reading)
        found["classes"] = classes
        if not positive.is_rule and place.grouping is None:
            values = [classes[graph] or "" for graph in np.asarray(rows.graphs)]
    if positive or negative or not of_graphs or are_label_words(values):
        # A class belongs to its graph, so a bag is positive if any of its graphs is.
        any_will_do = positive.is_rule or of_graphs
        found["labels"], note = label_bags(
            *place(rows, values), place.bag_ids, positive, negative, any_will_do
        )
        reading.notes.append(note)
    return found


def _mapped(values: Sequence[str], reading: Reading) -> list[str]:
    table = read_table(one_file(reading.options.class_map or ""), ("from", "to", "code", "class"))
    if len(table.header) < 2:
        raise InputError(f"{table.name} needs two columns: each class, and what it becomes.")
    mapping = {table.header[0]: table.header[1]}  # the header is optional
    for row, (old, new) in enumerate(zip(*table.columns[:2], strict=True)):
        if mapping.setdefault(old, new) != new and old != table.header[0]:
            raise InputError(f"{table.place(row)}: {old!r} is mapped twice.")
    if missing := sorted(set(values) - mapping.keys() - {""}):
        raise InputError(f"{table.name} does not map the classes {some(missing)}. Add them.")
    return [mapping[value] if value else "" for value in values]
