"""Fitted classifiers of graphs. Each turns a `Comparison` into a score for every class.

`references` are positions among the reference graphs, and `y` counts classes from 0.
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy import linalg
from sklearn.linear_model import RidgeClassifier
from sklearn.svm import SVC

from graphbag.analytics.embedding.comparison import Comparison
from graphbag.analytics.embedding.vector_classifiers import Refitted, with_both_columns
from graphbag.analytics.expansions import KernelExpansion, LinearFunction
from graphbag.analytics.subtrees import SubtreeFeatures
from graphbag.core.codec import storable


class Head(Protocol):
    def scores(self, comparison: Comparison, rows: np.ndarray) -> np.ndarray: ...


@storable("nearest graphs")
@dataclass(frozen=True, eq=False)
class NearestGraphs:
    """The paper's first reference system: k nearest neighbours by edit distance."""

    references: np.ndarray
    y: np.ndarray
    k: int

    def scores(self, comparison: Comparison, rows: np.ndarray) -> np.ndarray:
        distances = comparison.distances(rows, self.references)
        nearest = np.argsort(distances, axis=1, kind="stable")[:, : self.k]
        votes = 1 + 0.5 ** np.arange(2, nearest.shape[1] + 2)  # a tie goes to the nearer
        return votes @ np.eye(self.y.max() + 1)[self.y[nearest]]


@storable("kernel")
@dataclass(frozen=True)
class Kernel:
    """edit · exp(−relative d / scale) + subtree · min-max similarity − squared · (d / scale)²."""

    scale: float = 1.0
    edit: float = 0.0
    subtree: float = 0.0
    squared: float = 0.0

    def __call__(self, comparison: Comparison, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        values = np.zeros((len(rows), len(columns)))
        if self.edit:
            values += self.edit * np.exp(comparison.relative_distances(rows, columns) / -self.scale)
        if self.subtree:
            values += self.subtree * comparison.similarities(rows, columns)
        if self.squared:
            values -= self.squared * np.square(comparison.distances(rows, columns) / self.scale)
        return values


@storable("kernel machine")
@dataclass(frozen=True, eq=False)
class KernelMachine:
    """A kernel expansion. With `votes`, its columns are pairs of classes, and each casts one."""

    kernel: Kernel
    references: np.ndarray
    function: LinearFunction
    votes: np.ndarray | None = None

    @staticmethod
    def least_squares(
        kernel: Kernel, comparison: Comparison, rows: np.ndarray, y: np.ndarray, ridge: float
    ) -> "KernelMachine":
        targets = np.eye(y.max() + 1)[y]
        # Kernels from edit distances are not positive definite, so their rows serve as features.
        gram = kernel(comparison, rows, rows)
        normal = linalg.cho_factor(gram.T @ gram + ridge**2 * np.eye(len(rows)))
        weights = linalg.cho_solve(normal, gram.T @ (targets - targets.mean(axis=0)))
        return KernelMachine(kernel, rows, LinearFunction(weights, targets.mean(axis=0)))

    @staticmethod
    def svm(
        kernel: Kernel, comparison: Comparison, rows: np.ndarray, y: np.ndarray, c: float
    ) -> "KernelMachine":
        """Fit one SVM for each pair of classes, as LibSVM does."""
        gram = kernel(comparison, rows, rows)
        pairs = np.column_stack(np.triu_indices(y.max() + 1, 1))
        weights = np.zeros((len(rows), len(pairs)))
        intercepts = np.zeros(len(pairs))
        for number, (first, second) in enumerate(pairs):
            some = np.flatnonzero((y == first) | (y == second))
            fitted = SVC(C=c, kernel="precomputed").fit(gram[np.ix_(some, some)], y[some])
            weights[some[fitted.support_], number] = fitted.dual_coef_[0]
            intercepts[number] = fitted.intercept_[0]
        used = weights.any(axis=1)
        votes = np.diff(np.eye(y.max() + 1)[pairs], axis=1)[:, 0]
        return KernelMachine(kernel, rows[used], LinearFunction(weights[used], intercepts), votes)

    def scores(self, comparison: Comparison, rows: np.ndarray) -> np.ndarray:
        values = self.function(self.kernel(comparison, rows, self.references))
        if self.votes is None:
            return values
        return (np.sign(values) + np.tanh(values) / len(self.votes)) @ self.votes


@storable("embedded classifier")
@dataclass(frozen=True, eq=False)
class Embedded:
    """The paper's pipeline: distances to prototypes, kernel PCA, and a classifier of vectors."""

    references: np.ndarray
    projection: KernelExpansion
    classifier: Refitted

    def scores(self, comparison: Comparison, rows: np.ndarray) -> np.ndarray:
        return self.classifier(self.projection(comparison.distances(rows, self.references)))


@storable("linear subtrees")
@dataclass(frozen=True, eq=False)
class LinearSubtrees:
    """Ridge regression on subtree features, which alone among these takes linear time."""

    features: SubtreeFeatures
    function: LinearFunction

    @staticmethod
    def fit(
        features: SubtreeFeatures, matrix: np.ndarray, y: np.ndarray, ridge: float
    ) -> "LinearSubtrees":
        fitted = RidgeClassifier(ridge, tol=1e-3).fit(matrix, y)
        return LinearSubtrees(features, LinearFunction(fitted.coef_.T, fitted.intercept_))

    def scores(self, comparison: Comparison, rows: np.ndarray) -> np.ndarray:
        return with_both_columns(self.function(self.features.transform(comparison.graphs[rows])))
