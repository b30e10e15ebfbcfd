"""A run's results to nodes: subgraphs, iterations, the model, predictions and vectors."""

import json
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from graphbag.core import progress
from graphbag.core.graphs import GraphSet
from graphbag.core.results import Finding, Iteration, Matches
from graphbag.core.subgraph import Subgraph
from graphbag.queries.catalog import Entry
from graphbag.queries.database import Database
from graphbag.queries.datasets import StoredDataset
from graphbag.queries.drafts import Column, Draft, Targets, key_prefix
from graphbag.queries.vertices import stored_ids

SUBGRAPHS_A_BATCH = 500


def write_subgraphs(draft: Draft, findings: Sequence[Finding], are_molecules: bool) -> None:
    if not findings:
        return
    subgraphs = [finding.subgraph for finding in findings]
    properties: dict[str, Column] = {
        "code": [subgraph.code for subgraph in subgraphs],
        "support": [finding.support for finding in findings],
        "score": [finding.score for finding in findings],
        "rank": range(1, len(findings) + 1),
        "edges": [len(subgraph.edges) for subgraph in subgraphs],
        "directed": [subgraph.directed for subgraph in subgraphs],
        "inner": [subgraph.inner for subgraph in subgraphs],
    }
    for name in dict.fromkeys(name for finding in findings for name in finding.details):
        properties[name] = [finding.details.get(name) for finding in findings]
    if are_molecules:
        properties["smarts"] = [subgraph.to_smarts() for subgraph in subgraphs]
    draft.nodes("Subgraph", "FOUND", properties)
    write_shapes(draft, subgraphs)


def write_shapes(draft: Draft, subgraphs: Sequence[Subgraph]) -> None:
    """Give each of the draft's `:Subgraph` nodes its vertices and edges."""
    shapes = [
        {"number": number, "vertices": subgraph.vertices, "edges": subgraph.edges}
        for number, subgraph in enumerate(subgraphs)
    ]
    for start in range(0, len(shapes), SUBGRAPHS_A_BATCH):
        draft.write(
            """UNWIND $shapes AS shape
            MATCH (subgraph:GraphBag {key: $prefix + toString(shape.number)})
            CALL (subgraph, shape) {
                UNWIND range(0, size(shape.vertices) - 1) AS i
                CREATE (subgraph)-[:HAS_VERTEX]->
                       (vertex:GraphBag:PatternVertex {index: i, label: shape.vertices[i]})
                RETURN collect(vertex) AS vertices
            }
            UNWIND range(0, size(shape.edges) - 1) AS i
            WITH i, shape.edges[i] AS edge, vertices
            WITH i, vertices[edge[0]] AS source, vertices[edge[1]] AS target, edge[2] AS label
            CREATE (source)-[:EDGE {index: i, label: label}]->(target)""",
            shapes=shapes[start : start + SUBGRAPHS_A_BATCH],
            prefix=key_prefix(draft.key, "Subgraph"),
        )


def write_occurrences(
    draft: Draft, dataset: str, graphs: GraphSet, numbers: np.ndarray, matches: Matches
) -> None:
    """Link subgraphs to the graphs that they were matched in, whose ordinals are `numbers`."""
    starts = np.repeat(graphs.vertices.offsets[matches.graphs], np.diff(matches.offsets))
    ids = stored_ids(graphs, starts + matches.vertices)
    draft.links(
        "OCCURS_IN",
        draft.own("Subgraph", matches.patterns),
        Targets(dataset, "Graph", numbers[matches.graphs]),
        vertices=[ids[start:end] for start, end in pairwise(matches.offsets.tolist())],
    )


def write_iterations(
    draft: Draft,
    dataset: str,
    iterations: Sequence[Iteration],
    bags: np.ndarray,
    graphs: np.ndarray,
) -> None:
    """`bags` and `graphs` give the data set's ordinals of those that were trained on."""
    with progress.task("Writing weights", len(iterations)) as advance:
        for number, iteration in enumerate(iterations):
            draft.nodes("Iteration", "HAS_ITERATION", {"number": [number + 1]})
            draft.nodes(
                "Weight",
                "ASSIGNED",
                {"value": iteration.weights, "reliable_negative": iteration.reliable_negative},
                draft.own("Iteration", np.full(len(bags), number)),
                OF=Targets(dataset, "Bag", bags),
            )
            pool = graphs[np.unique(iteration.pool)]
            this = draft.own("Iteration", np.full(len(pool), number))
            draft.links("POOLED", this, Targets(dataset, "Graph", pool))
            advance(1)


def write_model(draft: Draft, method: str, encoded: bytes) -> None:
    draft.nodes("Model", "TRAINED", {"method": [method], "bytes": [len(encoded)]})
    draft.blob(encoded, owner="Model")


def labelling_seen(database: Database, run: str) -> str | None:
    found = database.read(
        "MATCH (:GraphBag {key: $run})-[:SAW]->(seen) RETURN seen.key AS key", run=run
    )
    return found[0]["key"] if found else None


def write_reasons(draft: Draft, model_run: str, contributions: np.ndarray, most: int) -> None:
    """Link the first predictions, a row each, to the model's subgraphs that moved them most."""
    largest = np.argsort(-np.abs(contributions), axis=1, kind="stable")[:, :most]
    values = np.take_along_axis(contributions, largest, axis=1)
    sources = draft.own("Prediction", values.nonzero()[0])
    draft.links(
        "BECAUSE",
        sources,
        Targets(model_run, "Subgraph", largest[values != 0]),
        contribution=values[values != 0],
    )


def write_predictions(draft: Draft, columns: Mapping[str, np.ndarray], **links: Targets) -> None:
    with progress.task("Writing predictions"):
        ranked: dict[str, Column] = {**columns, "rank": range(1, len(columns["label"]) + 1)}
        draft.nodes("Prediction", "PREDICTED", ranked, None, **links)


def write_prototypes(draft: Draft, dataset: str, graphs: np.ndarray) -> None:
    ranks = {"rank": range(1, len(graphs) + 1)}
    draft.nodes("Prototype", "SELECTED", ranks, IS=Targets(dataset, "Graph", graphs))


def write_embeddings(
    draft: Draft, dataset: str, vectors: np.ndarray, distances: np.ndarray
) -> None:
    columns = {
        "vector": vectors,
        "nearest": distances.argmin(axis=1) + 1,
        "distance": distances.min(axis=1),
    }
    with progress.task("Writing vectors"):
        draft.nodes(
            "Embedding", "EMBEDDED", columns, OF=Targets(dataset, "Graph", range(len(vectors)))
        )


def publish(
    draft: Draft,
    kind: str,
    on: StoredDataset,
    summary: Mapping[Any, Any],
    *,
    model: Entry | None = None,
    parameters: Mapping[str, Any] | None = None,
    **properties: Any,
) -> None:
    """Publish a run, which either has `parameters` of its own or used the `model` of another."""
    links = {"ON": on.key, "SAW": on.labelling.key}
    if model:
        links["USED"] = key_prefix(model.key, "Model") + "0"
        properties["method"] = model.details["method"]
    else:
        properties["parameters"] = json.dumps(parameters, default=_plain)
    draft.publish(
        {"kind": kind, "summary": json.dumps(summary, default=_plain), **properties}, **links
    )


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else vars(value)
