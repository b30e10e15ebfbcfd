"""What all bag learners share: scikit-learn's interface, and the checks on their input."""

from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import roc_auc_score
from sklearn.utils.validation import check_is_fitted

from graphbag.analytics.bags.evidence import Part
from graphbag.analytics.parallel import spread
from graphbag.core.bags import NEGATIVE, POSITIVE, BagSet
from graphbag.core.domain import Domain
from graphbag.core.errors import InputError
from graphbag.core.explanation import Explanation, Reason
from graphbag.core.graphs import GraphSet
from graphbag.core.inputs import as_bag_labels, as_bags, as_graphs
from graphbag.core.results import Assessment, Finding, Matches
from graphbag.core.subgraph import Subgraph

FEWEST_BAGS = 3


class BagLearner(ClassifierMixin, BaseEstimator, ABC):
    """A learner scores graphs, and pools the scores of a bag's graphs into a verdict."""

    findings_: list[Finding]
    n_jobs: int | None

    @property
    def subgraphs_(self) -> list[Subgraph]:
        return [finding.subgraph for finding in self.findings_]

    def fit(self, bags: Any, y: Any) -> Self:
        """Learn from bags. `y` is 1 or 0, or `positive`, `unlabeled` or `negative`, for each."""
        bags = as_bags(bags)
        labels = as_bag_labels(y, len(bags))
        positives = int((labels == POSITIVE).sum())
        if positives < FEWEST_BAGS:
            raise InputError(
                f"Learning needs at least {FEWEST_BAGS} positive bags, but there are {positives}. "
                "Check --positive, or label more bags."
            )
        if len(bags) - positives < FEWEST_BAGS:
            raise InputError(
                f"Learning needs at least {FEWEST_BAGS} unlabeled or negative bags to compare "
                "the positives with. Add some."
            )
        bags = bags[:]  # graphs outside every bag are not to be learnt from
        if not len(bags.graphs.vertices):
            raise InputError("Every graph is empty, so there is nothing to learn from.")
        self._fit(bags, labels)
        self.domain_ = Domain.of(bags.graphs)
        self.classes_ = np.array([0, 1])
        return self

    def graph_scores(self, graphs: Any) -> np.ndarray:
        """Score single graphs. Higher is more like those that make a bag positive."""
        chunks = self._admitted(graphs).chunks()
        return np.concatenate(list(spread(self._graph_scores, chunks, self.n_jobs)))

    def assess(self, bags: Any) -> Assessment:
        """Return each bag's score, probability, verdict and witness at once."""
        bags = as_bags(bags)
        return self.pooled(bags, self.graph_scores(bags.graphs))

    def pooled(self, bags: BagSet, graph_scores: np.ndarray) -> Assessment:
        return Assessment(*self._pool(bags, graph_scores[bags.members]), bags.argmax(graph_scores))

    def explain(self, bag: Any, top: int = 10) -> Explanation:
        """Return a bag's witness, and the `top` substructures that move its score most."""
        bags = as_bags([bag])
        graphs = self._admitted(bags[0])
        scores = self._graph_scores(graphs)
        [score], [probability], [positive] = self._pool(bags, scores)
        witness = int(scores.argmax())
        graph = graphs[witness]
        intercept, parts, vertex_scores = self._parts(graph)
        largest = sorted(parts, key=lambda part: -abs(part[1]))[:top]
        reasons = [_reason(graph, *part) for part in sorted(largest, key=lambda part: -part[1])]
        verdict = float(probability), POSITIVE if positive else NEGATIVE, float(score)
        return Explanation(
            *verdict, witness, float(scores[witness]), intercept, reasons, graph, vertex_scores
        )

    def decision_function(self, bags: Any) -> np.ndarray:
        return self.assess(bags).scores

    def predict_proba(self, bags: Any) -> np.ndarray:
        positive = self.assess(bags).probabilities
        return np.column_stack([1 - positive, positive])

    def predict(self, bags: Any) -> np.ndarray:
        return self.assess(bags).positive.astype(np.int64)

    def score(self, bags: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the AUC of positives against the rest. Accuracy would reward finding none."""
        scores = self.decision_function(bags)
        positive = as_bag_labels(y, len(scores)) == POSITIVE
        return float(roc_auc_score(positive, scores, sample_weight=sample_weight))

    def summary(self) -> dict[str, Any]:
        """Return what is worth telling of the fit, as plain values."""
        return {}

    def _admitted(self, graphs: Any) -> GraphSet:
        check_is_fitted(self, "domain_")
        graphs = as_graphs(graphs)
        self.domain_.admit(graphs)
        return graphs

    @abstractmethod
    def locate(self, graphs: GraphSet) -> Matches:
        """Find the subgraphs of `findings_` in graphs."""

    @abstractmethod
    def contributions(self, graphs: GraphSet) -> np.ndarray:
        """Return what each of `findings_` adds to each graph's score."""

    @abstractmethod
    def _parts(self, graph: GraphSet) -> tuple[float, list[Part], np.ndarray]:
        """Split one graph's score: an intercept, substructures, and each vertex's share."""

    @abstractmethod
    def _fit(self, bags: BagSet, labels: np.ndarray) -> None: ...

    @abstractmethod
    def _graph_scores(self, graphs: GraphSet) -> np.ndarray: ...

    @abstractmethod
    def _pool(
        self, bags: BagSet, member_scores: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return each bag's score, its probability, and whether it is called positive."""


def _reason(
    graph: GraphSet, subgraph: Subgraph, contribution: float, vertices: list[int], copies: int
) -> Reason:
    smarts = subgraph.to_smarts() if graph.scheme.kind == "atoms" else None
    return Reason(subgraph, contribution, graph.ids_of(0, vertices), copies, smarts)
