"""Patterns as gSpan text or SMARTS, written as they come."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import starmap
from pathlib import Path

from graphbag.core.errors import InputError
from graphbag.core.subgraph import Subgraph
from graphbag.loaders.results import replacing

PATTERN_SUFFIXES = (".gspan", ".txt", ".smarts")
_ONE_LINE = str.maketrans("\r\n", "  ")


def write_patterns(
    patterns: Iterable[tuple[Subgraph, int]], path: Path, are_molecules: bool
) -> None:
    """Write each pattern with its support."""
    as_smarts = path.suffix.lower() == ".smarts"
    if as_smarts and not are_molecules:
        raise InputError("Only patterns of molecules have SMARTS. Use .gspan.")
    with replacing(path) as partial, partial.open("w", encoding="utf-8") as stream:
        for number, (subgraph, support) in enumerate(patterns):
            if as_smarts:
                stream.write(f"{subgraph.to_smarts()}\t{support}\n")
            else:
                edges = "".join(starmap(_edge_line, subgraph.edges))
                stream.write(f"t # {number} * {support}\n{_vertex_lines(subgraph.vertices)}{edges}")


# A search finds the same lines over and over.
@lru_cache(maxsize=4096)
def _vertex_lines(labels: tuple[str, ...]) -> str:
    return "".join(f"v {v} {label.translate(_ONE_LINE)}\n" for v, label in enumerate(labels))


@lru_cache(maxsize=4096)
def _edge_line(source: int, target: int, label: str) -> str:
    return f"e {source} {target} {label.translate(_ONE_LINE)}\n"
