"""PrototypeClassifier: the classes of whole graphs."""

from dataclasses import asdict
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from graphbag.analytics.distance.costs import EditCosts
from graphbag.analytics.distance.prepared import obstacle
from graphbag.analytics.embedding.comparison import Comparison
from graphbag.analytics.embedding.cost_search import chosen_costs
from graphbag.analytics.embedding.heads import Embedded
from graphbag.analytics.embedding.study import (
    KERNEL_METHODS,
    PAPER_METHODS,
    SUBTREE_METHODS,
    Choice,
    Study,
)
from graphbag.core import progress
from graphbag.core.codec import storable
from graphbag.core.domain import Domain
from graphbag.core.errors import InputError, require_choice
from graphbag.core.graphs import GraphSet
from graphbag.core.inputs import as_graphs

METHODS = ("default", *KERNEL_METHODS, "subtree-linear", *PAPER_METHODS)
GRAPHS_AT_ONCE = 4_000


@storable("prototype classifier")
class PrototypeClassifier(ClassifierMixin, BaseEstimator):
    """Classify graphs. Every setting is chosen by validation; so is the `method`, by default.

    `costs` and `distance` are the `costs` and `method` of `edit_distances`. `refit` trains the
    chosen model on the validation graphs too. After `fit`, `method_`, `settings_`, `costs_` and
    `validation_accuracy_` say what was chosen.
    """

    def __init__(
        self,
        method: str = "default",
        costs: Any = None,
        distance: str = "refined",
        refit: bool = True,
        random_state: Any = 0,
        n_jobs: int | None = 1,
    ) -> None:
        self.method = method
        self.costs = costs
        self.distance = distance
        self.refit = refit
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, graphs: Any, y: Any, validation: Any = None) -> Self:
        """`validation` marks the graphs to choose settings on; without it, folds are used."""
        return self.fit_from(self.study(graphs, y, validation))

    def study(self, graphs: Any, y: Any, validation: Any = None) -> "Groundwork":
        """Do the work that all methods with these costs can share."""
        require_choice("--method", self.method, METHODS)
        graphs = as_graphs(graphs)
        classes, codes, validation = _checked(len(graphs), y, validation)
        seed = int(check_random_state(self.random_state).randint(2**31))
        by_distance = self.method not in SUBTREE_METHODS and (
            self.method != "default" or _allows_distances(graphs)
        )
        how, costs = (self.distance, seed, self.n_jobs), EditCosts()
        if by_distance:
            with progress.task("Choosing edit costs"):
                costs = chosen_costs(graphs, codes, validation, self.costs, *how)
        study = Study(graphs, codes, validation, costs, *how)
        return Groundwork(study, classes, Domain.of(graphs), by_distance)

    def fit_from(self, groundwork: "Groundwork") -> Self:
        study, self.classes_, self.domain_, by_distance = groundwork
        if self.method == "default":
            choice = _best_of_all(study, by_distance)
        else:
            choice = study.best(self.method)
        [(training, _), *other_folds] = study.splits
        rows = np.arange(len(study.y)) if self.refit or other_folds else training
        self.head_ = choice.fit(rows)
        self.references_ = study.references
        self.costs_ = study.costs
        self.method_ = choice.method
        self.settings_ = choice.settings
        self.validation_accuracy_ = choice.accuracy
        self.reference_indices_ = study.sample
        self.temperature_ = _temperature(choice.scores, study.validation_classes)
        return self

    @property
    def prototype_indices_(self) -> np.ndarray:
        """The positions among the training graphs of the prototypes, if the method has any."""
        if not isinstance(self.head_, Embedded):
            return self.reference_indices_[:0]
        return self.reference_indices_[self.head_.references]

    def summary(self) -> dict[str, Any]:
        report = {"classes": len(self.classes_), "chosen": self.method_, "settings": self.settings_}
        report |= {} if self.method_ in SUBTREE_METHODS else {"costs": asdict(self.costs_)}
        report |= {} if self.method_ == "subtree-linear" else {"learnt_from": len(self.references_)}
        return report | {"validation_accuracy": self.validation_accuracy_}

    def comparison(self, graphs: GraphSet) -> Comparison:
        return Comparison(graphs, self.references_, self.costs_, self.distance, self.n_jobs)

    def decision_function(self, graphs: Any) -> np.ndarray:
        scores = self._scores(graphs)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict_proba(self, graphs: Any) -> np.ndarray:
        return softmax(self._scores(graphs), axis=1)

    def predict(self, graphs: Any) -> np.ndarray:
        best = self._scores(graphs).argmax(axis=1)
        return self.classes_[best]

    def _scores(self, graphs: Any) -> np.ndarray:
        check_is_fitted(self, "head_")
        graphs = as_graphs(graphs)
        blocks = [np.empty((0, len(self.classes_)))]
        self.domain_.admit(graphs)
        with progress.task("Classifying", len(graphs)) as advance:
            for start in range(0, len(graphs), GRAPHS_AT_ONCE):
                some = graphs[start : start + GRAPHS_AT_ONCE]
                blocks.append(self.head_.scores(self.comparison(some), np.arange(len(some))))
                advance(len(some))
        return np.vstack(blocks) / self.temperature_


class Groundwork(NamedTuple):
    study: Study
    classes: np.ndarray
    domain: Domain
    by_distance: bool


def _checked(
    graphs: int, y: Any, validation: Any
) -> tuple[np.ndarray, np.ndarray, np.ndarray | None]:
    if np.shape(y) != (graphs,) or any(value is None or value != value for value in y):
        raise InputError(f"y must hold a class for each of the {graphs} graphs.")
    classes, codes = np.unique(y, return_inverse=True)
    if len(classes) < 2 or len(classes) > graphs / 2:
        raise InputError(
            f"There are {len(classes)} classes among {graphs} graphs. Classifying needs two or "
            "more, with several graphs each. For a measurement, load it with --positive '>=VALUE'."
        )
    if validation is None or not np.any(validation):
        return classes, codes, None
    validation = np.asarray(validation, dtype=bool)
    if validation.shape != (graphs,) or len(np.unique(codes[~validation])) < len(classes):
        raise InputError("Every class must have a graph outside the validation split.")
    return classes, codes, validation


def _allows_distances(graphs: GraphSet) -> bool:
    if reason := obstacle(graphs):
        progress.note(f"{reason} Only subtree features are tried.")
    return not reason


def _best_of_all(study: Study, by_distance: bool) -> Choice:
    """Among many tries, a small lead is luck. So the best kernel machine stands unless another
    method beats it by a standard error."""
    methods = METHODS[1:] if by_distance else SUBTREE_METHODS
    if study.is_tiny:
        methods = tuple(method for method in methods if method in KERNEL_METHODS)
    choices = []
    with progress.task("Trying methods", len(methods)) as advance:
        for method in methods:
            choices.append(study.best(method))
            advance(1)
    favourite = max((x for x in choices if x.method in KERNEL_METHODS), key=study.merit)
    leader = max(choices, key=lambda choice: choice.accuracy)
    error = np.sqrt(favourite.accuracy * (1 - favourite.accuracy) / len(favourite.scores))
    return leader if leader.accuracy > favourite.accuracy + error else favourite


def _temperature(scores: np.ndarray, y: np.ndarray) -> float:
    """Scale scores into probabilities. Smoothed targets keep them short of certainty."""
    targets = (np.eye(scores.shape[1])[y] * len(y) + 1 / scores.shape[1]) / (len(y) + 1)
    best = minimize_scalar(
        lambda x: -(targets * log_softmax(scores / np.exp(x), axis=1)).sum(), bounds=(-8, 12)
    )
    return float(np.exp(best.x))
