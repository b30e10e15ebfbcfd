"""Choosing prototypes, from the distances between the candidates.

The *median* has the least sum of distances, the *marginal* the greatest, and the *center* the least
maximum. Each selector returns positions, in order of choice.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from graphbag.core.errors import require_choice

MAX_ROUNDS = 50


def spanning(distances: np.ndarray, count: int) -> list[int]:
    """Start at the median, and add the graph that is farthest from its nearest prototype."""
    chosen = [int(distances.sum(axis=1).argmin())]
    gaps = np.full(len(distances), np.inf)
    while len(chosen) < count:
        gaps = np.minimum(gaps, distances[chosen[-1]])
        gaps[chosen[-1]] = -1
        chosen.append(int(gaps.argmax()))
    return chosen


def k_centers(distances: np.ndarray, count: int) -> list[int]:
    """From a spanning set, move each prototype to the center of its cluster until none moves."""
    chosen = spanning(distances, count)
    for _ in range(MAX_ROUNDS):
        cluster = distances[chosen].argmin(axis=0)
        cluster[chosen] = np.arange(count)  # of two equal prototypes, each keeps itself
        members = [np.flatnonzero(cluster == number) for number in range(count)]
        last = chosen
        chosen = [int(x[distances[np.ix_(x, x)].max(axis=1).argmin()]) for x in members]
        if chosen == last:
            break
    return chosen


def targetsphere(distances: np.ndarray, count: int) -> list[int]:
    """Take the center, the graph farthest from it, and graphs at even steps between them."""
    chosen = [int(distances.max(axis=1).argmin())]
    radii = distances[chosen[0]].copy()
    for target in np.roll(np.linspace(0, radii.max(), count)[1:], 1):
        radii[chosen[-1]] = np.inf
        chosen.append(int(np.abs(radii - target).argmin()))
    return chosen


def _peeled(sign: int, distances: np.ndarray, count: int) -> list[int]:
    """Take the median, or the marginal, of what is left, again and again."""
    sums, chosen = sign * distances.sum(axis=1), []
    for _ in range(count):
        chosen.append(int(sums.argmin()))
        sums -= sign * distances[chosen[-1]]
        sums[chosen[-1]] = np.inf
    return chosen


_BY_DISTANCE: dict[str, Callable[[np.ndarray, int], list[int]]] = {
    "spanning": spanning,
    "k-centers": k_centers,
    "targetsphere": targetsphere,
    "centers": partial(_peeled, 1),
    "border": partial(_peeled, -1),
}
SELECTORS = (*_BY_DISTANCE, "random")


def select(
    distances_among: Callable[[np.ndarray], np.ndarray],
    groups: np.ndarray,
    count: int,
    selector: str,
    rng: np.random.RandomState,
) -> np.ndarray:
    """Choose `count` graphs, shared out among the groups as evenly as their sizes allow."""
    require_choice("--selector", selector, SELECTORS)
    members = [np.flatnonzero(groups == group) for group in np.unique(groups)]
    turns = sorted(
        (turn, group)
        for group, graphs in enumerate(members)
        for turn in range(min(count, len(graphs)))
    )
    quotas = np.bincount([group for _, group in turns[:count]], minlength=len(members))
    chosen = [
        rng.permutation(graphs)[:quota]
        if selector == "random"
        else graphs[_BY_DISTANCE[selector](distances_among(graphs), quota)]
        for graphs, quota in zip(members, quotas.tolist(), strict=True)
        if quota
    ]
    return np.concatenate(chosen)
