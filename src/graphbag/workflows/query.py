"""`query`."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from graphbag.queries import cypher
from graphbag.workflows.store import Store

if TYPE_CHECKING:
    import pandas as pd


def query(
    store: Store,
    text: str,
    parameters: Mapping[str, Any] | None = None,
    /,
    *,
    write: bool = False,
    **named: Any,
) -> "pd.DataFrame":
    """Run Cypher, read-only unless `write` is set. Parameters go in a mapping or as keywords."""
    import pandas as pd

    columns, rows = query_rows(store, text, {**(parameters or {}), **named}, write)
    return pd.DataFrame(rows, columns=columns)


def query_rows(
    store: Store, text: str, parameters: Mapping[str, Any], write: bool
) -> tuple[list[str], list[dict[str, Any]]]:
    if write:
        store.prepare_to_write()
    return cypher.run(store.database, text, parameters, write)
