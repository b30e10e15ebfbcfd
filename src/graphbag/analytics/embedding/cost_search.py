"""Scaling derived edit costs by validation."""

from functools import cache
from itertools import product
from typing import Any

import numpy as np

from graphbag.analytics.distance.costs import EditCosts, as_costs
from graphbag.analytics.embedding.study import Study
from graphbag.core.graphs import GraphSet

COST_SEARCH_WORK = 1.5e8  # and in each trial of costs


def chosen_costs(
    graphs: GraphSet,
    y: np.ndarray,
    validation: np.ndarray | None,
    costs: Any,
    distance: str,
    seed: int,
    n_jobs: int | None,
) -> EditCosts:
    """Return the costs that are asked for. Derived ones are scaled, one factor at a time."""
    start = as_costs(costs, graphs)
    if costs not in (None, "auto"):
        return start

    @cache
    def merit(factors: tuple[float, ...]) -> float:
        study = Study(
            graphs, y, validation, start.scaled(*factors), distance, seed, n_jobs, COST_SEARCH_WORK
        )
        return study.merit(study.best("edit-kernel"))

    best = [1.0, 1.0, 1.0]  # edges, vertex attributes, edge attributes
    matters = (len(graphs.edges), start.vertex_attributes, start.edge_attributes)
    for step, place in product((2.5, 1.6), [place for place in (1, 0, 2) if matters[place]]):
        trials = (
            (*best[:place], best[place] * factor, *best[place + 1 :])
            for factor in (1, 1 / step, step)
        )
        best = list(max(trials, key=lambda factors: merit(factors)))
    return start.scaled(*best)
