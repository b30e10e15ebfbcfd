"""Dataset: graphs and bags, with the user's ids, classes, labels and splits."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from graphbag.core import display
from graphbag.core.bags import BAG_LABELS, UNLABELED, BagSet
from graphbag.core.errors import InputError, some
from graphbag.core.graphs import GraphSet

TRAIN, VALIDATION, TEST = "train", "validation", "test"


def texts(values: Sequence[Any] | np.ndarray) -> np.ndarray:
    """Return a column of text, in which None stands for no value."""
    return np.array([None if value is None else str(value) for value in values], dtype=object)


def blanks(count: int) -> np.ndarray:
    return np.full(count, None, dtype=object)


@dataclass(frozen=True, eq=False)
class Dataset:
    """Every array is a column with a value, or None, for each graph or for each bag."""

    bags: BagSet
    ids: np.ndarray
    classes: np.ndarray
    splits: np.ndarray
    sources: np.ndarray  # the molecule, text or picture behind a graph, for drawing
    graph_truth: np.ndarray  # hidden from learners, as `truth` is; only evaluation reads them
    bag_ids: np.ndarray
    labels: np.ndarray
    bag_splits: np.ndarray
    truth: np.ndarray
    notes: tuple[str, ...] = field(default=())  # how the input was read

    @property
    def graphs(self) -> GraphSet:
        return self.bags.graphs

    @staticmethod
    def of(bags: BagSet | GraphSet, notes: Sequence[str] = (), **columns: Any) -> "Dataset":
        """Fill in the columns that are not given. Without bags, each graph is its own."""
        given: dict[str, Any] = {
            name: texts(values) for name, values in columns.items() if values is not None
        }
        graphs = bags if isinstance(bags, GraphSet) else bags.graphs
        if "ids" not in given:
            given["ids"] = texts(range(len(graphs)))
        if isinstance(bags, GraphSet):
            bags = BagSet.of_one(graphs)
            given = {"bag_ids": given["ids"], "bag_splits": given.get("splits")} | given
        if "bag_ids" not in given:
            given["bag_ids"] = texts(range(len(bags)))
        given.setdefault("labels", np.full(len(bags), UNLABELED, dtype=object))
        for names, count in ((GRAPH_COLUMNS, len(graphs)), (BAG_COLUMNS, len(bags))):
            given |= {name: blanks(count) for name in names if given.get(name) is None}
            if wrong := [name for name in names if len(given[name]) != count]:
                raise InputError(f"{wrong[0]} has {len(given[wrong[0]])} values, not {count}.")
        for name in ("ids", "bag_ids"):
            if len(set(given[name])) < len(given[name]):
                raise InputError(f"{name} must differ from each other.")
        if unknown := set(given["labels"]) - set(BAG_LABELS):
            raise InputError(f"labels must be {some(BAG_LABELS)}, not {some(unknown)}.")
        return Dataset(bags, notes=tuple(notes), **given)

    @property
    def has_labels(self) -> bool:
        return bool((self.labels != UNLABELED).any())

    @property
    def has_classes(self) -> bool:
        return bool(self.classified.any())

    @property
    def classified(self) -> np.ndarray:
        return np.array([value is not None for value in self.classes], dtype=bool)

    def counts(self) -> dict[str, int]:
        return {
            "graphs": len(self.graphs),
            "bags": len(self.bags),
            "vertices": len(self.graphs.vertices),
            "edges": len(self.graphs.edges),
        }

    def _repr_html_(self) -> str:
        return display.pages().dataset_html(self)

    def __repr__(self) -> str:
        return f"<Dataset: {', '.join(f'{n:,} {what}' for what, n in self.counts().items())}>"


GRAPH_COLUMNS = ("ids", "classes", "splits", "sources", "graph_truth")
BAG_COLUMNS = ("bag_ids", "labels", "bag_splits", "truth")


def number_of(ids: np.ndarray, wanted: object, what: str) -> int:
    found = np.flatnonzero(ids == str(wanted))
    if not len(found):
        raise InputError(f"There is no {what} {str(wanted)!r}. The ids start with {some(ids, 4)}.")
    return int(found[0])
