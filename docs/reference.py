"""Print commands.md from the CLI and the named queries. `make reference` runs this."""

from typer.main import get_command

from graphbag.cli import app
from graphbag.queries.library import named_queries

SHARED = ("--json", "--env-file")
INTRODUCTION = """# Commands

`make reference` generates this page.

Every command that reports something takes `--json`: one JSON value on standard output, with
progress on standard error. Every command that uses the database takes `--env-file`. A mistake gives
one line, and the exit status 1 or 2.
"""


def describe(name, command):
    if hasattr(command, "commands"):
        for child_name, child in command.commands.items():
            yield from describe(f"{name} {child_name}", child)
        return
    arguments = [x for x in command.params if x.param_type_name == "argument"]
    spelled = {x.name: x.metavar or x.name.upper() for x in arguments}
    yield f"## {' '.join([name, *spelled.values()])}\n\n{command.help}\n"
    listed = [x for x in command.params if x.opts[0] not in SHARED]
    if listed:
        yield "| Argument or option | Meaning | Default |\n|---|---|---|"
    for x in listed:
        words = spelled.get(x.name) or " / ".join([*x.opts, *x.secondary_opts])
        default = (
            "required"
            if x.required
            else ""
            if x.default is None or x.default is False
            else x.default
        )
        yield f"| `{words.replace('|', ' or ')}` | {x.help} | {default} |"
    yield ""


def reference():
    queries = [
        f"| `{x.name}` | {x.description} | "
        f"{'; '.join(f'`{p}`: {p.meaning}' for p in x.parameters)} |"
        for x in named_queries().values()
    ]
    heading = "## Named queries\n\n| Name | Shows | Parameters |\n|---|---|---|"
    return "\n".join([INTRODUCTION, *describe("graphbag", get_command(app)), heading, *queries])


if __name__ == "__main__":
    print(reference())
