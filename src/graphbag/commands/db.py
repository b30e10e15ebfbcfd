"""The database itself."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from graphbag.commands.options import AsJson, EnvFile, Replace, Yes
from graphbag.commands.session import asking, connect, report


def start(as_json: AsJson = False) -> None:
    """Start the private server, installing it if need be."""
    from graphbag.workflows.db import start

    report(start(), as_json)


def stop(as_json: AsJson = False) -> None:
    """Stop the private server. Its data stays."""
    from graphbag.workflows.db import stop

    report(stop(), as_json)


def status(as_json: AsJson = False) -> None:
    """Say whether the private server is up, and how to reach it."""
    from graphbag.workflows.db import status

    report(status(), as_json)


def backup(
    file: Annotated[Path, Argument(help="The file to write.")],
    replace: Annotated[bool, Option("--replace", help="Overwrite the file.")] = False,
    as_json: AsJson = False,
    env_file: EnvFile = None,
) -> None:
    """Write every data set, run and model to one file."""
    with connect(env_file) as store:
        report(store.backup(file, replace=replace), as_json)


def restore(
    file: Annotated[Path, Argument(help="A backup.")],
    replace: Replace = False,
    yes: Yes = False,
    as_json: AsJson = False,
    env_file: EnvFile = None,
) -> None:
    """Add what a backup holds. It overwrites nothing without --replace."""
    with connect(env_file) as store:
        report(asking(lambda ok: store.restore(file, replace=replace, cascade=ok), yes), as_json)
