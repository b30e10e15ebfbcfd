"""Choosing costs and settings by validation, for any of the methods, on one table of distances."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import product
from typing import Any

import numpy as np

from graphbag.analytics.distance.costs import EditCosts
from graphbag.analytics.distance.edit_distance import affordable_graphs
from graphbag.analytics.embedding import heads
from graphbag.analytics.embedding.comparison import Comparison
from graphbag.analytics.embedding.embedding import anonymous, kernel_pca, stratified_sample
from graphbag.analytics.embedding.selectors import select
from graphbag.analytics.embedding.vector_classifiers import CLASSIFIERS, Refitted
from graphbag.analytics.expansions import KernelExpansion
from graphbag.analytics.subtrees import SubtreeFeatures
from graphbag.core.errors import InputError
from graphbag.core.graphs import GraphSet

REFERENCE_SYSTEMS = ("graph-knn", "kernel-svm")
PAPER_METHODS = (*REFERENCE_SYSTEMS, *CLASSIFIERS)
EDIT_SHARES = {"subtree-kernel": 0.0, "edit-kernel": 1.0, "combined-kernel": 0.5}
KERNEL_METHODS = tuple(EDIT_SHARES)
SUBTREE_METHODS = ("subtree-kernel", "subtree-linear")

MAX_REFERENCES = 3_000
DISTANCE_WORK = 4e9  # cells of assignment problems in the table of distances: about a minute
LINEAR_VERTICES = 1_500_000
FOLDS = 3

Settings = dict[str, Any]
Recipe = tuple[Settings, Callable[[np.ndarray], heads.Head]]  # fitted on some references


@dataclass(frozen=True)
class Choice:
    method: str
    settings: Settings
    fit: Callable[[np.ndarray], heads.Head]
    scores: np.ndarray  # of the validation graphs, in the order of the study's splits
    accuracy: float


class Study:
    """`y` counts classes from 0. Without a `validation` mask, it cross-validates.

    Quadratic methods learn from `references`: all the graphs, or as many as the budgets allow.
    """

    def __init__(
        self,
        graphs: GraphSet,
        y: np.ndarray,
        validation: np.ndarray | None,
        costs: EditCosts,
        distance: str,
        seed: int,
        n_jobs: int | None,
        work: float = DISTANCE_WORK,
    ) -> None:
        self.costs, self._seed, self._everything = costs, seed, (graphs, y)
        rng = np.random.RandomState(seed)
        strata = y if validation is None else 2 * y + validation
        size = min(MAX_REFERENCES, affordable_graphs(graphs, work))
        self.sample = stratified_sample(strata, size, rng)
        self.references = anonymous(graphs[self.sample])
        self.y = y[self.sample]
        self.comparison = Comparison(self.references, self.references, costs, distance, n_jobs)
        folds = (
            _folds(self.y, rng) if validation is None else np.where(validation[self.sample], 0, -1)
        )
        self.splits = [
            (np.flatnonzero(folds != k), np.flatnonzero(folds == k)) for k in range(folds.max() + 1)
        ]
        self.validation_classes = np.concatenate([self.y[held_out] for _, held_out in self.splits])
        self._embeddings: dict[tuple, tuple[np.ndarray, KernelExpansion, np.ndarray]] = {}

    @property
    def is_tiny(self) -> bool:
        """Are there too few graphs a class to fit a classifier of vectors?"""
        return min(len(seen) for seen, _ in self.splits) < 2 * (self.y.max() + 1)

    def best(self, method: str) -> Choice:
        """Return the method's most accurate settings; among equals, the first."""
        return self._best_of(method, self._recipes(method))

    def _best_of(self, method: str, recipes: Iterator[Recipe]) -> Choice:
        choices = []
        for settings, fit in recipes:
            scores = np.vstack(
                [fit(seen).scores(self.comparison, unseen) for seen, unseen in self.splits]
            )
            accuracy = float((scores.argmax(axis=1) == self.validation_classes).mean())
            choices.append(Choice(method, settings, fit, scores, accuracy))
        return max(choices, key=self.merit)

    def merit(self, choice: Choice) -> float:
        """Accuracy; or for least-squares machines the squared error, which is less noisy."""
        if choice.method not in KERNEL_METHODS:
            return choice.accuracy
        targets = np.eye(choice.scores.shape[1])[self.validation_classes]
        return -float(np.square(choice.scores - targets).mean())

    def _recipes(self, method: str) -> Iterator[Recipe]:
        if method == "graph-knn":
            for k in (1, 3, 5, 9):
                yield {"k": k}, partial(self._nearest, k)
        elif method == "kernel-svm":
            kernel = heads.Kernel(self._mean(self.comparison.distances), squared=1)
            for c in (0.1, 1, 10, 100):
                yield {"c": c}, partial(self._machine, heads.KernelMachine.svm, kernel, c)
        elif method == "subtree-linear":
            for ridge in (1.0, 0.2):
                yield {"ridge": ridge}, partial(self._linear, ridge)
        elif method in KERNEL_METHODS:
            yield from self._kernel_recipes(EDIT_SHARES[method])
        elif self.is_tiny:
            raise InputError(f"The method {method} needs more graphs a class. Use the default.")
        else:
            _, values = CLASSIFIERS[method]
            yield from self._embedded_recipes(method, [self._best_embedding], values)

    def _kernel_recipes(self, edit: float) -> Iterator[Recipe]:
        scale = self._mean(self.comparison.relative_distances) if edit else 1.0
        for gamma, ridge in product((1.5, 3, 5) if edit else (None,), (1.0, 0.3, 0.1)):
            kernel = heads.Kernel(scale / (gamma or 1), edit, 1 - edit)
            fit = partial(self._machine, heads.KernelMachine.least_squares, kernel, ridge)
            yield {"gamma": gamma, "ridge": ridge}, fit

    def _nearest(self, k: int, rows: np.ndarray) -> heads.Head:
        return heads.NearestGraphs(rows, self.y[rows], k)

    def _mean(self, distances: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> float:
        everyone = np.arange(len(self.y))
        return float(distances(everyone, everyone).mean()) or 1.0

    def _machine(
        self, fit: Callable, kernel: heads.Kernel, setting: float, rows: np.ndarray
    ) -> heads.Head:
        return fit(kernel, self.comparison, rows, self.y[rows], setting)

    def _linear(self, ridge: float, rows: np.ndarray) -> heads.Head:
        """Learn from the graphs that are no references as well, as far as memory allows."""
        graphs, y = self._everything
        others = np.setdiff1d(np.arange(len(y)), self.sample)
        others = np.random.RandomState(self._seed).permutation(others)
        others = others[np.cumsum(graphs.vertices.counts[others] + 1) < LINEAR_VERTICES]
        used = np.append(self.sample[rows], others)
        return heads.LinearSubtrees.fit(*SubtreeFeatures.fit(graphs[used]), y[used], ridge)

    @cached_property
    def _best_embedding(self) -> Settings:
        """Choose the selector, the number of prototypes and γ in turn, by linear Bayes."""
        count = len(self.splits[0][0])
        best: Settings = {
            "selector": "spanning",
            "classwise": True,
            "n_prototypes": max(2, count // 4),
            "gamma": 1.0,
        }
        stages: list[list[Settings]] = [
            [
                {"selector": s, "classwise": c}
                for s in ("spanning", "k-centers", "targetsphere")
                for c in (True, False)
            ],
            [{"n_prototypes": max(2, count // parts)} for parts in (4, 10, 2)],
            [{"gamma": gamma} for gamma in (1.0, 0.2, 5.0)],
        ]
        for stage in stages:
            recipes = self._embedded_recipes(
                "linear-bayes", [best | change for change in stage], (0.001,)
            )
            settings = self._best_of("linear-bayes", recipes).settings
            best = {name: settings[name] for name in best}
        return best

    def _embedded_recipes(
        self, method: str, embeddings: list[Settings], values: tuple
    ) -> Iterator[Recipe]:
        count = len(self.splits[0][0])
        dimensions = dict.fromkeys(max(2, count // parts) for parts in (40, 12, 4))
        for embedding, dimension, value in product(embeddings, dimensions, values):
            settings = embedding | {"n_components": dimension, "setting": value}
            yield settings, partial(self._embedded, method, embedding, dimension, value)

    def _embedded(
        self, method: str, embedding: Settings, dimension: int, value: float, rows: np.ndarray
    ) -> heads.Head:
        key = (*embedding.values(), rows.tobytes())
        if key not in self._embeddings:
            groups = self.y[rows] * embedding["classwise"]
            chosen = select(
                lambda some: self.comparison.distances(rows[some], rows[some]),
                groups,
                embedding["n_prototypes"],
                embedding["selector"],
                np.random.RandomState(self._seed),
            )
            points = self.comparison.distances(rows, rows[chosen])
            projection = kernel_pca(points, max(2, len(rows) // 4), embedding["gamma"])
            self._embeddings[key] = rows[chosen], projection, projection(points)
        prototypes, projection, vectors = self._embeddings[key]
        leading = replace(
            projection,
            weights=projection.weights[:, :dimension],
            intercept=projection.intercept[:dimension],
        )
        classifier = Refitted.fit(
            method, value, self._seed, vectors[:, :dimension].copy(), self.y[rows]
        )
        return heads.Embedded(prototypes, leading, classifier)


def _folds(y: np.ndarray, rng: np.random.RandomState) -> np.ndarray:
    """Deal each class out among the folds. The only graph of a class is never held out."""
    folds = np.empty(len(y), np.int64)
    folds[np.lexsort((rng.permutation(len(y)), y))] = np.arange(len(y)) % FOLDS
    folds[np.bincount(y)[y] == 1] = -1
    return np.unique(np.append(folds, -1), return_inverse=True)[1][:-1] - 1
