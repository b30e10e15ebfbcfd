"""The `graphbag` command: which commands there are, and how a failure is told."""

import errno
import sys
from collections.abc import Callable

import typer

from graphbag.commands import data, db, distances, learning, looking, session
from graphbag.core import progress
from graphbag.core.errors import GraphbagError
from graphbag.views import terminal
from graphbag.views.bars import TerminalListener


def _group(help: str, commands: dict[str, Callable[..., None]]) -> typer.Typer:
    group = typer.Typer(
        help=help,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for name, command in commands.items():
        group.command(name)(command)
    return group


app = _group(
    "Find the interesting objects among bags of graphs. Start with `graphbag demo`.",
    {
        "demo": learning.demo,
        "load": data.load,
        "bags": data.bags,
        "label": data.label,
        "mine": learning.mine,
        "train": learning.train,
        "predict": learning.predict,
        "explain": learning.explain,
        "evaluate": learning.evaluate,
        "embed": distances.embed,
        "distance": distances.distance,
        "similar": distances.similar,
        "query": looking.query,
        "browse": looking.browse,
        "report": looking.write_report,
        "list": looking.list_all,
        "show": looking.show,
        "export": data.export,
        "expand": data.expand,
        "delete": data.delete,
    },
)
app.callback()(session.before_any_command)
app.add_typer(
    _group(
        "Start, stop, back up and restore the database.",
        {
            "start": db.start,
            "stop": db.stop,
            "status": db.status,
            "backup": db.backup,
            "restore": db.restore,
        },
    ),
    name="db",
)


def main(arguments: list[str] | None = None) -> None:
    """Run a command. A mistake, or a fault of the machine, ends in one line and no traceback."""
    try:
        with progress.reporting_to(TerminalListener()):
            sys.exit(app(arguments, prog_name="graphbag", standalone_mode=False) or 0)
    except GraphbagError as error:
        message, status = str(error), 1
    except typer.Abort:
        message, status = "Stopped.", 1
    except MemoryError:
        message, status = "The machine ran out of memory. Use less data, or stricter settings.", 1
    except OSError as error:
        advice = " Make room, and repeat the command." if error.errno == errno.ENOSPC else ""
        message, status = f"{error.filename or 'The system'}: {error.strerror or error}.{advice}", 1
    except typer.TyperException as error:
        message, status = error.format_message(), 2
        if message.startswith("Usage:"):
            print(message)
            sys.exit(0)
        message += " See --help."
    terminal.say(f"Error: {message}", "red", stderr=True)
    sys.exit(status)
