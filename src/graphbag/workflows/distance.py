"""`distance` and `similar`."""

from typing import Any

import numpy as np
import pandas as pd

from graphbag.analytics.distance.costs import EditCosts, as_costs
from graphbag.analytics.distance.nearest import nearest
from graphbag.analytics.distance.paths import EditPath, edit_path
from graphbag.core.dataset import number_of
from graphbag.core.errors import require_count
from graphbag.queries.datasets import StoredDataset
from graphbag.workflows.store import Store

COST_SAMPLE = 5_000


def distance(
    store: Store,
    dataset: str,
    first: str,
    second: str,
    *,
    costs: Any = None,
    method: str = "refined",
) -> EditPath:
    """Return the edit distance between two graphs, by their ids, and the operations behind it."""
    stored = store.stored(dataset)
    one, other = stored.graphs(
        [number_of(stored.column("ids"), x, "graph") for x in (first, second)]
    )
    return edit_path(one, other, _costs(stored, costs), method)


def similar(
    store: Store,
    dataset: str,
    graph: str,
    *,
    top: int = 10,
    costs: Any = None,
    method: str = "refined",
    n_jobs: int | None = -1,
) -> pd.DataFrame:
    """Return the graphs nearest to one. `attrs` says how many had to be `compared`."""
    require_count("top", top)
    stored = store.stored(dataset)
    query = number_of(stored.column("ids"), graph, "graph")
    data = stored.pull()
    found = nearest(data.graphs, query, top, _costs(stored, costs), method, n_jobs)
    table = pd.DataFrame({"graph": data.ids[found.graphs], "distance": found.distances})
    if data.has_classes:
        table["class"] = data.classes[found.graphs]
    table.attrs = {"compared": found.compared}
    return table


def _costs(stored: StoredDataset, costs: Any) -> EditCosts:
    """Derive costs from the data set, not the pair, so that its distances can be compared."""
    count = stored.entry.details["graphs"]
    return as_costs(costs, stored.graphs(np.arange(0, count, 1 + count // COST_SAMPLE)))
