"""The options that several commands share, and reading their values."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from graphbag.core.errors import InputError

DatasetName = Annotated[str, Argument(metavar="DATASET", help="A stored data set.")]
ModelName = Annotated[str, Argument(metavar="MODEL", help="A trained model.")]
AnyName = Annotated[str, Argument(metavar="NAME", help="A data set or run.")]
RunName = Annotated[str | None, Option(help="The name of the run.")]
AsJson = Annotated[bool, Option("--json", help="Print one JSON value.")]
EnvFile = Annotated[Path | None, Option(help="A file that sets NEO4J_URI and its friends.")]
Replace = Annotated[bool, Option("--replace", help="Replace what has this name.")]
Yes = Annotated[bool, Option("--yes", "-y", help="Delete dependent runs without asking.")]
Seed = Annotated[int, Option(min=0, max=2**32 - 1, help="The seed of all random choices.")]
Jobs = Annotated[int, Option(help="Threads to use; -1 is every core.")]
MaxEdges = Annotated[int | None, Option(min=1, help="The most edges in a pattern.")]
Positive = Annotated[
    list[str] | None, Option(help="A value, or a rule such as '>=4', that is positive.")
]
Negative = Annotated[list[str] | None, Option(help="A value or rule that is known to be negative.")]
SkipInvalid = Annotated[bool, Option("--skip-invalid", help="List bad records, and go on without.")]
Settings = Annotated[
    list[str] | None, Option("--set", metavar="K=V", help="An estimator's parameter.")
]
Costs = Annotated[
    str | None, Option(help="Edit costs: auto, a preset such as unit, or a JSON object.")
]
Distance = Annotated[str, Option(help="The edit distance: bipartite, refined or exact.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="A Dask scheduler to compute on.")]


def parsed(text: str | None) -> Any:
    """Read a value as JSON if it is that, and otherwise as text."""
    try:
        return text and json.loads(text)
    except ValueError:
        return text


def support(text: str) -> int | float:
    try:
        if text.endswith("%"):
            return float(f"{text[:-1].strip()}e-2")  # dividing would not round as written
        return int(text) if text.isdigit() else float(text)
    except ValueError:
        raise InputError(f"--min-support must be like 34 or 10%, not {text!r}.") from None


def assignments(pairs: list[str] | None, read: Callable[[str], Any] = parsed) -> dict[str, Any]:
    values = {}
    for pair in pairs or ():
        name, equals, text = pair.partition("=")
        if not equals:
            raise InputError(f"Write {pair!r} as NAME=VALUE.")
        values[name] = read(text)
    return values


def given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}
