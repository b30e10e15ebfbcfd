"""Multi-instance logistic regression, fitted for many sets of bag weights at once.

A graph scores f = θ·x + b, and a bag of n graphs is positive with probability
q = 1 − exp(−n^−α · Σ softplus f). With α = 0 that is the noisy-OR; α = 1 takes no notice of size.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from graphbag.analytics.parallel import heed_interruption
from graphbag.core import ragged
from graphbag.core.bags import BagSet

MAX_ITERATIONS, MAX_HALVINGS = 60, 20
TOLERANCE = 1e-3  # of the squared gradient, relative to the first
_TINY = 1e-12


def bag_logits(bags: BagSet, member_scores: np.ndarray, alpha: float = 1.0) -> np.ndarray:
    """Return logit q of each bag, from a score for each of `bags.members`."""
    rate = np.add.reduceat(np.logaddexp(0, member_scores), bags.offsets[:-1]).T / bags.sizes**alpha
    return (rate + np.log(-np.expm1(-rate - _TINY))).T


class _Vector(NamedTuple):
    """A point or a direction, for each column. θ = Xᵀ·dual, so every part has one row a graph."""

    dual: np.ndarray
    scores: np.ndarray  # X·θ
    intercept: np.ndarray

    def plus(self, factor: np.ndarray | float, other: "_Vector") -> "_Vector":
        return _Vector(*(own + factor * its for own, its in zip(self, other, strict=True)))

    def dot(self, other: "_Vector") -> np.ndarray:
        return _dot(self.dual, other.scores) + self.intercept * other.intercept


class _Fit(NamedTuple):
    loss: np.ndarray
    slopes: np.ndarray  # of softplus, at each graph's score
    first: np.ndarray  # the derivative of the loss by each bag's rate
    second: np.ndarray  # and the Fisher information of that rate


def fit_noisy_or(
    features: sparse.csr_array,
    bags: BagSet,
    targets: np.ndarray,
    weights: np.ndarray,
    scale: float,
    alpha: float,
) -> tuple[np.ndarray, np.ndarray]:
    """Minimise weighted log loss plus ½‖θ / scale‖², once for each column of `weights`.

    Return θ and b, with a column for each. The method is Polak and Ribière's conjugate gradients,
    and all the columns share each pass over the features.
    """
    problem = _Problem(features, bags, targets, weights, scale, alpha)
    nothing = np.zeros((features.shape[0], weights.shape[1]))
    point = _Vector(nothing, nothing, np.full(weights.shape[1], -1.0))
    fit = problem.fit_at(point)
    uphill = gradient = problem.gradient(point, fit)
    enough = TOLERANCE * gradient.dot(gradient)
    for _ in range(MAX_ITERATIONS):
        heed_interruption()
        point, fit = problem.descend(point, fit, uphill)
        last, gradient = gradient, problem.gradient(point, fit)
        norm = gradient.dot(gradient)
        if (norm <= enough).all():
            break
        momentum = np.maximum(0, (norm - last.dot(gradient)) / (last.dot(last) + _TINY))
        uphill = gradient.plus(momentum, uphill)
    theta = problem.coefficients(point.dual)
    return theta, point.intercept - (features @ theta).mean(axis=0, dtype=float)


class _Problem:
    def __init__(
        self,
        features: sparse.csr_array,
        bags: BagSet,
        targets: np.ndarray,
        weights: np.ndarray,
        scale: float,
        alpha: float,
    ) -> None:
        shares = (bags.sizes**-alpha)[ragged.owners(bags.offsets)]
        shape = len(bags), features.shape[0]
        self._pooling = sparse.csr_array((shares, bags.members, bags.offsets), shape)
        self._spreading = self._pooling.T.tocsr()
        self._features, self._scale = features, scale
        self._targets, self._weights = targets, weights

    def coefficients(self, dual: np.ndarray) -> np.ndarray:
        return self._features.T @ (self._scale**2 * (dual - dual.mean(axis=0))).astype(np.float32)

    def fit_at(self, point: _Vector) -> _Fit:
        targets, weights = self._targets, self._weights
        odds = np.exp(np.minimum(point.scores + point.intercept, 50))
        rate = self._pooling @ np.log1p(odds) + _TINY
        q = -np.expm1(-rate)
        loss = (weights * ((1 - targets) * rate - targets * np.log(q))).sum(axis=0)
        return _Fit(loss, odds / (1 + odds), weights * (1 - targets / q), weights * (1 - q) / q)

    def gradient(self, point: _Vector, fit: _Fit) -> _Vector:
        by_score = (self._spreading @ fit.first) * fit.slopes
        dual = by_score + point.dual
        scores = self._features @ self.coefficients(dual)
        return _Vector(dual, scores - scores.mean(axis=0, dtype=float), by_score.sum(axis=0))

    def descend(self, point: _Vector, fit: _Fit, uphill: _Vector) -> tuple[_Vector, _Fit]:
        """Take Newton's step along a direction, halved until the loss falls."""
        rates = self._pooling @ (fit.slopes * (uphill.scores + uphill.intercept))
        # Along the direction, the penalty changes by step · drift + step² · bend / 2.
        drift, bend = _dot(point.dual, uphill.scores), _dot(uphill.dual, uphill.scores)
        step = -(_dot(fit.first, rates) + drift) / (_dot(fit.second, rates**2) + bend + _TINY)
        for _ in range(MAX_HALVINGS):
            moved = point.plus(step, uphill)
            there = self.fit_at(moved)
            worse = there.loss + step * drift + step**2 * bend / 2 > fit.loss + 1e-6
            if not worse.any():
                break
            step = np.where(worse, step / 2, step)
        return moved, there


def _dot(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->j", first, second)
