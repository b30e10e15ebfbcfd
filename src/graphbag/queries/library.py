"""The named queries. The comments that open each file in `named/` declare its parameters."""

import io
import re
import zipfile
from functools import cache
from importlib import resources
from typing import NamedTuple

_PARAMETER = re.compile(r"^// \$(\w+)(?: \(([\w, ]+)\))?(?: = (\d+))?: (.*)$", re.MULTILINE)


class Parameter(NamedTuple):
    name: str
    kinds: tuple[str, ...]  # if it names something stored: what that may be
    default: int | None  # only whole numbers have one
    meaning: str

    def __str__(self) -> str:
        return self.name if self.default is None else f"{self.name}={self.default}"


class NamedQuery(NamedTuple):
    name: str
    description: str
    parameters: list[Parameter]
    cypher: str

    @property
    def draws(self) -> bool:
        """Does it need the `:Vertex` nodes of the graphs in its column `graph`?"""
        return "(graph)-[:HAS_VERTEX]" in self.cypher

    def for_browser(self, key: str) -> str:
        """Fill in the parameters. A key stands in for the name, so no user's text is in it."""
        text = re.sub(r"^//.*\n", "", self.cypher, flags=re.MULTILINE)
        text = re.sub(r"\{name: \$\w+\}", f"{{key: '{key}'}}", text)
        for parameter in self.parameters:
            text = text.replace(f"${parameter.name}", str(parameter.default))
        return text


@cache
def named_queries() -> dict[str, NamedQuery]:
    queries = {}
    for file in sorted((resources.files(__package__) / "named").iterdir(), key=str):
        name = file.name.removesuffix(".cypher")
        text = file.read_text("utf-8")
        parameters = [_parameter(*parts) for parts in _PARAMETER.findall(text)]
        queries[name] = NamedQuery(name, text.splitlines()[0].removeprefix("// "), parameters, text)
    return queries


def _parameter(name: str, kinds: str, default: str, meaning: str) -> Parameter:
    number = int(default) if default else None
    return Parameter(name, tuple(re.findall(r"\w+", kinds)), number, meaning)


def favourites() -> bytes:
    """Return a zip that Neo4j Browser imports as a folder of favourites."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for query in named_queries().values():
            archive.writestr(f"graphbag/{query.name}.cypher", query.cypher)
    return stream.getvalue()
