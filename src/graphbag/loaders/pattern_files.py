"""Patterns as gSpan text or SMARTS, written as they come."""

from collections.abc import Iterable
from pathlib import Path

from graphbag.core.errors import InputError
from graphbag.core.subgraph import Subgraph
from graphbag.loaders.results import replacing

PATTERN_SUFFIXES = (".gspan", ".txt", ".smarts")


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
                continue
            lines = [f"t # {number} * {support}"]
            lines += [f"v {vertex} {label}" for vertex, label in enumerate(subgraph.vertices)]
            lines += [f"e {u} {v} {label}" for u, v, label in subgraph.edges]
            stream.write(
                "".join(line.replace("\n", " ").replace("\r", " ") + "\n" for line in lines)
            )
