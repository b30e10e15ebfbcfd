"""GraphML, GML and node-link JSON: formats of one or more graphs with named values."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from graphbag.core.errors import InputError
from graphbag.loaders import limits
from graphbag.loaders.attributed import AttributedGraphs
from graphbag.loaders.files import File
from graphbag.loaders.nested import parse_json, parse_xml, too_deep
from graphbag.loaders.records import Reading, Records
from graphbag.loaders.tables import Table, cell_text


class Document(NamedTuple):
    values: Mapping[str, Any]  # the graph's own, such as its id, class or bag
    directed: bool
    vertices: Iterable[tuple[Any, Mapping[str, Any]]]
    edges: Iterable[tuple[Any, Any, Mapping[str, Any]]]


def read_documents(
    parse: Callable[[File], Iterable[Document]], files: Sequence[File], reading: Reading
) -> Records:
    named = []
    for file in files:
        try:
            documents = list(parse(file))
        except InputError as error:
            cause = str(error).removeprefix(f"{file.name} is ").removeprefix(f"{file.name}, ")
            reading.reject(file.name, cause)
            continue
        for number, document in enumerate(documents, start=1):
            name = cell_text(document.values.get("id")) or cell_text(document.values.get("name"))
            if len(documents) == 1 and (len(files) > 1 or not name):
                name = file.path.stem.strip()
            named.append((name, f"{file.name}, graph {number}", document))
    return collect(named, reading)


def collect(named: Sequence[tuple[str, str, Document]], reading: Reading) -> Records:
    """Make records of documents, each with its id and its place for messages."""
    collected, values = AttributedGraphs(reading), []
    for name, place, document in named:
        try:
            collected.add(name, place, *document[1:])
            values.append(dict(document.values))
        except InputError as error:
            reading.reject(place, error, name)
    graphs, kept = collected.build()
    numbers = (kept + 1).tolist()
    fields = Table.of_mappings("the graphs", [values[graph] for graph in kept], numbers)
    ids = fields.chosen(reading.options.id_column, ()) or [collected.ids[graph] for graph in kept]
    return Records(graphs, numbers, ids, fields=fields)


def parse_graphml(file: File) -> Iterator[Document]:
    root = parse_xml(file)
    graphs, keys = root.findall("graph"), root.findall("key")
    if len(graphs) < len(list(root.iter("graph"))) or root.find("graph/hyperedge") is not None:
        raise InputError("nested graphs and hyperedges are not supported")
    names = {key.get("id"): key.get("attr.name") or key.get("id", "") for key in keys}
    defaults = {
        tag: {
            names[k.get("id")]: k.findtext("default")
            for k in keys
            if k.get("for", "all") in (tag, "all") and k.findtext("default")
        }
        for tag in ("graph", "node", "edge")
    }

    def values(element: Element) -> dict[str, Any]:
        # Data with child elements is an editor's drawing of the node, not a value.
        plain = [data for data in element.findall("data") if not len(data)]
        own = {names.get(x.get("key"), x.get("key", "")): x.text for x in plain}
        return defaults[element.tag] | own

    for graph in graphs:
        directed = graph.get("edgedefault", "undirected").lower() == "directed"
        edges = graph.findall("edge")
        directions = {x.get("directed", str(directed)).lower() in ("true", "1") for x in edges}
        if len(directions) > 1:
            raise InputError("directed and undirected edges are mixed")
        yield Document(
            {"id": graph.get("id")} | values(graph),
            directions.pop() if directions else directed,
            [(node.get("id"), values(node)) for node in graph.findall("node")],
            [(edge.get("source"), edge.get("target"), values(edge)) for edge in edges],
        )


def parse_gml(file: File) -> Iterator[Document]:
    import networkx as nx

    text, depth = file.text(), 0
    for bracket in re.findall(r"[][]", re.sub(r'"[^"]*"', "", text)):
        depth += 1 if bracket == "[" else -1
        if depth > limits.NESTING:
            raise too_deep(file.name)
    try:
        graph = nx.parse_gml(text, label=None)
    except Exception as error:  # on malformed input networkx lets out many kinds
        raise InputError(f"not readable GML ({error})") from None
    vertices = [(vertex, _simple(data)) for vertex, data in graph.nodes(data=True)]
    edges = [(u, v, _simple(data)) for u, v, data in graph.edges(data=True)]
    yield Document(graph.graph, graph.is_directed(), vertices, edges)


def _simple(data: Mapping[str, Any], *without: str) -> dict[str, Any]:
    """Leave out blocks such as `graphics`, which describe a drawing."""
    return {name: x for name, x in data.items() if name not in without and not isinstance(x, dict)}


def parse_node_link(file: File) -> Iterator[Document]:
    for line, record in zip(*parse_json(file), strict=True):
        try:
            yield _node_link(record)
        except (KeyError, TypeError, AttributeError, ValueError):
            raise InputError(
                f"line {line}: expected `nodes`, and `edges` with a `source` and `target`"
            ) from None


def _node_link(record: dict[str, Any]) -> Document:
    nodes, links = record["nodes"], record.get("edges", record.get("links", []))
    vertices = [(node.get("id", place), _simple(node, "id")) for place, node in enumerate(nodes)]
    edges = [(x["source"], x["target"], _simple(x, "source", "target", "key", "id")) for x in links]
    values = {name: x for name, x in record.items() if not isinstance(x, list | dict)}
    values |= dict(record.get("graph") or {})
    return Document(values, record.get("directed") in (True, "true"), vertices, edges)


PARSERS = {"graphml": parse_graphml, "gml": parse_gml, "json": parse_node_link}
