"""Recognising what is at a path, and reading it."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from graphbag.core.dataset import Dataset
from graphbag.core.errors import InputError, require_choice, some
from graphbag.loaders import columns, documents, gspan, gxl, limits, sidecar, tables, tu
from graphbag.loaders.bagging import to_dataset
from graphbag.loaders.edge_tables import read_edge_tables
from graphbag.loaders.files import File, files_at, one_file
from graphbag.loaders.records import Options, Reading, Records

# In a folder of several kinds the first of these is read: the tables there usually hold labels.
SUFFIXES = {
    "tu": (tu.MARKER,),
    "gxl": (".gxl",),
    "graphml": (".graphml",),
    "gml": (".gml",),
    "gspan": (".gsp", ".gspan", ".lg"),
    "nel": (".nel",),
    "sdf": (".sdf", ".sd", ".mol"),
    "smi": (".smi", ".smiles", ".ism"),
    "images": (".jpg", ".jpeg", ".png", ".bmp", ".gif", ".tif", ".tiff", ".webp", ".ppm", ".pgm"),
    "json": (),
    "table": tables.SUFFIXES,
}
_OPENINGS = {
    "gspan": r"^[ \t]*t\s+(#|\d)",
    "nel": r"^[ \t]*[nv]\s+\d+\s",
    "sdf": r"^M  END",
    "graphml": r"<graphml",
    "gml": r"^[ \t]*graph\s*\[",
}
_ONE_FILE = ("gspan", "nel", "sdf", "smi")


def read(path: Path | str, **options: Any) -> Dataset:
    """Read graphs, bags and labels from a file, folder or archive.

    The options are those of `graphbag load`, with underscores: `bag_column="pool"`. `like` takes
    a `Dataset` or a fitted model. `notes` on the result says how the input was understood.
    """
    path, reading = Path(path).expanduser(), reading_with(options)
    files = files_at(path)
    if path.is_file() and (beside := path.with_name(path.name + sidecar.SUFFIX)).is_file():
        files += files_at(beside)
    sidecars = [file for file in files if file.name.endswith(sidecar.SUFFIX)]
    files = [file for file in files if not file.name.endswith(sidecar.SUFFIX)]
    if sidecars:
        return _read_export(sidecar.Sidecar(_chosen(sidecars, reading), files), reading)
    return finish(_read_records(files, reading), reading, str(path))


def reading_with(options: dict[str, Any]) -> Reading:
    if unknown := options.keys() - vars(Options()).keys():
        raise InputError(
            f"Unknown options: {some(unknown)}. There are: {some(vars(Options()), 30)}."
        )
    like = options.get("like")
    if isinstance(like, Dataset):
        like = like.graphs.scheme
    elif domain := getattr(like, "domain_", None):
        like = domain.scheme
    return Reading(replace(Options(**options), like=like))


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


def _read_export(export: sidecar.Sidecar, reading: Reading) -> Dataset:
    """Restore what was exported. Options about bags or labels start afresh from its graphs."""
    options = reading.options
    plain = Reading(Options(format=options.format, directed=export.directed))
    data = export.restore(_read_records(export.files, plain).graphs)
    if options.like:
        options.like.require_same(data.graphs.scheme)
    if not (options.bags or options.class_map or options.positive != () or options.negative != ()):
        return data
    classes, splits = ([x or "" for x in column] for column in (data.classes, data.splits))
    records = Records(
        data.graphs, range(len(data.ids)), data.ids.tolist(), classes, splits, data.sources.tolist()
    )
    return to_dataset(records, reading)


def _read_records(files: list[File], reading: Reading) -> Records:
    format, found = _recognised(files, reading)
    if format == "tu":
        return tu.read_tu(_chosen(found, reading), files, reading)
    if format == "gxl":
        folders = {str(file.path.parent): File(str(file.path.parent), file.fetch) for file in found}
        folder = _chosen(list(folders.values()), reading).name
        return gxl.read_gxl([file for file in files if str(file.path.parent) == folder], reading)
    if format == "table":
        return _read_tables(found, reading)
    if format in ("gspan", "nel"):
        reader = gspan.read_gspan if format == "gspan" else gspan.read_nel
        return reader(_chosen(found, reading), reading)
    if format in ("sdf", "smi"):
        from graphbag.loaders import molecules

        reader = molecules.read_sdf if format == "sdf" else molecules.read_smi
        return reader(_chosen(found, reading), reading)
    found = _matching(found, reading)
    if format == "images":
        from graphbag.loaders.images import read_images

        return read_images(found, reading)
    return documents.read_documents(documents.PARSERS[format], found, reading)


def _recognised(files: list[File], reading: Reading) -> tuple[str, list[File]]:
    """Return the format, and the files that are in it."""
    if wanted := reading.options.format:
        require_choice("--format", wanted, SUFFIXES)
    if len(files) == 1:
        return wanted or _format_of(files[0]) or "table", files
    formats = {file: _format_of(file) for file in files}
    present = [formats[file] for file in _matching(files, reading)]
    format = wanted or next((x for x in SUFFIXES if x in present), None)
    if format not in present:
        raise InputError(
            f"There is no data set here in the format {wanted or ', '.join(SUFFIXES)}."
        )
    rivals = _ONE_FILE if format in _ONE_FILE and not wanted else (format,)
    return str(format), [file for file in files if formats[file] in rivals]


def _format_of(file: File) -> str | None:
    name = str(file.path).lower()
    if name.endswith((".json", ".jsonl")):
        return "json" if re.search(rb'"nodes"\s*:\s*\[', file.read()) else "table"
    for format, suffixes in SUFFIXES.items():
        if name.endswith(suffixes):
            return format
    start = file.read()[:100_000].decode("utf-8-sig", "replace").replace("\r", "\n")
    for format, opening in _OPENINGS.items():
        if re.search(opening, start, re.MULTILINE):
            return format
    return None


def _read_tables(files: list[File], reading: Reading) -> Records:
    """A table has a molecule, a text or an edge in each row."""
    options = reading.options
    file = _chosen(_named_like("edge|link|bond", files) or files, reading)
    table = tables.read_table(file, columns.expected(options), reading.reject)
    texts = table.chosen(options.text_column, columns.TEXT)
    if options.smiles_column or (table.name_of(*columns.SMILES) and not options.text_column):
        from graphbag.loaders.molecules import read_smiles_table

        return read_smiles_table(table, reading)
    has_ends = table.name_of(*columns.SOURCE) and table.name_of(*columns.TARGET)
    if has_ends and not options.text_column:
        return read_edge_tables(table, _vertex_table(file, table, files, options), reading)
    if texts is None:
        raise InputError(
            f"{file.name} is in no known format. As a table it would need a column of SMILES, "
            f"of text, or of edges' source and target. {table.header_advice()} "
            "Otherwise use --smiles-column, --text-column or --format."
        )
    from graphbag.loaders.texts import read_texts

    return read_texts(table, texts, reading)


def _vertex_table(
    file: File, edges: tables.Table, files: list[File], options: Options
) -> tables.Table | None:
    """Look for the vertices in the named file, in one beside the edges, or in another sheet."""
    expected = (*columns.VERTEX, *columns.GRAPH, "label")
    if options.vertices:
        return tables.read_table(one_file(options.vertices), expected)
    if others := [other for other in _named_like("node|vert", files) if other is not file]:
        return tables.read_table(others[0], expected)
    return tables.other_sheet(file, edges, expected)


def _named_like(pattern: str, files: list[File]) -> list[File]:
    return [file for file in files if re.search(pattern, file.path.stem, re.IGNORECASE)]


def _matching(files: list[File], reading: Reading) -> list[File]:
    """Apply `--subset`: a whole name or folder if there is one, and else any part of the path."""
    subset = (reading.options.subset or "").casefold()
    named = [
        x
        for x in files
        if subset in (x.name.casefold(), x.path.stem.casefold(), *map(str.casefold, x.path.parts))
    ]
    if subset and not (named := named or [x for x in files if subset in x.name.casefold()]):
        raise InputError(
            f"Nothing matches --subset {reading.options.subset!r}. "
            f"There are {some(x.name for x in files)}."
        )
    return named if subset else files


def _chosen(files: list[File], reading: Reading) -> File:
    if len(matching := _matching(files, reading)) != 1:
        raise InputError(
            f"Choose one data set with --subset: {some(file.name for file in matching)}."
        )
    return matching[0]
