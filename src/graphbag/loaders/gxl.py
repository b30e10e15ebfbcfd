"""GXL graphs, with their classes and splits from CXL files, as in the IAM graph database."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple
from xml.etree.ElementTree import Element

from graphbag.core import progress
from graphbag.core.errors import InputError
from graphbag.loaders.attributed import AttributedGraphs, undirected_if_mirrored
from graphbag.loaders.files import File
from graphbag.loaders.nested import parse_xml
from graphbag.loaders.records import Reading, Records
from graphbag.loaders.values import split_named


def read_gxl(files: Sequence[File], reading: Reading) -> Records:
    """Read the GXL files of one folder: those that its CXL files list, or else all."""
    by_name = {file.path.name: file for file in files if file.suffix == ".gxl"}
    entries = [entry for file in files if file.suffix == ".cxl" for entry in _entries(file)]
    for entry in entries:
        if entry.name not in by_name:
            reading.reject(entry.listed_in, f"there is no file {entry.name!r}")
    entries = [entry for entry in entries if entry.name in by_name] or list(map(Entry, by_name))
    wanted = dict.fromkeys(entry.name for entry in entries)
    reading.count(len(by_name) - len(wanted), "GXL files are in no split, and are not loaded.")

    collected, graphs_of = AttributedGraphs(reading), {}
    with progress.task("Reading graphs", len(wanted)) as advance:
        for name in wanted:
            first = len(collected.ids)
            try:
                _add(by_name[name], collected)
            except InputError as error:
                place = by_name[name].name
                reading.reject(place, str(error).removeprefix(f"{place} is "))
            graphs_of[name] = range(first, len(collected.ids))
            advance(1)
    graphs, kept = collected.build()
    position = {graph: place for place, graph in enumerate(kept.tolist())}
    rows = [(g, entry) for entry in entries for g in graphs_of[entry.name] if g in position]
    return Records(
        undirected_if_mirrored(graphs, reading)[[position[graph] for graph, _ in rows]],
        range(1, len(rows) + 1),
        ids=[collected.ids[graph] for graph, _ in rows],
        classes=[entry.value for _, entry in rows],
        splits=[entry.split for _, entry in rows],
    )


class Entry(NamedTuple):
    """A GXL file as a CXL file lists it."""

    name: str
    value: str = ""  # its class
    split: str = ""
    listed_in: str = ""


def _entries(file: File) -> Iterator[Entry]:
    split = next(filter(None, map(split_named, re.split(r"[\W_]+", file.path.stem))), "")
    for element in parse_xml(file).iter():
        if "file" in element.attrib:
            name = PurePosixPath(element.attrib["file"].strip()).name
            yield Entry(name, element.get("class", "").strip(), split, file.name)


def _add(file: File, collected: AttributedGraphs) -> None:
    root = parse_xml(file)
    graphs = root.findall("graph")
    is_nested = len(graphs) < len(list(root.iter("graph")))
    if not graphs or is_nested or root.find("graph/rel") is not None:
        raise InputError("expected plain <graph> elements, with no nested graphs or hyperedges")
    for graph in graphs:
        directed = "undirected" not in graph.get("edgemode", "directed").lower()
        usual = str(directed).lower()
        if any(edge.get("isdirected", usual).lower() != usual for edge in graph.iter("edge")):
            raise InputError("directed and undirected edges are mixed")
        collected.add(
            file.path.stem if len(graphs) == 1 else graph.get("id", ""),
            file.name,
            directed,
            [(node.get("id"), _values(node)) for node in graph.iter("node")],
            [(edge.get("from"), edge.get("to"), _values(edge)) for edge in graph.iter("edge")],
        )


def _values(element: Element) -> dict[str, str]:
    values: dict[str, str] = {}
    for attribute in element.findall("attr"):
        name = attribute.get("name", "")
        leaves = [x.text or "" for x in attribute.iter() if not len(x)]
        if len(leaves) == 1:
            values[name] = leaves[0]
        else:
            values |= {f"{name}_{i}": x for i, x in enumerate(leaves)}
    return values
