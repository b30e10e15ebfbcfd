"""SubgraphVectorizer: graphs to a matrix of the subgraphs that they contain."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from graphbag.analytics.mining.matching import Matcher
from graphbag.analytics.mining.miner import mine
from graphbag.core.domain import Domain
from graphbag.core.errors import InputError
from graphbag.core.inputs import as_graphs


class SubgraphVectorizer(TransformerMixin, BaseEstimator):
    """As `CountVectorizer` is for words: one column for each frequent subgraph.

    `max_features` keeps the most frequent. The entries are 1 and 0, or with `binary=False` the
    number of occurrences.

    >>> import networkx as nx
    >>> graphs = [nx.cycle_graph(3), nx.path_graph(3), nx.path_graph(2)]
    >>> SubgraphVectorizer(min_support=2).fit_transform(graphs).toarray().tolist()
    [[1.0, 1.0], [1.0, 1.0], [1.0, 0.0]]
    """

    def __init__(
        self,
        min_support: int | float = 0.1,
        max_edges: int | None = 8,
        max_features: int | None = 2000,
        binary: bool = True,
        n_jobs: int | None = 1,
    ) -> None:
        self.min_support = min_support
        self.max_edges = max_edges
        self.max_features = max_features
        self.binary = binary
        self.n_jobs = n_jobs

    def fit(self, graphs: Any, y: Any = None) -> Self:
        graphs = as_graphs(graphs)
        found = mine(graphs, self.min_support, self.max_edges, self.n_jobs, top=self.max_features)
        if not len(found):
            raise InputError(
                f"No subgraph reaches the support of {self.min_support}. Lower min_support."
            )
        self.subgraphs_ = list(found)
        self.support_ = found.support
        self.domain_ = Domain.of(graphs)
        return self

    def transform(self, graphs: Any) -> sparse.csr_matrix:
        check_is_fitted(self)
        graphs, matcher = as_graphs(graphs), Matcher(self.subgraphs_)
        self.domain_.admit(graphs)
        matrix = sparse.csr_matrix(
            (matcher.contains if self.binary else matcher.count)(graphs, self.n_jobs), dtype=float
        )
        matrix.sort_indices()
        return matrix

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        check_is_fitted(self)
        return np.array([subgraph.code for subgraph in self.subgraphs_], dtype=object)
