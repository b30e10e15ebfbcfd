"""What puMGL and the paper's baselines share: m subgraph features, and a function of them."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.svm import SVC

from graphbag.analytics.bags.base import BagLearner
from graphbag.analytics.expansions import KernelExpansion, Sigmoid
from graphbag.analytics.mining.matching import Matcher
from graphbag.analytics.mining.miner import mine
from graphbag.core.bags import BagSet
from graphbag.core.errors import InputError, require_count
from graphbag.core.graphs import GraphSet
from graphbag.core.results import Finding, Matches
from graphbag.core.subgraph import Subgraph

# Kernel machines take time quadratic in the number of graphs.
MAX_GRAPHS = 50_000


class PaperLearner(BagLearner):
    """A bag is positive if any of its graphs is, and is ranked by its mean graph score."""

    function_: Callable[[np.ndarray], np.ndarray]
    sigmoid_: Sigmoid

    def __init__(
        self,
        n_features: int = 60,
        min_support: int | float = 0.15,
        max_edges: int | None = 10,
        random_state: Any = 0,
        n_jobs: int | None = 1,
    ) -> None:
        self.n_features = n_features
        self.min_support = min_support
        self.max_edges = max_edges
        self.random_state = random_state
        self.n_jobs = n_jobs

    @property
    def subgraphs_(self) -> list[Subgraph]:
        return [finding.subgraph for finding in self.findings_]

    def locate(self, graphs: GraphSet) -> Matches:
        return Matcher(self.subgraphs_).locate(graphs)

    def _require_tractable(self, bags: BagSet) -> None:
        require_count("n_features", self.n_features)
        if len(bags.graphs) > MAX_GRAPHS:
            raise InputError(
                f"{type(self).__name__} takes time quadratic in the graphs, so it is limited to "
                f"{MAX_GRAPHS:,}, and there are {len(bags.graphs):,}. Use the default method."
            )

    def _choose_features(self, graphs: GraphSet, mined: GraphSet, **goal: Any) -> np.ndarray:
        """Keep the best m subgraphs of `mined`, and return the features of `graphs`."""
        found = mine(
            mined, self.min_support, self.max_edges, self.n_jobs, top=self.n_features, **goal
        )
        if not len(found):
            raise InputError(
                f"No subgraph reaches the minimum support of {self.min_support}. "
                "Lower --min-support, or use the default method."
            )
        subgraphs = list(found)
        features = Matcher(subgraphs).contains(graphs, self.n_jobs).toarray()
        described = zip(subgraphs, found.score.tolist(), features.sum(axis=0).tolist(), strict=True)
        self.findings_ = [Finding(*finding) for finding in described]
        return features.astype(float)

    def _features(self, graphs: GraphSet) -> np.ndarray:
        return Matcher(self.subgraphs_).contains(graphs, self.n_jobs).toarray().astype(float)

    def _graph_scores(self, graphs: GraphSet) -> np.ndarray:
        return self.function_(self._features(graphs))

    def _pool(
        self, bags: BagSet, graph_scores: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        scores = bags.mean(graph_scores)
        return scores, self.sigmoid_(scores), bags.max(graph_scores) > 0


def balanced_svm(
    features: np.ndarray, positive: np.ndarray, weights: np.ndarray | None = None
) -> KernelExpansion:
    """Fit an RBF SVM with LibSVM's defaults, in which both classes weigh the same in all."""
    weights = np.ones(len(positive)) if weights is None else weights
    totals = np.where(positive, weights[positive].sum(), weights[~positive].sum())
    svm = SVC(gamma=1 / features.shape[1])
    return KernelExpansion.of_svm(
        svm.fit(features, positive, weights * weights.sum() / (2 * totals))
    )
