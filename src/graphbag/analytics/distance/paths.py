"""The operations that turn one graph into another."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from graphbag.analytics.compiled import routine
from graphbag.analytics.distance.costs import as_costs
from graphbag.analytics.distance.edit_distance import Comparer
from graphbag.analytics.distance.pair import substitution
from graphbag.analytics.distance.prepared import Priced, priced
from graphbag.core.errors import InputError
from graphbag.core.inputs import as_graphs


class Operation(NamedTuple):
    """`source` and `target` are the user's ids of a vertex, or pairs of them for an edge."""

    operation: str  # keep, substitute, delete or insert
    element: str  # vertex or edge
    source: Any
    target: Any
    source_label: str | None
    target_label: str | None
    cost: float


class EditPath(NamedTuple):
    distance: float
    operations: list[Operation]  # one for every vertex and edge of either graph


def edit_path(first: Any, second: Any, costs: Any = None, method: str = "refined") -> EditPath:
    """Return an edit path between two graphs, whose costs add up to their `edit_distances`."""
    both = as_graphs([first, second])
    if len(both) != 2:
        raise InputError("An edit path joins two single graphs.")
    costs = as_costs(costs, both)
    distance, mapped = Comparer(both, costs, method).mapping(0, 1)
    image, ids = dict(mapped), [both.ids_of(0), both.ids_of(1)]
    ends = [[tuple(pair) for pair in both.ends[both.edges.of(g)].tolist()] for g in (0, 1)]
    edge_at = {pair: edge for edge, pair in enumerate(ends[1])}
    if not both.directed:
        edge_at |= {pair[::-1]: edge for pair, edge in edge_at.items()}
    images = ((edge, (image.get(u), image.get(v))) for edge, (u, v) in enumerate(ends[0]))
    edges = priced("edge", both.edges, costs)
    kept = {edge: edge_at[pair] for edge, pair in images if pair in edge_at}
    kept = {a: b for a, b in kept.items() if _cost(edges, a, len(ends[0]) + b) <= 2 * edges.remove}
    edge_names = [[(ids[g][u], ids[g][v]) for u, v in ends[g]] for g in (0, 1)]
    vertices = priced("vertex", both.vertices, costs)
    return EditPath(
        distance,
        [
            *_operations("vertex", vertices, both.vertices.texts(), ids, image),
            *_operations("edge", edges, both.edges.texts(), edge_names, kept),
        ],
    )


def _operations(
    element: str, part: Priced, labels: list[str], names: list[list], kept: dict[int, int]
) -> Iterator[Operation]:
    offset = len(names[0])
    for a, name in enumerate(names[0]):
        if (b := kept.get(a)) is None:
            yield Operation("delete", element, name, None, labels[a], None, part.remove)
        else:
            cost = _cost(part, a, offset + b)
            verb = "substitute" if cost or labels[a] != labels[offset + b] else "keep"
            yield Operation(verb, element, name, names[1][b], labels[a], labels[offset + b], cost)
    for b in sorted(set(range(len(names[1]))) - set(kept.values())):
        yield Operation("insert", element, None, names[1][b], None, labels[offset + b], part.remove)


@routine
def _cost(part: Priced, first: int, second: int) -> float:
    return substitution(part, first, second)
