"""The prototype embedding as features for bag learners, where attributes are continuous."""

from dataclasses import dataclass

import numpy as np

from graphbag.analytics.distance.prepared import obstacle
from graphbag.analytics.embedding.embedding import PrototypeEmbedding
from graphbag.core.codec import storable
from graphbag.core.errors import require_choice
from graphbag.core.graphs import GraphSet

SHARPNESS = 3.0
FEATURES = ("auto", "subgraphs", "prototypes")


def wants_prototypes(features: str, graphs: GraphSet, only_if_unlabelled: bool) -> bool:
    """Subgraphs see labels alone. A molecule, text or image has its meaning in those."""
    require_choice("features", features, FEATURES)
    if features != "auto":
        return features == "prototypes"
    if graphs.scheme.kind != "opaque" or (only_if_unlabelled and np.ptp(graphs.vertices.labels)):
        return False
    columns = (
        column[~np.isnan(column)]
        for x in (graphs.vertices, graphs.edges)
        for column in x.attributes.T
    )
    return any(len(column) and np.ptp(column) for column in columns) and not obstacle(graphs)


@storable("prototype features")
@dataclass(frozen=True, eq=False)
class PrototypeFeatures:
    embedding: PrototypeEmbedding
    scale: float
    whitener: np.ndarray

    @staticmethod
    def fit(
        graphs: GraphSet, count: int, rng: np.random.RandomState, n_jobs: int | None
    ) -> "PrototypeFeatures":
        """Random prototypes lie where the graphs are dense; spanning ones would be the outliers."""
        seed = int(rng.randint(2**31))
        embedding = PrototypeEmbedding(count, "random", random_state=seed, n_jobs=n_jobs)
        embedding.fit(graphs)
        distances = embedding.distances(embedding.prototypes_)
        scale = float(distances.mean()) / SHARPNESS or 1.0
        values, vectors = np.linalg.eigh(np.exp(-distances / scale))
        return PrototypeFeatures(embedding, scale, vectors / np.sqrt(np.maximum(values, 0.1)))

    def similarities(self, graphs: GraphSet) -> np.ndarray:
        """Return how like each prototype a graph is, from 0 to 1."""
        return np.exp(-self.embedding.distances(graphs) / self.scale)

    def transform(self, graphs: GraphSet) -> np.ndarray:
        """Return rows whose products approximate that similarity between graphs (Nyström)."""
        return self.similarities(graphs) @ self.whitener
