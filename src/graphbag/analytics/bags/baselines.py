"""The methods that the puMGL paper compares itself with, on the same features and SVM."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import logit
from sklearn import svm
from sklearn.utils import check_random_state

from graphbag.analytics.bags.noisy_or import bag_logits, fit_noisy_or
from graphbag.analytics.bags.paper import Learnt, PaperLearner, balanced_svm
from graphbag.analytics.expansions import KernelExpansion, LinearFunction
from graphbag.core.bags import NEGATIVE, POSITIVE, BagSet
from graphbag.core.codec import storable
from graphbag.core.errors import InputError

MAX_ROUNDS = 10
SPY_SHARE = 0.15


@storable("pumil")
class PuMIL(PaperLearner):
    """Frequent subgraphs; spies and a noisy-OR logistic regression to find negatives; MI-SVM."""

    def _learn(self, bags: BagSet, labels: np.ndarray) -> Learnt:
        features = self._choose_features(bags.graphs, bags.graphs)
        positive = labels == POSITIVE
        reliable = self._below_the_spies(bags, labels, features)
        negatives = features[bags.graphs_in(reliable)]
        # MI-SVM (Andrews et al.) starts from each positive bag's mean, then takes its best graph.
        chosen = (bags.sum(features) / bags.sizes[:, None])[positive]
        for _ in range(MAX_ROUNDS):
            rows = np.vstack([chosen, negatives])
            function = balanced_svm(rows, np.arange(len(rows)) < len(chosen))
            last = chosen
            chosen = features[bags.argmax(function(features))[positive]]
            if np.array_equal(last, chosen):
                break
        return features, function, positive | reliable

    def _below_the_spies(
        self, bags: BagSet, labels: np.ndarray, features: np.ndarray
    ) -> np.ndarray:
        positive = labels == POSITIVE
        spies = check_random_state(self.random_state).permutation(np.flatnonzero(positive))
        spies = spies[: max(1, round(SPY_SHARE * len(spies)))]
        shown = positive.copy()
        shown[spies] = False
        weights = np.where(shown, 1.0, shown.sum() / (~shown).sum())
        matrix = sparse.csr_array(features, dtype=np.float32)
        theta, b = fit_noisy_or(
            matrix, bags, shown[:, None], weights[:, None], scale=1.0, alpha=0.0
        )
        scores = bag_logits(bags, (features @ theta + b)[bags.members, 0], alpha=0.0)
        bar = max(np.quantile(scores[spies], 0.25), np.sort(scores[~positive])[1])
        return (~positive & (scores <= bar)) | (labels == NEGATIVE)


@storable("pugl")
class PuGL(PaperLearner):
    """Each graph takes its bag's label. Features and reliable negatives are refined in turn."""

    def _learn(self, bags: BagSet, labels: np.ndarray) -> Learnt:
        positive = bags.graphs_in(labels == POSITIVE)
        reliable = ~positive
        known = bags.graphs_in(labels == NEGATIVE) & ~positive
        for _ in range(MAX_ROUNDS):
            used = positive | reliable
            features = self._choose_features(bags.graphs, bags.graphs[used], y=positive[used])
            function = balanced_svm(features[used], positive[used])
            last = reliable
            reliable = known | (reliable & (function(features) < 0))
            if reliable.sum() in (0, last.sum()):
                break
        return features, function, np.ones(len(bags), dtype=bool)


@storable("positive naive bayes")
class PositiveNaiveBayes(PaperLearner):
    """Denis et al.'s naive Bayes on frequent subgraphs. `prior` is the share of positives."""

    def __init__(
        self,
        n_features: int = 60,
        min_support: int | float = 0.15,
        max_edges: int | None = 10,
        prior: float = 0.5,
        features: str = "auto",
        random_state: Any = 0,
        n_jobs: int | None = 1,
    ) -> None:
        super().__init__(n_features, min_support, max_edges, features, random_state, n_jobs)
        self.prior = prior

    def _learn(self, bags: BagSet, labels: np.ndarray) -> Learnt:
        if not 0 < self.prior < 1:
            raise InputError(f"--prior must be a share between 0 and 1, not {self.prior}.")
        features = self._choose_features(bags.graphs, bags.graphs)
        shown = features[bags.graphs_in(labels == POSITIVE)]
        if_positive = (shown.sum(axis=0) + 1) / (len(shown) + 2)
        if_negative = (features.mean(axis=0) - self.prior * if_positive) / (1 - self.prior)
        if_negative = if_negative.clip(1 / (len(features) + 2), 1 - 1 / (len(features) + 2))
        intercept = logit(self.prior) + np.log((1 - if_positive) / (1 - if_negative)).sum()
        function = LinearFunction(logit(if_positive) - logit(if_negative), float(intercept))
        return features, function, np.ones(len(bags), dtype=bool)


@storable("one-class svm")
class OneClassSVM(PaperLearner):
    """A one-class SVM on the graphs of the positive bags, with their most frequent subgraphs."""

    def _learn(self, bags: BagSet, labels: np.ndarray) -> Learnt:
        positive = bags.graphs_in(labels == POSITIVE)
        features = self._choose_features(bags.graphs, bags.graphs[positive])
        fitted = svm.OneClassSVM(gamma=1 / features.shape[1]).fit(features[positive])
        return features, KernelExpansion.of_svm(fitted), np.ones(len(bags), dtype=bool)
