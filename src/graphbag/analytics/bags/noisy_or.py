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

MAX_ITERATIONS = 60
TOLERANCE = 1e-3  # of the squared gradient, relative to the first
_TINY = 1e-12


def bag_logits(bags: BagSet, member_scores: np.ndarray, alpha: float = 1.0) -> np.ndarray:
    """Return logit q of each bag, from a score for each of `bags.members`."""
    rate = np.add.reduceat(np.logaddexp(0, member_scores), bags.offsets[:-1]).T / bags.sizes**alpha
    return (rate + np.log(-np.expm1(-rate - _TINY))).T


class _Point(NamedTuple):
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

    Return θ and b, with a column for each. Conjugate gradients run on θ = Xᵀ·dual, so that every
    vector has one row a graph, and all the columns share each pass over the features.
    """
    shares = (bags.sizes**-alpha)[ragged.owners(bags.offsets)]
    pooling = sparse.csr_array((shares, bags.members, bags.offsets), (len(bags), features.shape[0]))
    spreading, transposed = pooling.T.tocsr(), features.T

    def coefficients(dual: np.ndarray) -> np.ndarray:
        return transposed @ (scale**2 * (dual - dual.mean(axis=0))).astype(np.float32)

    def point(scores: np.ndarray) -> _Point:
        odds = np.exp(np.minimum(scores, 50))
        rate = pooling @ np.log1p(odds) + _TINY
        q = -np.expm1(-rate)
        loss = (weights * ((1 - targets) * rate - targets * np.log(q))).sum(axis=0)
        return _Point(loss, odds / (1 + odds), weights * (1 - targets / q), weights * (1 - q) / q)

    dual, linear = np.zeros((2, features.shape[0], weights.shape[1]))
    intercept = np.full(weights.shape[1], -1.0)
    here, last = point(linear + intercept), None
    for _ in range(MAX_ITERATIONS):
        heed_interruption()
        by_score = (spreading @ here.first) * here.slopes
        gradient = by_score + dual
        image = features @ coefficients(gradient)
        image = image - image.mean(axis=0, dtype=float)
        by_intercept = by_score.sum(axis=0)
        norm = _dot(gradient, image) + by_intercept**2
        if last is None:
            enough = TOLERANCE * norm
            momentum = 0.0
            moves = [dual, linear, intercept]
        elif (norm <= enough).all():
            break
        else:  # Polak and Ribière's rule
            overlap = _dot(last[0], image) + last[1] * by_intercept
            momentum = np.maximum(0, (norm - overlap) / (last[2] + _TINY))
        last = gradient, by_intercept, norm
        moves = [
            momentum * old - new
            for old, new in zip(moves, (gradient, image, by_intercept), strict=True)
        ]
        d_dual, d_linear, d_intercept = moves

        d_rate = pooling @ (here.slopes * (d_linear + d_intercept))
        drift, bend = _dot(dual, d_linear), _dot(d_dual, d_linear)
        step = -(_dot(here.first, d_rate) + drift) / (_dot(here.second, d_rate**2) + bend + _TINY)
        for _ in range(20):
            there = point(linear + intercept + step * (d_linear + d_intercept))
            worse = there.loss + step * drift + step**2 * bend / 2 > here.loss + 1e-6
            if not worse.any():
                break
            step = np.where(worse, step / 2, step)
        dual = dual + step * d_dual
        linear = linear + step * d_linear
        intercept = intercept + step * d_intercept
        here = there
    theta = coefficients(dual)
    return theta, intercept - (features @ theta).mean(axis=0, dtype=float)


def _dot(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->j", first, second)
