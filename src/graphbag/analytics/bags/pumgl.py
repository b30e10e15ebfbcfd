"""puMGL, in the reading that docs/method.md gives.

Wu, Pan, Zhu, Zhang and Wu, "Positive and Unlabeled Multi-Graph Learning", IEEE Transactions on
Cybernetics, 2017.
"""

from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from graphbag.analytics.bags.paper import Learnt, PaperLearner, balanced_svm
from graphbag.analytics.expansions import KernelExpansion, Sigmoid
from graphbag.core import progress, ragged
from graphbag.core.bags import NEGATIVE, POSITIVE, UNLABELED, BagSet
from graphbag.core.codec import storable
from graphbag.core.errors import require_count
from graphbag.core.results import Iteration


@storable("pumgl")
class PuMGL(PaperLearner):
    """Learn from positive and unlabeled bags through a margin graph pool.

    `n_features` is the paper's m. `min_support` is a count (int) or a share (float) of the pool.
    After `fit`, `subgraphs_` holds the features, `iterations_` each round's weights and pool, and
    `stopped_` says whether a `repeated pool` or the `iteration limit` ended the loop.
    """

    def __init__(
        self,
        n_features: int = 60,
        min_support: int | float = 0.15,
        max_edges: int | None = 10,
        max_iter: int = 10,
        pruning: str = "tight",
        features: str = "auto",
        random_state: Any = 0,
        n_jobs: int | None = 1,
    ) -> None:
        super().__init__(n_features, min_support, max_edges, features, random_state, n_jobs)
        self.max_iter = max_iter
        self.pruning = pruning

    def summary(self) -> dict[str, Any]:
        return {"iterations": len(self.iterations_), "stopped": self.stopped_}

    def _learn(self, bags: BagSet, labels: np.ndarray) -> Learnt:
        """Algorithm 3. `pooled` are the bags that have a graph in `pool`."""
        require_count("max_iter", self.max_iter)
        rng = check_random_state(self.random_state)
        positive = labels == POSITIVE
        weights = np.where(labels == UNLABELED, 1 - rng.random_sample(len(bags)), 1.0)
        pooled = np.arange(len(bags))
        pool = bags.members[bags.offsets[:-1] + rng.randint(bags.sizes)]

        self.iterations_: list[Iteration] = []
        self.stopped_ = "iteration limit"
        with progress.task("Training puMGL", self.max_iter) as advance:
            for _ in range(self.max_iter):
                goal = {"y": positive[pooled], "weights": weights[pooled], "pruning": self.pruning}
                features = self._choose_features(bags.graphs, bags.graphs[pool], **goal)
                weights = confidence_weights(bags, labels, features, pool, positive[pooled])
                reliable = reliable_negatives(labels, weights)
                pooled = np.flatnonzero(positive | reliable)
                pool = margin_graph_pool(bags, features, weights, pooled, reliable)
                repeated = any(np.array_equal(pool, earlier.pool) for earlier in self.iterations_)
                self.iterations_.append(Iteration(weights, reliable, pool))
                advance(1)
                if repeated:
                    self.stopped_ = "repeated pool"
                    break
        return features, balanced_svm(features[pool], positive[pooled], weights[pooled]), pooled


def confidence_weights(
    bags: BagSet, labels: np.ndarray, features: np.ndarray, pool: np.ndarray, positive: np.ndarray
) -> np.ndarray:
    """Algorithm 2, lines 1 to 9: an unlabeled bag's mean probability of being negative."""
    scores = balanced_svm(features[pool], positive)(features)
    negative = 1 - Sigmoid.fit(scores[pool], positive)(scores)
    return np.where(labels == UNLABELED, bags.mean(negative), 1.0)


def reliable_negatives(labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Algorithm 2, line 10: the known negatives, and the heavier half of the unlabeled bags."""
    unlabeled = np.flatnonzero(labels == UNLABELED)
    reliable = labels == NEGATIVE
    heaviest_first = unlabeled[np.argsort(-weights[unlabeled], kind="stable")]
    reliable[heaviest_first[: (len(unlabeled) + 1) // 2]] = True
    return reliable


def margin_graph_pool(
    bags: BagSet,
    features: np.ndarray,
    weights: np.ndarray,
    pooled: np.ndarray,
    reliable: np.ndarray,
) -> np.ndarray:
    """Equations 10 and 11: each pooled bag's graph of least density among reliable negatives."""
    offsets, places = ragged.take_rows(bags.offsets, pooled)
    if len(places) == len(pooled):
        return bags.members[places]
    owners = pooled[ragged.owners(offsets)]
    points = weights[owners, None] * features[bags.members[places]]
    negatives = points[reliable[owners]]
    # 2h² is the mean squared distance between a point and a negative.
    apart = np.square(points.mean(axis=0) - negatives.mean(axis=0)).sum()
    width = points.var(axis=0).sum() + negatives.var(axis=0).sum() + apart
    density = KernelExpansion(negatives, np.ones(len(negatives)), 1 / (width or 1.0))(points)
    return bags.members[places[ragged.argmax_rows(-density, offsets)]]
