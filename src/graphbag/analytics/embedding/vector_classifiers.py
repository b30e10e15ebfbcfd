"""The paper's seven classifiers of vectors, in a form that is stored without pickling."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from sklearn.cluster import KMeans
from sklearn.covariance import ShrunkCovariance
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from graphbag.analytics.expansions import squared_distances
from graphbag.core.codec import storable
from graphbag.core.errors import StoreError

PROBES = 16


class NormalBayes:
    """A Gaussian for each class. scikit-learn's refuses a class with few or identical members."""

    def __init__(self, shrinkage: float) -> None:
        self.shrinkage = shrinkage

    def fit(self, vectors: np.ndarray, y: np.ndarray) -> Self:
        self.log_priors_ = np.log(np.bincount(y) / len(y))
        floor = self.shrinkage * (vectors.var(axis=0).mean() + 1e-12)
        self.means_ = [vectors[y == c].mean(axis=0) for c in range(y.max() + 1)]
        spreads = (vectors[y == c] - mean for c, mean in enumerate(self.means_))
        covariances = (x.T @ x / len(x) + floor * np.eye(x.shape[1]) for x in spreads)
        self.whiteners_ = [np.linalg.cholesky(np.linalg.inv(x)) for x in covariances]
        return self

    def decision_function(self, vectors: np.ndarray) -> np.ndarray:
        densities = [
            np.log(np.diag(whitener)).sum() - np.square((vectors - mean) @ whitener).sum(axis=1) / 2
            for mean, whitener in zip(self.means_, self.whiteners_, strict=True)
        ]
        return np.column_stack(densities) + self.log_priors_


class RbfNetwork:
    """Gaussian units on k-means centres, and a linear output layer."""

    def __init__(self, units: int, seed: int) -> None:
        self.units, self.seed = units, seed

    def fit(self, vectors: np.ndarray, y: np.ndarray) -> Self:
        clusters = KMeans(
            min(self.units, len(vectors)),
            init="random",
            n_init=1,
            max_iter=5,
            random_state=self.seed,
        )
        self.centres_ = clusters.fit(vectors).cluster_centers_
        self.width_ = vectors.var(axis=0).sum() or 1.0
        self.output_ = RidgeClassifier(alpha=0.01).fit(self._activations(vectors), y)
        return self

    def decision_function(self, vectors: np.ndarray) -> np.ndarray:
        return self.output_.decision_function(self._activations(vectors))

    def _activations(self, vectors: np.ndarray) -> np.ndarray:
        return np.exp(-squared_distances(vectors, self.centres_) / self.width_)


# How each is made from one setting and a seed, and the values of that setting to try.
CLASSIFIERS: dict[str, tuple[Callable[[Any, int], Any], tuple]] = {
    "linear-bayes": (
        lambda x, seed: LinearDiscriminantAnalysis(
            "lsqr", covariance_estimator=ShrunkCovariance(shrinkage=x)
        ),
        (0.001, 0.1),
    ),
    "logistic": (lambda x, seed: LogisticRegression(C=x, max_iter=300), (10, 300)),
    "svm": (lambda x, seed: SVC(C=x, kernel="linear"), (3, 30)),
    "normal-bayes": (lambda x, seed: NormalBayes(x), (0.03, 0.5)),
    "knn": (lambda x, seed: KNeighborsClassifier(x, weights="distance"), (1, 5, 11)),
    "tree": (
        lambda x, seed: DecisionTreeClassifier(
            criterion="entropy", min_samples_leaf=x, random_state=seed
        ),
        (2, 10),
    ),
    "rbf-network": (RbfNetwork, (60, 250)),
}


def class_scores(model: Any, vectors: Any) -> np.ndarray:
    """Return a column for each class, whatever the model's own convention."""
    if not hasattr(model, "decision_function"):
        return np.log(model.predict_proba(vectors) + 1e-3)
    return with_both_columns(model.decision_function(vectors))


def with_both_columns(scores: np.ndarray) -> np.ndarray:
    return scores if scores.ndim == 2 and scores.shape[1] > 1 else scores.reshape(-1, 1) * [-1, 1]


@storable("refitted classifier")
@dataclass(frozen=True, eq=False)
class Refitted:
    """Stored as its training matrix. On loading it is refitted, and must score the same."""

    name: str
    setting: float
    seed: int
    vectors: np.ndarray
    y: np.ndarray
    probe_scores: np.ndarray

    @staticmethod
    def fit(name: str, setting: float, seed: int, vectors: np.ndarray, y: np.ndarray) -> "Refitted":
        model = _fitted(name, setting, seed, vectors, y)
        result = Refitted(name, setting, seed, vectors, y, class_scores(model, _probes(vectors)))
        vars(result)["_model"] = model
        return result

    @cached_property
    def _model(self) -> Any:
        model = _fitted(self.name, self.setting, self.seed, self.vectors, self.y)
        if not np.allclose(
            class_scores(model, _probes(self.vectors)), self.probe_scores, rtol=1e-2, atol=1e-2
        ):
            raise StoreError(
                f"This scikit-learn does not reproduce the stored {self.name} model. "
                "Use the version that trained it, or train it again."
            )
        return model

    def __call__(self, vectors: np.ndarray) -> np.ndarray:
        return class_scores(self._model, vectors)


def _probes(vectors: np.ndarray) -> np.ndarray:
    """Points between training vectors, since any fit of some models agrees on the vectors."""
    some = vectors[:: max(1, len(vectors) // PROBES)]
    return 0.6 * some + 0.4 * some[::-1]


def _fitted(name: str, setting: float, seed: int, vectors: np.ndarray, y: np.ndarray) -> Any:
    model = CLASSIFIERS[name][0](min(setting, len(y)) if name == "knn" else setting, seed)
    with warnings.catch_warnings(action="ignore"):  # a poor setting shows in its validation score
        return model.fit(vectors, y)
