"""What puMGL and the paper's baselines share: m subgraph features, and a function of them."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.svm import SVC
from sklearn.utils import check_random_state

from graphbag.analytics.bags.base import BagLearner
from graphbag.analytics.bags.evidence import Part, bag_supports
from graphbag.analytics.embedding.features import PrototypeFeatures, wants_prototypes
from graphbag.analytics.expansions import KernelExpansion, Sigmoid
from graphbag.analytics.mining.matching import Matcher
from graphbag.analytics.mining.miner import mine
from graphbag.core import ragged
from graphbag.core.bags import POSITIVE, BagSet
from graphbag.core.building import elements
from graphbag.core.errors import InputError, require_count
from graphbag.core.graphs import GraphSet
from graphbag.core.results import Finding, Matches
from graphbag.core.subgraph import Subgraph

# Kernel machines take time quadratic in the number of graphs.
MAX_GRAPHS = 50_000

Learnt = tuple[np.ndarray, Callable[[np.ndarray], np.ndarray], np.ndarray]


class PaperLearner(BagLearner):
    """A bag is positive if any of its graphs is, and is ranked by its mean graph score.

    Graphs with continuous attributes and no labels have no subgraphs worth the name, so their
    features are their likeness to m prototypes; `features` can force or forbid that.
    """

    function_: Callable[[np.ndarray], np.ndarray]
    sigmoid_: Sigmoid

    def __init__(
        self,
        n_features: int = 60,
        min_support: int | float = 0.15,
        max_edges: int | None = 10,
        features: str = "auto",
        random_state: Any = 0,
        n_jobs: int | None = 1,
    ) -> None:
        self.n_features = n_features
        self.min_support = min_support
        self.max_edges = max_edges
        self.features = features
        self.random_state = random_state
        self.n_jobs = n_jobs

    def locate(self, graphs: GraphSet) -> Matches:
        return Matcher(self.subgraphs_).locate(graphs)

    def _fit(self, bags: BagSet, labels: np.ndarray) -> None:
        require_count("n_features", self.n_features)
        if len(bags.graphs) > MAX_GRAPHS:
            raise InputError(
                f"{type(self).__name__} takes quadratic time, so it is limited to {MAX_GRAPHS:,} "
                f"graphs, and there are {len(bags.graphs):,}. Use the default method."
            )
        self.prototypes_, self.findings_ = None, []
        if wants_prototypes(self.features, bags.graphs, only_if_unlabelled=True):
            rng = check_random_state(self.random_state)
            self.prototypes_ = PrototypeFeatures.fit(bags.graphs, self.n_features, rng, self.n_jobs)
        features, self.function_, compared = self._learn(bags, labels)
        scores = bags.mean(self.function_(features))
        self.sigmoid_ = Sigmoid.fit(scores[compared], labels[compared] == POSITIVE)
        self.findings_ = [
            replace(finding, details=bag_supports(holding, labels))
            for finding, holding in zip(self.findings_, bags.holding(features > 0).T, strict=False)
        ]

    @abstractmethod
    def _learn(self, bags: BagSet, labels: np.ndarray) -> Learnt:
        """Return the graphs' features, their scoring function, and the bags that it tells apart."""

    def _choose_features(self, graphs: GraphSet, mined: GraphSet, **goal: Any) -> np.ndarray:
        """Keep the best m subgraphs of `mined`, and return the features of `graphs`."""
        if self.prototypes_:
            return self._features(graphs)
        found = self._mined(mined, goal)
        if mined.scheme.kind in ("words", "image"):  # where a single vertex says the most
            alone = self._mined(_vertices_as_loops(mined), goal)
            found += [(Subgraph(x.vertices[:1], (), x.directed), score) for x, score in alone]
        if not found:
            raise InputError(
                f"No subgraph reaches the minimum support of {self.min_support}. "
                "Lower --min-support, or use the default method."
            )
        best = sorted(found, key=lambda pair: -pair[1])[: self.n_features]
        matcher = Matcher([subgraph for subgraph, _ in best])
        features = matcher.contains(graphs, self.n_jobs).toarray()
        supports = features.sum(axis=0).tolist()
        self.findings_ = [
            Finding(*pair, support) for pair, support in zip(best, supports, strict=True)
        ]
        return features.astype(float)

    def _mined(self, graphs: GraphSet, goal: dict[str, Any]) -> list[tuple[Subgraph, float]]:
        found = mine(
            graphs, self.min_support, self.max_edges, self.n_jobs, top=self.n_features, **goal
        )
        return list(zip(found, found.score.tolist(), strict=True))

    def _features(self, graphs: GraphSet) -> np.ndarray:
        if self.prototypes_:
            return self.prototypes_.similarities(graphs)
        return Matcher(self.subgraphs_).contains(graphs).toarray().astype(float)

    def _graph_scores(self, graphs: GraphSet) -> np.ndarray:
        return self.function_(self._features(graphs))

    def _pool(
        self, bags: BagSet, member_scores: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        scores = np.add.reduceat(member_scores, bags.offsets[:-1]) / bags.sizes
        best = np.maximum.reduceat(member_scores, bags.offsets[:-1])
        return scores, self.sigmoid_(scores), best > 0

    def contributions(self, graphs: GraphSet) -> np.ndarray:
        """Return how far each graph's score would fall without each subgraph."""
        features = self._features(graphs)
        graph, subgraph = features[:, : len(self.findings_)].nonzero()
        without = features[graph]
        without[np.arange(len(graph)), subgraph] = 0
        falls = np.zeros((len(graphs), len(self.findings_)))
        falls[graph, subgraph] = self.function_(features)[graph] - self.function_(without)
        return falls

    def _parts(self, graph: GraphSet) -> tuple[float, list[Part], np.ndarray]:
        [falls] = self.contributions(graph)
        matches = self.locate(graph)
        subgraphs = self.subgraphs_
        parts: list[Part] = [
            (subgraphs[pattern], float(falls[pattern]), matches.vertices_of(match).tolist(), 1)
            for match, pattern in enumerate(matches.patterns)
        ]
        shares = np.zeros(len(graph.vertices))
        for _, fall, vertices, _ in parts:
            shares[vertices] += fall / len(vertices)
        return float(self.function_(0 * self._features(graph))[0]), parts, shares


def _vertices_as_loops(graphs: GraphSet) -> GraphSet:
    """Replace the edges by a self-loop on each vertex, so that the miner finds single vertices."""
    offsets = graphs.vertices.offsets
    positions = (np.arange(offsets[-1]) - offsets[ragged.owners(offsets)]).astype(np.int32)
    loops = elements(graphs.vertices.counts, np.zeros(len(positions)), ("",))
    return replace(graphs, edges=loops, ends=np.column_stack([positions, positions]))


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
