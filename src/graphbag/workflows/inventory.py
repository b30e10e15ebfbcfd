"""`list` and `show`."""

import builtins
from typing import TYPE_CHECKING, Any

from graphbag.queries import catalog
from graphbag.workflows.store import Store

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = ("name", "kind", "method", "dataset", "graphs", "bags", "created")


def listing(store: Store) -> builtins.list[dict[str, Any]]:
    described = map(_described, catalog.entries(store.database))
    return [{column: entry.get(column) for column in COLUMNS} for entry in described]


def list(store: Store) -> "pd.DataFrame":
    """Return a row for each data set and run, oldest first."""
    import pandas as pd

    return pd.DataFrame(listing(store), columns=COLUMNS).convert_dtypes()


def show(store: Store, name: str) -> dict[str, Any]:
    """Return what is recorded of a data set or run."""
    return _described(catalog.find(store.database, name))


def _described(entry: catalog.Entry) -> dict[str, Any]:
    details = dict(sorted(entry.details.items()))
    details["created"] = details["created"][:19] + "Z"
    return {"name": entry.name, "kind": entry.kind} | details.pop("summary", {}) | details
