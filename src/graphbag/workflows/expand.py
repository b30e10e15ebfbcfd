"""`expand`."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from graphbag.core.dataset import number_of
from graphbag.queries import vertices
from graphbag.queries.datasets import StoredDataset
from graphbag.workflows.store import Store

GRAPHS_AT_ONCE = 50_000


def expand(store: Store, dataset: str, graphs: Sequence[str] = ()) -> dict[str, Any]:
    """Write `:Vertex` nodes for the graphs with these ids, or for all, that have none yet."""
    stored = store.stored(dataset)
    ids = stored.column("ids")
    numbers = np.array([number_of(ids, graph, "graph") for graph in graphs] or range(len(ids)))
    return {"dataset": dataset, "expanded": expand_numbers(store, stored, numbers)}


def expand_numbers(store: Store, stored: StoredDataset, numbers: np.ndarray) -> int:
    store.prepare_to_write()
    numbers = np.unique(numbers)
    parts = np.split(numbers, range(GRAPHS_AT_ONCE, len(numbers), GRAPHS_AT_ONCE))
    return sum(vertices.expand(store.database, stored.key, stored.graphs(x), x) for x in parts)
