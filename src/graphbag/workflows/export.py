"""`export`."""

from pathlib import Path
from typing import Any

import pandas as pd

from graphbag.core.errors import InputError
from graphbag.loaders import exports
from graphbag.loaders.pattern_files import PATTERN_SUFFIXES, write_patterns
from graphbag.loaders.results import TABLE_SUFFIXES, output_path, write_table
from graphbag.queries import catalog, results
from graphbag.workflows.store import Store


def export(
    store: Store, name: str, output: Path | str, *, format: str | None = None
) -> dict[str, Any]:
    """Write a data set or a run's results to a file, whose suffix gives the format."""
    entry = catalog.find(store.database, name)
    if entry.is_dataset:
        files = exports.write_dataset(
            store.dataset(name), Path(output).expanduser().absolute(), format
        )
        return {"graphs": entry.details["graphs"], "files": list(map(str, files))}
    has_subgraphs = entry.kind in ("mine", "train")
    path = output_path(output, (*TABLE_SUFFIXES, *(PATTERN_SUFFIXES if has_subgraphs else ())))
    table = run_table(store, name)
    if path.suffix.lower() in PATTERN_SUFFIXES:
        are_molecules = "smarts" in table or table.empty
        subgraphs = results.subgraphs(store.database, entry.key)
        write_patterns(zip(subgraphs, table.get("support", ()), strict=True), path, are_molecules)
    else:
        write_table(table, path)
    return {"rows": len(table), "files": [str(path)]}


def run_table(store: Store, name: str) -> pd.DataFrame:
    """Return what a run stored: its predictions, its vectors, or its subgraphs."""
    run = catalog.find(store.database, name, "predict", "embed", "mine", "train")
    table = pd.DataFrame(results.rows(store.database, run)).dropna(axis="columns", how="all")
    if table.empty and run.kind == "train":
        raise InputError(f"{name!r} has no subgraphs. Export the run that `predict` makes with it.")
    if run.kind == "embed":
        return table[["graph"]].join(pd.DataFrame(table["vector"].tolist()).add_prefix("x"))
    return table
