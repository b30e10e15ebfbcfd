"""`mine`: the frequent subgraphs of a set of graphs, or the best m of them."""

import math
from fractions import Fraction
from numbers import Integral, Real
from typing import Any

import numpy as np

from graphbag.analytics.mining.arcs import build_index
from graphbag.analytics.mining.patterns import Patterns, SearchTree
from graphbag.analytics.mining.results import Limits
from graphbag.analytics.mining.scoring import ANY, CLOSED, MAXIMAL, Goal, pu_goal, support_goal
from graphbag.analytics.mining.search import search
from graphbag.core.bags import POSITIVE
from graphbag.core.errors import InputError, require_count
from graphbag.core.inputs import as_bag_labels, as_graphs

MAX_PATTERNS = 20_000_000
MAX_MEMORY = 4.0


def mine(
    graphs: Any,
    min_support: int | float,
    max_edges: int | None = None,
    n_jobs: int | None = 1,
    *,
    min_edges: int = 1,
    closed: bool = False,
    maximal: bool = False,
    top: int | None = None,
    y: Any = None,
    weights: Any = None,
    pruning: str = "tight",
    max_patterns: int = MAX_PATTERNS,
    max_memory: float = MAX_MEMORY,
) -> Patterns:
    """Find the connected subgraphs, of one edge or more, that enough of the graphs contain.

    `min_support` is a number of graphs if it is an int, and a share of them if it is a float.
    `closed` keeps the patterns that no larger one matches in support, and `maximal` those that no
    larger one is frequent beside; both look no further than `max_edges`.

    `top` keeps that many, best first: by puScore if `y` marks the positive graphs, and otherwise
    by support. `weights` gives the confidence, from 0 to 1, that each other graph is negative.
    `pruning` bounds the puScore: `tight`, `theorem` (the paper's Theorem 1) or `none`.

    Past `max_patterns`, or `max_memory` gigabytes, it raises `BudgetError`; it never truncates.

    >>> import networkx as nx
    >>> found = mine([nx.cycle_graph(3), nx.path_graph(3)], min_support=2)
    >>> found.edge_counts.tolist(), found.support.tolist()
    ([1, 2], [2, 2])
    """
    graphs = as_graphs(graphs)
    counts = {"max_edges": max_edges, "min_edges": min_edges, "max_patterns": max_patterns}
    for name, value in (counts | {"top": top}).items():
        if value is not None:
            require_count(name, value)
    min_count = support_count(min_support, len(graphs))
    largest = int(graphs.edges.counts.max(initial=1))
    most_edges = min(int(max_edges or largest), largest)
    limits = Limits(min_count, most_edges, max_patterns, int(max_memory * 1e9))
    goal = support_goal(top) if y is None else _goal(len(graphs), y, weights, top, pruning)
    shape = MAXIMAL if maximal else CLOSED if closed else ANY
    goal.settings[["min_edges", "shape", "is_bounded"]] = min_edges, shape, most_edges < largest
    index = build_index(graphs, min_count, with_bridges=shape != ANY)
    tree = SearchTree(search(index, goal, limits, n_jobs), index.types, graphs)
    found = Patterns(tree, np.flatnonzero(tree.rows["listed"]))
    return found.best(top) if top else found


def support_count(min_support: object, graphs: int) -> int:
    """Return the least number of graphs that reaches the support. A share is rounded up."""
    if isinstance(min_support, Integral):
        require_count("min_support", min_support)
        return int(min_support)
    if not isinstance(min_support, Real) or not 0 < float(min_support) <= 1:
        raise InputError(
            f"min_support must be a number of graphs, or a share up to 1.0; not {min_support!r}."
        )
    return max(1, math.ceil(Fraction(str(min_support)) * graphs))  # 0.07 * 100 is above 7


def _goal(graphs: int, y: Any, weights: Any, top: int | None, pruning: str) -> Goal:
    positive = as_bag_labels(y, graphs) == POSITIVE
    weights = np.ones(graphs) if weights is None else np.asarray(weights, dtype=float)
    if weights.shape != (graphs,) or not ((weights >= 0) & (weights <= 1)).all():
        raise InputError("weights must hold a number from 0 to 1 for each graph.")
    if positive.all() or not positive.any():
        raise InputError("A puScore needs both positive graphs and others. Check the labels.")
    if top is None:
        raise InputError("A search by puScore needs top, the number of patterns to keep.")
    return pu_goal(positive, weights, top, pruning)
