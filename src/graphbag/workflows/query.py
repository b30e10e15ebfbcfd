"""`query`."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from graphbag.core.errors import InputError, some
from graphbag.queries import catalog, cypher
from graphbag.queries.library import NamedQuery, Parameter, named_queries
from graphbag.workflows.store import Store

if TYPE_CHECKING:
    import pandas as pd

Rows = tuple[list[str], list[dict[str, Any]]]


def query(
    store: Store,
    text: str,
    parameters: Mapping[str, Any] | None = None,
    /,
    *,
    write: bool = False,
    **named: Any,
) -> "pd.DataFrame":
    """Run a named query, or Cypher, which is read-only unless `write` is set.

    Parameters go in a mapping or as keywords.
    """
    import pandas as pd

    columns, rows = query_rows(store, text, {**(parameters or {}), **named}, write)
    return pd.DataFrame(rows, columns=columns)


def query_listing() -> list[dict[str, str]]:
    return [
        {
            "name": x.name,
            "parameters": " ".join(map(str, x.parameters)),
            "description": x.description,
        }
        for x in named_queries().values()
    ]


def is_name(text: str) -> bool:
    return bool(re.fullmatch(r"[\w-]+", text))


def query_rows(store: Store, text: str, parameters: Mapping[str, Any], write: bool = False) -> Rows:
    if not is_name(text):
        if write:
            store.prepare_to_write()
        return cypher.run(store.database, text, parameters, write)
    if (chosen := named_queries().get(text.replace("_", "-"))) is None:
        raise InputError(f"There is no query {text!r}. There are {some(named_queries(), 20)}.")
    return _run_named(store, chosen, parameters)


def _run_named(store: Store, chosen: NamedQuery, given: Mapping[str, Any]) -> Rows:
    if unknown := given.keys() - {parameter.name for parameter in chosen.parameters}:
        raise InputError(
            f"{chosen.name} has no parameter {some(unknown)}. It has {some(chosen.parameters)}."
        )
    entries = catalog.entries(store.database)
    values = {x.name: _value(x, given.get(x.name), entries) for x in chosen.parameters}
    columns, rows = cypher.run(store.database, chosen.cypher, values, False)
    if chosen.draws and any(not (row.get("vertices") or row.get("source")) for row in rows):
        [subject] = [entry for entry in entries if entry.name == values[chosen.parameters[0].name]]
        store.expand(subject.details.get("dataset", subject.name), [row["graph"] for row in rows])
        return cypher.run(store.database, chosen.cypher, values, False)
    return columns, rows


def _value(parameter: Parameter, given: Any, entries: list[catalog.Entry]) -> Any:
    if parameter.default is not None:
        if not str(given := parameter.default if given is None else given).isdecimal():
            raise InputError(f"{parameter.name} must be a whole number, not {given!r}.")
        return int(given)
    if given is None and (not parameter.kinds or parameter.name == "other"):
        raise InputError(f"Give --param {parameter.name}=...: {parameter.meaning}.")
    return _stored_name(parameter, given, entries) if parameter.kinds else str(given)


def _stored_name(parameter: Parameter, given: Any, entries: list[catalog.Entry]) -> str:
    """Take the latest that fits. A model stands for its predictions, and they for their model."""
    fitting = [entry for entry in reversed(entries) if entry.kind in parameter.kinds]
    related = fitting
    if given is not None:
        models = [entry.details.get("model") for entry in entries if entry.name == str(given)]
        related = [entry for entry in fitting if entry.name == str(given)]
        related += [x for x in fitting if x.name in models or x.details.get("model") == str(given)]
    if not related:
        raise InputError(
            f"{parameter.name} must name {parameter.meaning}. Those stored: "
            f"{some(x.name for x in fitting)}."
        )
    return related[0].name
