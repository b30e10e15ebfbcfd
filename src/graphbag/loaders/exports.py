"""Data sets as TU, gSpan, GraphML or SDF files."""

import io
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np

from graphbag.core import ragged
from graphbag.core.building import without_repeated_edges
from graphbag.core.dataset import Dataset
from graphbag.core.errors import InputError, require_choice
from graphbag.core.graphs import Elements, GraphSet
from graphbag.loaders import sidecar
from graphbag.loaders.results import replacing

FORMATS = {
    "": "tu",
    ".gspan": "gspan",
    ".gsp": "gspan",
    ".txt": "gspan",
    ".graphml": "graphml",
    ".sdf": "sdf",
}
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")


def write_dataset(data: Dataset, path: Path, format: str | None) -> list[Path]:
    """Write the graphs and their sidecar, and return the files. TU is a folder."""
    format = format or FORMATS.get(path.suffix.lower())
    if format is None:
        raise InputError("A data set exports to .gspan, .graphml or .sdf, or as TU to a folder.")
    require_choice("--format", format, dict.fromkeys(FORMATS.values()))
    graphs = data.graphs
    bare = replace(graphs, edges=replace(graphs.edges, attributes=graphs.edges.attributes[:, :0]))
    if len(without_repeated_edges(bare if format == "gspan" else graphs).edges) < len(graphs.edges):
        raise InputError(f"In the {format} format, equal parallel edges would read back as one.")
    folder = path if format == "tu" else path.parent
    legends: dict[str, Any] = {}
    if format == "graphml":
        files = {path.name: _graphml(data)}
    elif format == "sdf":
        files = {path.name: _sdf(data)}
    elif format == "tu":
        graphs, legends = _with_numeric_labels(graphs)
        files = _tu(graphs, data.classes, path.name)
    else:
        graphs, legends = _with_numeric_labels(graphs)
        files = {path.name: "".join(_gspan_lines(graphs, data.classes))}
    folder.mkdir(exist_ok=True)
    files[path.name + sidecar.SUFFIX] = sidecar.describe(data, files, legends)
    for name, text in files.items():
        with replacing(folder / name) as partial:
            partial.write_text(text, encoding="utf-8")
    return [folder / name for name in files]


def _numbered(texts: Sequence[str]) -> list[str]:
    """Other programs want whole numbers. Keep texts that are, and otherwise number them."""
    whole = all(re.fullmatch(r"-?[0-9]{1,9}", text) for text in texts)
    return list(texts) if whole else [str(code) for code in range(len(texts))]


def _with_numeric_labels(graphs: GraphSet) -> tuple[GraphSet, dict[str, Any]]:
    parts = {"vertex": graphs.vertices, "edge": graphs.edges}
    vertices, edges = (
        replace(x, vocabulary=tuple(_numbered(x.vocabulary))) for x in parts.values()
    )
    legends = {
        f"{kind}_labels": dict(zip(_numbered(x.vocabulary), x.vocabulary, strict=True))
        for kind, x in parts.items()
    }
    return replace(graphs, vertices=vertices, edges=edges), legends


def _class_numbers(classes: np.ndarray) -> list[str] | None:
    if any(value is None for value in classes):
        return None
    distinct, codes = np.unique(classes, return_inverse=True)
    numbers = _numbered(distinct.tolist())
    return [numbers[code] for code in codes]


def _gspan_lines(graphs: GraphSet, classes: np.ndarray) -> Iterator[str]:
    labels, edge_labels = graphs.vertices.texts(), graphs.edges.texts()
    ends, numbers = graphs.ends.tolist(), _class_numbers(classes)
    for graph in range(len(graphs)):
        yield f"t # {graph} {numbers[graph]}\n" if numbers else f"t # {graph}\n"
        yield from (f"v {v} {label}\n" for v, label in enumerate(labels[graphs.vertices.of(graph)]))
        edges = zip(ends[graphs.edges.of(graph)], edge_labels[graphs.edges.of(graph)], strict=True)
        yield from (f"e {u} {v} {label}\n" for (u, v), label in edges)


def _tu(graphs: GraphSet, classes: np.ndarray, name: str) -> dict[str, str]:
    ends = graphs.global_ends() + 1
    copies = 1 if graphs.directed else 2
    parts: dict[str, Iterable[Any]] = {
        "A": (
            f"{u}, {v}"
            for u, v in np.hstack([ends, ends[:, ::-1]][:copies]).reshape(-1, 2).tolist()
        ),
        "graph_indicator": (ragged.owners(graphs.vertices.offsets) + 1).tolist(),
        "graph_labels": _class_numbers(classes) or [0] * len(graphs),  # this counts the graphs
    }
    for kind, part, times in (("node", graphs.vertices, 1), ("edge", graphs.edges, copies)):
        parts[f"{kind}_labels"] = [label for label in part.texts() for _ in range(times)]
        if part.attribute_names:
            parts[f"{kind}_attributes"] = (
                ", ".join(map(str, x)) for x in part.attributes.repeat(times, axis=0).tolist()
            )
    return {
        f"{name}_{part}.txt": "".join(f"{line}\n" for line in lines)
        for part, lines in parts.items()
    }


def _graphml(data: Dataset) -> str:
    graphs, add = data.graphs, ElementTree.SubElement
    root = ElementTree.Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    names = {
        "graph": ["class"],
        "node": ["label", *graphs.vertices.attribute_names],
        "edge": ["label", *graphs.edges.attribute_names],
    }
    for tag, listed in names.items():
        for place, name in enumerate(listed):
            kind = {"attr.name": name, "attr.type": "double" if place else "string"}
            add(root, "key", {"id": f"{tag}{place}", "for": tag} | kind)

    def fill(element: ElementTree.Element, values: Sequence[Any]) -> None:
        for place, value in enumerate(values):
            if value is not None and not (place and math.isnan(value)):
                add(element, "data", key=f"{element.tag}{place}").text = str(value)

    def rows(part: Elements, graph: int) -> Iterator[list]:
        described = zip(
            part.texts(part.of(graph)), part.attributes[part.of(graph)].tolist(), strict=True
        )
        return ([label, *values] for label, values in described)

    for number, name in enumerate(data.ids):
        graph = add(
            root, "graph", id=name, edgedefault="directed" if graphs.directed else "undirected"
        )
        fill(graph, [data.classes[number]])
        ids = list(map(str, graphs.ids_of(number)))
        for vertex, values in zip(ids, rows(graphs.vertices, number), strict=True):
            fill(add(graph, "node", id=vertex), values)
        for (u, v), values in zip(
            graphs.ends[graphs.edges.of(number)], rows(graphs.edges, number), strict=True
        ):
            fill(add(graph, "edge", source=ids[u], target=ids[v]), values)
    ElementTree.indent(root)
    text = ElementTree.tostring(root, encoding="unicode")
    if _NOT_XML.search(text):
        raise InputError(
            "An id or label holds a control character, which XML cannot. Use another format."
        )
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'


def _sdf(data: Dataset) -> str:
    if data.graphs.scheme.kind != "atoms":
        raise InputError("Only molecules can be exported as SDF. Use .graphml.")
    from rdkit import Chem, rdBase

    from graphbag.core.molecules import to_molecule

    stream = io.StringIO()
    with rdBase.BlockLogs():
        for graph, name, source, value in zip(
            data.graphs, data.ids, data.sources, data.classes, strict=True
        ):
            if not source or "\n" not in source:
                molecule = to_molecule(graph, source)
                Chem.KekulizeIfPossible(molecule, True)
                source = Chem.MolToMolBlock(molecule, kekulize=False)
            fields = {} if value is None else {"class": value}
            stream.write(
                _one_line(name) + source[source.index("\n") :] + _properties(fields) + "$$$$\n"
            )
    return stream.getvalue()


def _properties(fields: Mapping[str, str]) -> str:
    return "".join(f"> <{name}>\n{_one_line(value)}\n\n" for name, value in fields.items())


def _one_line(text: str) -> str:
    return " ".join(text.split()).replace("$$$$", "$").replace("M END", "M_END")
