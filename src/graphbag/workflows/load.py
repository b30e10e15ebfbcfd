"""`load`."""

import json
from collections import Counter
from dataclasses import replace as changed
from pathlib import Path
from typing import Any

import numpy as np

from graphbag.core import progress
from graphbag.core.bags import BagSet
from graphbag.core.dataset import Dataset
from graphbag.core.errors import InputError, some
from graphbag.core.inputs import as_bag_labels, as_bags
from graphbag.core.schemes import LabelScheme
from graphbag.queries import catalog, cypher, vertices
from graphbag.queries.datasets import label_counts, write_dataset
from graphbag.workflows.store import Store

VERTEX_BUDGET = 1_000_000  # vertices and edges that a load writes as nodes and relationships
MOST_CLASSES_LISTED = 50


def load(
    store: Store,
    source: Any,
    name: str = "",
    *,
    dry_run: bool = False,
    y: Any = None,
    like: str | None = None,
    replace: bool = False,
    cascade: bool = False,
    expand: bool | None = None,
    **options: Any,
) -> dict[str, Any]:
    """Store a data set: a `Dataset`, a path, or graphs or bags with their labels `y`.

    The options for a path are those of `graphbag.read`. `like` names a stored data set or model
    whose labels these share. `expand` forces or forbids writing `:Vertex` nodes.
    With `format="cypher"` the source is a query. `dry_run` only says what was understood.
    """
    if dry_run:
        return describe(as_dataset(store, source, y, like, options))
    claim = store.claim(name, "Dataset", replace, cascade)
    data = as_dataset(store, source, y, like, options)
    graphs = data.graphs
    size = len(graphs.vertices) + len(graphs.edges)
    if expand is None and size > VERTEX_BUDGET:
        progress.note(
            f"With over {VERTEX_BUDGET:,} vertices and edges, the graphs are stored packed only. "
            "Every command works; `graphbag expand` adds :Vertex nodes for Cypher and Browser."
        )
    with store.drafting(claim, "Dataset") as draft:
        if graphs.scheme.kind == "opaque" and not graphs.scheme.origin:
            graphs = changed(graphs, scheme=LabelScheme("opaque", draft.key))
            data = changed(data, bags=BagSet(graphs, data.bags.offsets, data.bags.members))
        write_dataset(draft, data)
        if expand or (expand is None and size <= VERTEX_BUDGET):
            vertices.expand(store.database, draft.key, graphs, np.arange(len(graphs)))
        report = describe(data)
        # Cypher can filter on plain values; Neo4j cannot hold the maps among the rest.
        plain = {key: value for key, value in report.items() if isinstance(value, int | str)}
        rest = {key: value for key, value in report.items() if key not in plain}
        draft.publish(plain | {"kind": "dataset", "summary": json.dumps(rest)})
    return {"dataset": name} | report


def describe(data: Dataset) -> dict[str, Any]:
    """Return what a load understood."""
    graphs = data.graphs
    classes = Counter(value for value in data.classes if value is not None)
    are_few = len(classes) <= MOST_CLASSES_LISTED
    optional = {
        "classes": dict(sorted(classes.items())) if are_few else len(classes),
        "splits": dict(Counter(value for value in data.bag_splits if value)),
        "vertex_attributes": list(graphs.vertices.attribute_names),
        "edge_attributes": list(graphs.edges.attribute_names),
        "vertex_labels": some(dict.fromkeys(graphs.vertices.texts(slice(10_000))), 6),
        "notes": list(data.notes),
    }
    kind = {"scheme": graphs.scheme.kind, "directed": graphs.directed}
    present = {key: value for key, value in optional.items() if value}
    return {**data.counts(), **label_counts(data.labels), **kind, **present}


def scheme_of(store: Store, name: str) -> LabelScheme:
    if catalog.find(store.database, name).is_dataset:
        return store.stored(name).layout.template.scheme
    return store.model(name).domain_.scheme


def as_dataset(
    store: Store, source: Any, y: Any, like_name: str | None, options: dict[str, Any]
) -> Dataset:
    like = scheme_of(store, like_name) if like_name else None
    if options.get("format") == "cypher":
        from graphbag.loaders.query_rows import read_query_rows

        data = read_query_rows(cypher.graph_rows(store.database, str(source)), like=like, **options)
    elif isinstance(source, str | Path):
        from graphbag.loaders.formats import read

        data = read(source, like=like, **options)
    elif options:
        raise InputError(f"The options {some(options)} are for reading a path.")
    else:
        data = source if isinstance(source, Dataset) else Dataset.of(as_bags(source))
    if not len(data.graphs):
        raise InputError("There are no graphs to load.")
    if like:
        like.require_same(data.graphs.scheme)
        data = changed(data, bags=changed(data.bags, graphs=changed(data.graphs, scheme=like)))
    return data if y is None else changed(data, labels=as_bag_labels(y, len(data.bags)))
