"""Recognising a file's format, and reading it."""

import re
from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

from graphbag.core.dataset import Dataset
from graphbag.core.errors import InputError, require_choice, some
from graphbag.loaders import columns, gxl, limits, tables, tu
from graphbag.loaders.bagging import to_dataset
from graphbag.loaders.files import File, files_at
from graphbag.loaders.records import Options, Reading, Records

# The formats that hold a data set in one file: the reader's module and name, and the suffixes.
ONE_FILE = {
    "gspan": ("gspan", "read_gspan", (".gsp", ".gspan", ".lg")),
    "nel": ("gspan", "read_nel", (".nel",)),
    "sdf": ("molecules", "read_sdf", (".sdf", ".sd", ".mol")),
    "smi": ("molecules", "read_smi", (".smi", ".smiles", ".ism")),
    "table": ("formats", "read_rows", tables.SUFFIXES),
}
FORMATS = ("tu", "gxl", *ONE_FILE)
_OPENINGS = {"gspan": r"t\s+(#|\d)", "nel": r"[nv]\s+\d+\s", "sdf": r"M  END"}


def read(path: Path | str, **options: Any) -> Dataset:
    """Read graphs, bags and labels from a file, folder or archive.

    The options are those of `graphbag load`, with underscores: `bag_column="pool"`. `like` takes
    a `Dataset` or a fitted model. `notes` on the result says how the input was understood.
    """
    if unknown := options.keys() - vars(Options()).keys():
        raise InputError(
            f"Unknown options: {some(unknown)}. There are: {some(vars(Options()), 30)}."
        )
    reading = Reading(Options(**options | {"like": _scheme_of(options.get("like"))}))
    return finish(_read_records(files_at(Path(path).expanduser()), reading), reading, str(path))


def finish(records: Records, reading: Reading, name: str) -> Dataset:
    graphs, like = records.graphs, reading.options.like
    if not len(graphs):
        first = f" The first fault: {reading.skipped[0]}" if reading.skipped else ""
        raise InputError(f"{name} holds no graphs that can be read.{first}")
    if (graphs.vertices.counts + graphs.edges.counts).max() > limits.GRAPH_SIZE:
        raise InputError(
            f"{name} has a graph of over {limits.GRAPH_SIZE:,} vertices and edges, the limit."
        )
    if reading.options.directed and not graphs.directed:
        raise InputError(f"The graphs of {name} have no directions. Leave out --directed.")
    if like:
        like.require_same(graphs.scheme)
        records.graphs = replace(graphs, scheme=like)
    return to_dataset(records, reading)


def read_rows(file: File, reading: Reading) -> Records:
    """Read a table that has a graph in each row."""
    from graphbag.loaders.molecules import read_smiles_table

    return read_smiles_table(tables.read_table(file, columns.expected(reading.options)), reading)


def _scheme_of(like: Any) -> Any:
    if isinstance(like, Dataset):
        return like.graphs.scheme
    return like.domain_.scheme if hasattr(like, "domain_") else like


def _read_records(files: list[File], reading: Reading) -> Records:
    wanted = reading.options.format
    if wanted:
        require_choice("--format", wanted, FORMATS)
    markers = [file for file in files if str(file.path).lower().endswith(tu.MARKER)]
    if wanted == "tu" or (markers and not wanted):
        return tu.read_tu(_chosen(markers, reading), files, reading)
    drawings = [file for file in files if file.suffix == ".gxl"]
    if wanted == "gxl" or (drawings and not wanted):
        folders = {file.path.parent: File(f"{file.path.parent}", file.fetch) for file in drawings}
        folder = _chosen(list(folders.values()), reading).name
        return gxl.read_gxl([file for file in files if str(file.path.parent) == folder], reading)
    if len(files) > 1:
        files = [file for file in files if _format_of(file) and wanted in (None, _format_of(file))]
    file = _chosen(files, reading)
    return _reader(wanted or _format_of(file) or "table")(file, reading)


def _reader(format: str) -> Callable[[File, Reading], Records]:
    module, name, _ = ONE_FILE[format]
    return getattr(import_module(f"graphbag.loaders.{module}"), name)


def _format_of(file: File) -> str | None:
    for format, (_, _, suffixes) in ONE_FILE.items():
        if file.suffix in suffixes:
            return format
    start = file.read()[:100_000].decode("utf-8-sig", "replace").replace("\r", "\n")
    found = (
        f for f, opening in _OPENINGS.items() if re.search(rf"^\s*{opening}", start, re.MULTILINE)
    )
    return next(found, None)


def _chosen(files: list[File], reading: Reading) -> File:
    subset = (reading.options.subset or "").casefold()
    matching = [file for file in files if subset in file.name.casefold()]
    named = [
        f
        for f in matching
        if subset in (f.name.casefold(), f.path.stem.casefold(), f.path.parent.name.casefold())
    ]
    if len(named or matching) != 1:
        if not files:
            raise InputError(f"There is no data set in a known format here ({', '.join(FORMATS)}).")
        raise InputError(f"Choose one data set with --subset: {some(file.name for file in files)}.")
    return (named or matching)[0]
