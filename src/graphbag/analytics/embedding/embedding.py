"""PrototypeEmbedding: a graph as its edit distances to some chosen graphs.

Fischer, Riesen and Bunke, "An Experimental Study of Graph Classification Using Prototype
Selection".
"""

from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.decomposition import KernelPCA
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from graphbag.analytics.distance.costs import as_costs
from graphbag.analytics.distance.edit_distance import affordable_graphs, edit_distances
from graphbag.analytics.embedding.selectors import select
from graphbag.analytics.expansions import KernelExpansion
from graphbag.core.codec import storable
from graphbag.core.domain import Domain
from graphbag.core.errors import InputError, require_count
from graphbag.core.graphs import GraphSet
from graphbag.core.inputs import as_graphs

SAMPLE = 1_000  # graphs among which prototypes are chosen, and on which kernel PCA is fitted
SELECTION_WORK = 5e7  # cells of assignment problems: about a second
CANDIDATES_EACH = 5  # for each prototype, whatever the work


@storable("prototype embedding")
class PrototypeEmbedding(TransformerMixin, BaseEstimator):
    """`selector` is spanning, k-centers, targetsphere, centers, border or random.

    `classwise` shares the prototypes out among the classes `y`. `n_components` adds RBF kernel PCA,
    whose `gamma` is in units of one over the mean squared distance between embedded graphs.
    `costs` and `distance` are the `costs` and `method` of `edit_distances`. In a large set the
    candidates are a random sample, so the full distance matrix is never needed.
    """

    def __init__(
        self,
        n_prototypes: int = 50,
        selector: str = "spanning",
        classwise: bool = False,
        n_components: int | None = None,
        gamma: float = 1.0,
        costs: Any = None,
        distance: str = "refined",
        random_state: Any = 0,
        n_jobs: int | None = 1,
    ) -> None:
        self.n_prototypes = n_prototypes
        self.selector = selector
        self.classwise = classwise
        self.n_components = n_components
        self.gamma = gamma
        self.costs = costs
        self.distance = distance
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, graphs: Any, y: Any = None) -> Self:
        graphs = as_graphs(graphs)
        rng = check_random_state(self.random_state)
        require_count("n_prototypes", self.n_prototypes)
        if not len(graphs):
            raise InputError("There are no graphs to choose prototypes from.")
        if self.classwise and np.shape(y) != (len(graphs),):
            raise InputError("Class-wise selection needs a class for each graph.")
        groups = np.zeros(len(graphs), int)
        if self.classwise:
            groups = np.unique(y, return_inverse=True)[1]
        self.costs_ = as_costs(self.costs, graphs)
        sample = stratified_sample(groups, self._sample_size(graphs), rng)

        def distances_among(some: np.ndarray) -> np.ndarray:
            return self._compared(graphs[sample[some]], None)

        chosen = select(distances_among, groups[sample], self.n_prototypes, self.selector, rng)
        self.prototype_indices_ = sample[chosen]
        self.prototypes_ = anonymous(graphs[self.prototype_indices_])
        self.domain_ = Domain.of(graphs)
        self.projection_ = None
        if self.n_components is not None:
            require_count("n_components", self.n_components)
            self.projection_ = kernel_pca(
                self.distances(graphs[sample]), self.n_components, self.gamma
            )
        return self

    def distances(self, graphs: Any) -> np.ndarray:
        """Return the distance from each graph to each prototype."""
        check_is_fitted(self, "prototypes_")
        graphs = as_graphs(graphs)
        self.domain_.admit(graphs)
        return np.vstack([self._compared(chunk, self.prototypes_) for chunk in graphs.chunks()])

    def transform(self, graphs: Any) -> np.ndarray:
        return self.project(self.distances(graphs))

    def project(self, distances: np.ndarray) -> np.ndarray:
        return self.projection_(distances) if self.projection_ else distances

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        stem, count = "prototype", len(self.prototypes_)
        if self.projection_:
            stem, count = "component", self.projection_.weights.shape[1]
        return np.array([f"{stem}{number}" for number in range(count)], dtype=object)

    def _sample_size(self, graphs: GraphSet) -> int:
        size = SAMPLE
        if self.selector != "random" and self.n_components is None:
            affordable = affordable_graphs(graphs, SELECTION_WORK)
            size = min(SAMPLE, max(affordable, CANDIDATES_EACH * self.n_prototypes))
        return max(size, 2 * self.n_prototypes)

    def _compared(self, graphs: GraphSet, others: GraphSet | None) -> np.ndarray:
        return edit_distances(graphs, others, self.costs_, self.distance, self.n_jobs)


def anonymous(graphs: GraphSet) -> GraphSet:
    """Drop the vertex ids, which a model has no use for."""
    return replace(graphs, vertex_ids=np.arange(len(graphs.vertices)), id_names=())


def stratified_sample(groups: np.ndarray, size: int, rng: np.random.RandomState) -> np.ndarray:
    """Return about `size` positions in rising order, with some of every group; or all."""
    share = size / len(groups)
    members = (rng.permutation(np.flatnonzero(groups == group)) for group in np.unique(groups))
    return np.sort(np.concatenate([x[: max(3, round(share * len(x)))] for x in members]))


def kernel_pca(points: np.ndarray, components: int, gamma: float) -> KernelExpansion:
    gamma = gamma / (2 * float(points.var(axis=0).sum()) or 1.0)
    fitted = KernelPCA(
        min(components, len(points)), kernel="rbf", gamma=gamma, eigen_solver="dense"
    ).fit(points)
    scales = np.where(fitted.eigenvalues_ > 1e-9, fitted.eigenvalues_, np.inf) ** -0.5
    # The eigenvectors sum to zero, so centring the kernel only shifts the result.
    uncentred = KernelExpansion(points, fitted.eigenvectors_ * scales, gamma)
    return replace(uncentred, intercept=-uncentred(points).mean(axis=0))
