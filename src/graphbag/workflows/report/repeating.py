"""The command that would repeat a run."""

import json
import shlex
from collections.abc import Iterator
from typing import Any

from graphbag.queries import catalog

_NOT_SETTINGS = ("n_jobs", "random_state", "method")


def command_of(run: catalog.Entry) -> str:
    return shlex.join(["graphbag", run.kind, *_arguments(run)])


def _arguments(run: catalog.Entry) -> Iterator[str]:
    details = run.details
    if run.kind == "predict":
        yield from (details["model"], details["dataset"])
        return
    yield details["dataset"]
    if "model" in details:
        yield from ("--like", details["model"])
        return
    yield from ("--name", run.name)
    parameters = {k: x for k, x in details["parameters"].items() if k not in _NOT_SETTINGS}
    if run.kind == "mine":
        yield from _as_options(parameters)
        return
    yield from ("--seed", str(details["seed"]))
    if run.kind == "train":
        yield from ("--method", details["method"])
    for key, value in parameters.items():
        if value is not None:
            yield from ("--set", f"{key}={value if isinstance(value, str) else json.dumps(value)}")


def _as_options(parameters: dict[str, Any]) -> Iterator[str]:
    for key, value in parameters.items():
        if value:
            yield f"--{key.replace('_', '-')}"
            if value is not True:
                yield str(value)
