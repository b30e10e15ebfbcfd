"""Looking at what is stored."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from graphbag.commands.options import AnyName, AsJson, EnvFile, assignments, parsed
from graphbag.commands.session import connect, report, rows
from graphbag.views import terminal


def list_all(as_json: AsJson = False, env_file: EnvFile = None) -> None:
    """List the data sets and runs."""
    from graphbag.workflows.inventory import listing

    with connect(env_file) as store:
        rows(listing(store), as_json, "Nothing is stored yet. Try `graphbag demo`.")


def show(name: AnyName, as_json: AsJson = False, env_file: EnvFile = None) -> None:
    """Describe a data set or run."""
    with connect(env_file) as store:
        report(store.show(name), as_json)


def query(
    text: Annotated[
        str | None,
        Argument(metavar="[NAME|CYPHER]", help="Leave it out to list the named queries."),
    ] = None,
    param: Annotated[
        list[str] | None, Option(metavar="K=V", help="A parameter. For Cypher, V may be JSON.")
    ] = None,
    write: Annotated[bool, Option("--write", help="Let the Cypher change the database.")] = False,
    as_csv: Annotated[bool, Option("--csv", help="Print CSV.")] = False,
    as_json: AsJson = False,
    env_file: EnvFile = None,
) -> None:
    """Run a named query, or Cypher, which is read-only unless told otherwise."""
    from graphbag.loaders.results import write_csv
    from graphbag.workflows.query import is_name, query_listing, query_rows

    if text is None:
        rows(query_listing(), as_json)
        return
    with connect(env_file) as store:
        columns, found = query_rows(
            store, text, assignments(param, str if is_name(text) else parsed), write
        )
    if as_csv and not as_json:
        write_csv(sys.stdout, columns, (row.values() for row in found))
    else:
        rows(found, as_json)


def browse(
    run: Annotated[
        str | None, Argument(metavar="[RUN]", help="A run or data set; the latest by default.")
    ] = None,
    launch: Annotated[bool, Option("--open/--no-open", help="Open the link.")] = True,
    as_json: AsJson = False,
    env_file: EnvFile = None,
) -> None:
    """Open Neo4j Browser on a query that draws a run."""
    with connect(env_file) as store:
        link = store.browse(run)
    if as_json:
        terminal.print_json(link)
        return
    terminal.print_link(link)
    if launch and sys.stdout.isatty():
        typer.launch(link["url"])


def write_report(
    run: Annotated[str, Argument(metavar="RUN", help="A model, or any other run.")],
    output: Annotated[Path, Option(help="The .html file to write.")],
    as_json: AsJson = False,
    env_file: EnvFile = None,
) -> None:
    """Write a run's report as one HTML file."""
    with connect(env_file) as store:
        report(store.report(run, output), as_json)
