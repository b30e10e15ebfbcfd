"""What a top-m search maximises: support, or the puScore of Wu et al. with its upper bounds.

The puScore of a pattern with indicator f is fᵀLf, where L = D − M (Definition 5). M is built from
W_ij = exp(−(w_i − w_j)² / 2), a Gaussian kernel of one variable on [0, 1]. A few factors give
W = ΦΦᵀ to rounding error, so nothing here is quadratic in the number of graphs.
"""

from typing import Any, NamedTuple

import numpy as np

from graphbag.analytics.compiled import record, step
from graphbag.core.errors import require_choice

PRUNING = ("none", "theorem", "tight")
NO_PRUNING, THEOREM, TIGHT = range(3)
EVERYTHING, SUPPORT, PU_SCORE = range(3)
ANY, CLOSED, MAXIMAL = range(3)
FACTORS = 8
# A bound and a score that are equal on paper may differ by rounding.
TOLERANCE = 1e-9
EDGE_PENALTY = 4 * TOLERANCE

GOAL = record(
    kind=np.int64,
    pruning=np.int64,
    same=np.float64,  # 1 / |A|, for pairs of one class
    different=np.float64,  # 1 / |B|, for pairs of two
    positive_degree=np.float64,  # the row sum of M, which all positives share
    threshold=np.float64,  # no pattern of less merit is among the top m; threads share it
    min_edges=np.int64,
    shape=np.int64,  # ANY, CLOSED or MAXIMAL
    is_bounded=np.bool_,  # by a number of edges, at which a pattern has no extension
)


class Goal(NamedTuple):
    settings: np.ndarray
    positive: np.ndarray
    factors: np.ndarray  # Φ: a row for each graph, and a last row for any positive
    degrees: np.ndarray  # the row sums of M
    best: np.ndarray  # the m highest merits that this thread has seen, lowest first
    sums: np.ndarray  # room for a sum of rows of Φ

    def for_thread(self) -> "Goal":
        return self._replace(best=self.best.copy(), sums=self.sums.copy())


def support_goal(top: int | None) -> Goal:
    """Look for every frequent pattern, or for the `top` most frequent."""
    settings = np.zeros(1, GOAL)
    settings["kind"] = SUPPORT if top else EVERYTHING
    settings["threshold"] = -np.inf
    best, sums = np.full(top or 1, -np.inf), np.zeros(FACTORS)
    return Goal(settings, np.zeros(0, bool), np.zeros((1, FACTORS)), np.zeros(0), best, sums)


def pu_goal(positive: np.ndarray, weights: np.ndarray, top: int, pruning: str) -> Goal:
    """Look for the `top` highest puScores. Positives weigh 1, whatever `weights` says."""
    require_choice("pruning", pruning, PRUNING)
    factors = _kernel_factors(np.append(np.where(positive, 1.0, weights), 1.0))
    positives = int(positive.sum())
    negatives = int((~positive).sum())
    same = 1 / (positives**2 + negatives**2)
    different = 1 / max(1, 2 * positives * negatives)
    to_positives = factors @ factors[-1] * positives
    to_negatives = factors @ factors[:-1][~positive].sum(axis=0)
    degrees = np.where(
        np.append(positive, True),
        different * to_negatives - same * to_positives,
        different * to_positives - same * to_negatives,
    )
    goal = support_goal(top)
    goal.settings[["kind", "pruning"]] = PU_SCORE, PRUNING.index(pruning)
    goal.settings[["same", "different", "positive_degree"]] = same, different, degrees[-1]
    return goal._replace(positive=np.ascontiguousarray(positive), factors=factors, degrees=degrees)


def _kernel_factors(weights: np.ndarray) -> np.ndarray:
    """Expand exp(ab) about the middle of [0, 1], and keep the leading directions."""
    centred, powers = weights[:, None] - 0.5, np.arange(2 * FACTORS)
    factorials = np.cumprod(np.maximum(powers, 1), dtype=float)
    taylor = np.exp(-(centred**2) / 2) * centred**powers / np.sqrt(factorials)
    _, directions = np.linalg.eigh(taylor.T @ taylor)
    return np.ascontiguousarray(taylor @ directions[:, -FACTORS:])


@step
def _dot(first: np.ndarray, second: np.ndarray) -> float:
    total = 0.0
    for factor in range(FACTORS):
        total += first[factor] * second[factor]
    return total


@step
def score_and_bound(goal: Goal, graphs: np.ndarray) -> tuple[float, float]:
    """Score the pattern that `graphs` contain, and bound the score of any larger pattern."""
    settings = goal.settings[0]
    if settings["kind"] != PU_SCORE:
        return float(len(graphs)), float(len(graphs))
    same, different = settings["same"], settings["different"]
    negatives, a_positive = goal.sums, goal.factors[-1]
    negatives[:] = 0.0
    positives, negative_degrees = 0, 0.0
    for graph in graphs:
        if goal.positive[graph]:
            positives += 1
        else:
            negative_degrees += goal.degrees[graph]
            for factor in range(FACTORS):
                negatives[factor] += goal.factors[graph, factor]
    within = same * (positives * positives + _dot(negatives, negatives))
    across = 2 * different * positives * _dot(a_positive, negatives)
    score = positives * settings["positive_degree"] + negative_degrees + within - across

    if settings["pruning"] == NO_PRUNING:
        return score, np.inf
    if settings["pruning"] == THEOREM:
        # Theorem 1: the sum of the positive entries of L among these graphs.
        bound = within - same * len(graphs)
        for graph in graphs:
            bound += max(0.0, goal.degrees[graph] + same)
        return score, bound
    # The score is convex in the number of positives, so a subset does best with none or all.
    without = 0.0
    with_all = positives * settings["positive_degree"] + same * positives * positives
    for graph in graphs:
        if not goal.positive[graph]:
            gain = goal.degrees[graph] + same * _dot(goal.factors[graph], negatives)
            without += max(0.0, gain)
            loss = 2 * different * positives * _dot(goal.factors[graph], a_positive)
            with_all += max(0.0, gain - loss)
    return score, max(without, with_all)


@step
def merit_of(score: Any, edges: Any) -> Any:
    """What patterns rank by. Ties go to the smaller, so a search can skip what could only tie."""
    return score - EDGE_PENALTY * edges


@step
def offer(goal: Goal, merit: float) -> None:
    """Count a merit among the best m, and raise the threshold (Algorithm 1, lines 8 to 12)."""
    best, settings = goal.best, goal.settings[0]
    if settings["kind"] == EVERYTHING or merit <= best[0]:
        return
    place = 0
    while place + 1 < len(best) and best[place + 1] < merit:
        best[place] = best[place + 1]
        place += 1
    best[place] = merit
    settings["threshold"] = max(settings["threshold"], best[0] - TOLERANCE)
