"""The errors that graphbag raises on purpose. Each message names the cause and the fix."""

from collections.abc import Iterable
from itertools import islice


class GraphbagError(Exception):
    """The root of every error that is not a bug."""


class InputError(GraphbagError, ValueError):
    """A file, graph, name or setting cannot be used as given."""


class DependentsError(InputError):
    """Something cannot be deleted or replaced without the runs that depend on it."""

    def __init__(self, name: str, runs: list[str]) -> None:
        self.name, self.runs = name, runs
        super().__init__(
            f"These runs depend on {name!r}: {some(runs, 20)}. "
            "Pass --yes (cascade=True in Python) to delete them with it."
        )


class BudgetError(GraphbagError):
    """A job would pass its budget of results, memory or steps."""


class StoreError(GraphbagError):
    """Neo4j cannot be installed, started, reached or written to."""


def some(values: Iterable[object], most: int = 8) -> str:
    """List the first few values for a message."""
    shown = [repr(str(value)[:60]) for value in islice(values, most + 1)]
    return ", ".join(shown[:most]) + (", ..." if len(shown) > most else "") or "none"


def require_choice(name: str, value: object, choices: Iterable[str]) -> None:
    choices = list(choices)
    if value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")


def require_count(name: str, value: object, least: int = 1) -> None:
    if isinstance(value, bool) or not hasattr(value, "__index__") or value.__index__() < least:
        raise InputError(f"{name} must be a whole number of {least} or more, not {value!r}.")
