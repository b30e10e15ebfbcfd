"""Fitted decision functions as plain arrays, which can be stored without pickling."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from graphbag.core.codec import storable

BLOCK = 2_000  # rows of a kernel matrix that exist at one time


def squared_distances(rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    lengths, other_lengths = (np.einsum("ij,ij->i", x, x) for x in (rows, others))
    return np.maximum(lengths[:, None] + other_lengths - 2 * rows @ others.T, 0)


@storable("kernel expansion")
@dataclass(frozen=True, eq=False)
class KernelExpansion:
    """f(x) = Σ weights[i] · exp(−gamma · ‖x − centres[i]‖²) + intercept."""

    centres: np.ndarray
    weights: np.ndarray
    gamma: float
    intercept: Any = 0.0  # a number, or one for each column of the weights

    @staticmethod
    def of_svm(svm: Any) -> "KernelExpansion":
        return KernelExpansion(
            svm.support_vectors_, svm.dual_coef_[0], svm.gamma, float(svm.intercept_[0])
        )

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        blocks = [
            np.exp(-self.gamma * squared_distances(rows[i : i + BLOCK], self.centres))
            @ self.weights
            for i in range(0, len(rows), BLOCK)
        ]
        return np.concatenate([self.weights[:0], *blocks]) + self.intercept


@storable("linear function")
@dataclass(frozen=True, eq=False)
class LinearFunction:
    weights: np.ndarray
    intercept: Any

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        return rows @ self.weights + self.intercept


@storable("sigmoid")
@dataclass(frozen=True)
class Sigmoid:
    """Platt's map from a score to a probability."""

    slope: float
    intercept: float

    @staticmethod
    def fit(scores: np.ndarray, positive: np.ndarray) -> "Sigmoid":
        """Fit with balanced classes. The map always rises, so it never reverses a ranking."""
        if (scale := float(scores.std())) < 1e-9:
            return Sigmoid(1.0, -float(scores.mean()))
        model = LogisticRegression(class_weight="balanced")
        model.fit((scores[:, None] - scores.mean()) / scale, positive)
        slope = max(float(model.coef_[0, 0]), 0.01) / scale
        return Sigmoid(slope, float(model.intercept_[0] - slope * scores.mean()))

    def __call__(self, scores: np.ndarray) -> np.ndarray:
        return expit(self.slope * scores + self.intercept)
