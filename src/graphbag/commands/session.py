"""What commands share as they run: the connection, asking the user, and printing."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import typer

import graphbag
from graphbag.commands.options import EnvFile
from graphbag.core.errors import DependentsError
from graphbag.views import terminal

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")
SHOWN = 15
_shared: dict[str, Any] = {}


def before_any_command(env_file: EnvFile = None) -> None:
    _shared["env_file"] = env_file


def connect(env_file: Path | None, scheduler: str | None = None) -> Any:
    return graphbag.connect(env_file=env_file or _shared.get("env_file"), scheduler=scheduler)


def asking(action: Callable[[bool], T], yes: bool) -> T:
    """Run an action that may delete dependent runs, which needs the user's word."""
    try:
        return action(yes)
    except DependentsError as error:
        if not sys.stdin.isatty():
            raise
        runs = terminal.printable(", ".join(error.runs))
        typer.confirm(
            f"These runs depend on {error.name!r}: {runs}. Delete them too?", abort=True, err=True
        )
        return action(True)


def report(result: dict[str, Any], as_json: bool) -> None:
    (terminal.print_json if as_json else terminal.print_report)(result)


def rows(result: list[dict[str, Any]], as_json: bool, empty: str = "No rows.") -> None:
    if as_json:
        terminal.print_json(result)
    else:
        terminal.print_table(result, empty)


def ranking(table: "pd.DataFrame", as_json: bool, hide: tuple[str, ...] = ()) -> None:
    """Print what a run found, and the top of its table."""
    top = table.head(SHOWN)
    if as_json:
        terminal.print_json(table.attrs | {"top": top.to_dict("records")})
        return
    terminal.print_report(table.attrs)
    if len(top):
        terminal.say()
        terminal.print_table(top.drop(columns=list(hide), errors="ignore").to_dict("records"))
