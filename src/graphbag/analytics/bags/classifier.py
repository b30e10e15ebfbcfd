"""BagClassifier: the default learner. docs/learning.md gives the method and its reasons."""

from copy import copy
from itertools import combinations
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse
from scipy.special import expit
from sklearn.utils import check_random_state

from graphbag.analytics.bags import evidence
from graphbag.analytics.bags.base import BagLearner
from graphbag.analytics.bags.calibration import best_threshold, calibrate, has_signal
from graphbag.analytics.bags.noisy_or import bag_logits, fit_noisy_or
from graphbag.analytics.embedding.features import PrototypeFeatures, wants_prototypes
from graphbag.analytics.neighbourhoods import Neighbourhoods
from graphbag.analytics.parallel import spread
from graphbag.analytics.subtrees import SubtreeFeatures
from graphbag.core import progress, ragged
from graphbag.core.bags import NEGATIVE, POSITIVE, UNLABELED, BagSet
from graphbag.core.codec import storable
from graphbag.core.errors import require_count
from graphbag.core.graphs import GraphSet
from graphbag.core.results import Assessment, Matches

FOLDS = 6
FIRST_SCALE, SECOND_SCALE = 2.5, 6.0
SIZE_POWER = 1.5  # an unlabeled bag of many graphs is stronger evidence than one of few
PROTOTYPES, PROTOTYPE_WEIGHT = 200, 2.0
PROTOTYPE_CELLS = 20_000_000  # so a large set gets fewer prototypes
MAX_TRAINING_VERTICES = 1_500_000


class Regime(NamedTuple):
    alpha: float
    size_matters: float


# One molecule makes a pool active. A topic or a scene is spread over its whole bag instead, and
# how many texts there are about a thing often says something of it.
BY_STRUCTURE = Regime(alpha=0.6, size_matters=0.1)
BY_LABELS = Regime(alpha=1.0, size_matters=0.8)


@storable("bag classifier")
class BagClassifier(BagLearner):
    """Calibrated probabilities from positive, unlabeled and, if there are any, negative bags.

    `prior` is the share of positives among the training bags, if it is known. `radius` bounds the
    neighbourhoods that serve as features; by default it is 3, or 0 where labels are very varied.
    Graphs with continuous attributes also get their likeness to prototypes as features; `features`
    can force that (`prototypes`) or forbid it (`subgraphs`).

    After `fit`: `signal_` says whether the labels can be told from chance; `prior_` and
    `prior_interval_` (90%) estimate the share of positives, and are None without a signal;
    `oof_scores_` has each training bag's `decision_function` from a model that never saw it;
    `threshold_` is the probability above which a bag is called positive; and `findings_` lists
    the substructures that matter most.
    """

    def __init__(
        self,
        prior: float | None = None,
        radius: int | None = None,
        features: str = "auto",
        random_state: Any = 0,
        n_jobs: int | None = 1,
    ) -> None:
        self.prior = prior
        self.radius = radius
        self.features = features
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _fit(self, bags: BagSet, labels: np.ndarray) -> None:
        if self.radius is not None:
            require_count("radius", self.radius, 0)
        rng = check_random_state(self.random_state)
        sample = _training_sample(bags, labels, rng)
        self.folds_ = _stratified_folds(labels, sample, rng)
        some = bags if sample.all() else bags[sample]
        with progress.task("Training", 4) as advance:
            matrix = self._fit_features(some.graphs, rng)
            advance(1)
            targets = self._soft_labels(
                matrix, some, labels[sample], self.folds_[sample], some is bags
            )
            advance(1)
            used = self.folds_[sample, None] != np.arange(FOLDS)
            weights = _weights(some, labels[sample], used)
            self.fold_coef_, self.fold_intercept_ = fit_noisy_or(
                matrix, some, targets, weights, SECOND_SCALE, self._regime.alpha
            )
            self.coef_ = self.fold_coef_.mean(axis=1)
            self.intercept_ = self.fold_intercept_.mean()
            advance(1)
            self._calibrate(bags, labels, matrix if some is bags else None)
            self.findings_, self.colours_ = evidence.strongest_subgraphs(
                self.features_, some, labels[sample], self.fold_coef_
            )
            advance(1)

    def _fit_features(self, graphs: GraphSet, rng: np.random.RandomState) -> sparse.csr_array:
        self.features_, matrix = SubtreeFeatures.fit(graphs, self.radius)
        self.prototypes_ = None
        if wants_prototypes(self.features, graphs, only_if_unlabelled=False):
            count = min(PROTOTYPES, max(20, PROTOTYPE_CELLS // len(graphs)))
            self.prototypes_ = PrototypeFeatures.fit(graphs, count, rng, self.n_jobs)
        return self._transform(graphs, matrix)

    def _transform(
        self, graphs: GraphSet, subtrees: sparse.csr_array | None = None
    ) -> sparse.csr_array:
        subtrees = self.features_.transform(graphs) if subtrees is None else subtrees
        if self.prototypes_ is None:
            return subtrees
        likeness = sparse.csr_array(
            PROTOTYPE_WEIGHT * self.prototypes_.transform(graphs), dtype=np.float32
        )
        return sparse.hstack([subtrees, likeness], format="csr")

    def _soft_labels(
        self,
        matrix: sparse.csr_array,
        bags: BagSet,
        labels: np.ndarray,
        folds: np.ndarray,
        is_all: bool,
    ) -> np.ndarray:
        """Guess which unlabeled bags are positive: once for each fold, without that fold's labels.

        The guess for a bag in fold j, on behalf of fold k, comes from a model that saw neither.
        """
        positive = labels == POSITIVE
        pairs = np.array(list(combinations(range(FOLDS), 2)))
        held_out = (folds[:, None, None] == pairs).any(axis=2)
        weights, alpha = _weights(bags, labels, ~held_out), self._regime.alpha
        theta, b = fit_noisy_or(matrix, bags, positive[:, None], weights, FIRST_SCALE, alpha)
        logits = bag_logits(bags, (matrix @ theta + b)[bags.members]) * held_out
        scores = logits.sum(axis=1) / (FOLDS - 1)
        self.signal_ = has_signal(scores, bags.sizes, positive)
        rough = calibrate(
            scores, bags.sizes, labels, self.prior if is_all else None, self._regime.size_matters
        )
        guesses = (logits @ (pairs == fold).any(axis=1) for fold in range(FOLDS))
        return np.column_stack(
            [rough.posterior(rough.logits(x, bags.sizes), labels) for x in guesses]
        )

    def _calibrate(self, bags: BagSet, labels: np.ndarray, matrix: sparse.csr_array | None) -> None:
        """Score each bag by the model of its own fold, and learn from that what a score means."""
        by_fold = self._products(bags.graphs) if matrix is None else matrix @ self.fold_coef_
        by_fold = by_fold + self.fold_intercept_
        member_scores = by_fold[bags.members, np.repeat(self.folds_, bags.sizes)]
        raw = bag_logits(bags, member_scores)
        self.calibration_ = calibrate(
            raw, bags.sizes, labels, self.prior, self._regime.size_matters
        )
        logits = self.calibration_.logits(raw, bags.sizes)
        by_chance = np.quantile(logits, 1 - self.calibration_.share)
        self.threshold_ = float(expit(best_threshold(logits) if self.signal_ else by_chance))
        witnesses = bags.members[ragged.argmax_rows(member_scores, bags.offsets)]
        self.oof_ = Assessment(*self._pool(bags, member_scores), witnesses)

    def _products(self, graphs: GraphSet) -> np.ndarray:
        """Multiply features by each fold's coefficients, without ever holding them all."""
        blocks = spread(
            lambda x: self._transform(x) @ self.fold_coef_, graphs.chunks(), self.n_jobs
        )
        return np.vstack(list(blocks))

    @property
    def _regime(self) -> Regime:
        return BY_STRUCTURE if self.features_.radius else BY_LABELS

    @property
    def oof_scores_(self) -> np.ndarray:
        return self.oof_.scores

    @property
    def prior_(self) -> float | None:
        return self.calibration_.share if self.signal_ or self.prior else None

    @property
    def prior_interval_(self) -> tuple[float, float] | None:
        return self.calibration_.share_interval if self.signal_ or self.prior else None

    def without_fold(self, fold: int) -> Self:
        """Return the model that gave the training bags in `folds_ == fold` their scores."""
        model = copy(self)
        model.coef_, model.intercept_ = self.fold_coef_[:, fold], self.fold_intercept_[fold]
        return model

    def summary(self) -> dict[str, Any]:
        if not self.signal_:
            advice = (
                "No signal: the positive bags differ from the rest by no more than chance, "
                "so do not trust the ranking. Label more bags."
            )
            return {"signal": False, "notes": [advice]}
        interval = list(self.calibration_.share_interval)
        return {
            "signal": True,
            "prior": self.prior_,
            "prior_interval": interval,
            "threshold": self.threshold_,
        }

    def locate(self, graphs: GraphSet) -> Matches:
        return Neighbourhoods(self.features_, graphs).locate(self.colours_, self.subgraphs_)

    def contributions(self, graphs: GraphSet) -> np.ndarray:
        return Neighbourhoods(self.features_, graphs).contributions_of(self.colours_, self.coef_)

    def _parts(self, graph: GraphSet) -> tuple[float, list[evidence.Part], np.ndarray]:
        return float(self.intercept_), *evidence.parts_of(self.features_, graph, self.coef_)

    def _graph_scores(self, graphs: GraphSet) -> np.ndarray:
        return self._transform(graphs) @ self.coef_ + np.float64(self.intercept_)

    def _pool(
        self, bags: BagSet, member_scores: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        logits = self.calibration_.logits(bag_logits(bags, member_scores), bags.sizes)
        return logits, expit(logits), expit(logits) > self.threshold_


def _training_sample(bags: BagSet, labels: np.ndarray, rng: np.random.RandomState) -> np.ndarray:
    """Choose the bags to fit on. Past a budget, more unlabeled bags teach next to nothing."""
    vertices = bags.sum(bags.graphs.vertices.counts + 1)
    if len(bags.graphs.vertices) <= MAX_TRAINING_VERTICES:
        return np.ones(len(bags), dtype=bool)
    sample = np.zeros(len(bags), dtype=bool)
    room = MAX_TRAINING_VERTICES
    for kind, share in (
        (labels == POSITIVE, 0.4),
        (labels == NEGATIVE, 0.5),
        (labels == UNLABELED, 1.0),
    ):
        order = rng.permutation(np.flatnonzero(kind))
        taken = order[: max(FOLDS, int(np.searchsorted(np.cumsum(vertices[order]), share * room)))]
        sample[taken], room = True, room - vertices[taken].sum()
    return sample


def _stratified_folds(
    labels: np.ndarray, sample: np.ndarray, rng: np.random.RandomState
) -> np.ndarray:
    order = np.lexsort(
        (rng.permutation(len(labels)), labels == UNLABELED, labels == POSITIVE, sample)
    )
    folds = np.empty(len(labels), np.int8)
    folds[order] = np.arange(len(labels)) % FOLDS
    return folds


def _weights(bags: BagSet, labels: np.ndarray, used: np.ndarray) -> np.ndarray:
    """For each column of `used`: positives weigh 1 each, and the other bags as much in all."""
    positive = (labels == POSITIVE)[:, None]
    known = used * positive
    others = used * ~positive * bags.sizes[:, None] ** SIZE_POWER
    return known + others * known.sum(axis=0) / others.sum(axis=0)
