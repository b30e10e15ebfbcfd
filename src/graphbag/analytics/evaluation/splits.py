"""Which bags are held out."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from graphbag.analytics.evaluation.protocol import TEST_SHARE
from graphbag.core import ragged
from graphbag.core.bags import BagSet

# If bags that share graphs form a cluster larger than this, keeping it together spoils the split.
LARGEST_CLUSTER = 0.25


def clusters(bags: BagSet) -> np.ndarray:
    """Number the groups of bags that are to stay on one side: those joined by shared graphs."""
    size = len(bags) + len(bags.graphs)
    links = (
        np.ones(len(bags.members), bool),
        (ragged.owners(bags.offsets), len(bags) + bags.members),
    )
    _, cluster = connected_components(sparse.coo_array(links, shape=(size, size)), directed=False)
    cluster = cluster[: len(bags)]
    too_large = np.bincount(cluster)[cluster] > LARGEST_CLUSTER * len(bags)
    return np.unique(
        np.where(too_large, size + np.arange(len(bags)), cluster), return_inverse=True
    )[1]


def hold_out(cluster: np.ndarray, strata: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Mark about 30% of each stratum, in whole clusters. A cluster is in its highest stratum."""
    sizes = np.bincount(cluster)
    stratum = np.zeros(len(sizes), np.int64)
    held = np.zeros(len(sizes), dtype=bool)
    np.maximum.at(stratum, cluster, strata)
    for value in np.unique(stratum):
        order = rng.permutation(np.flatnonzero(stratum == value))
        middles = np.cumsum(sizes[order]) - sizes[order] / 2
        held[order[middles < TEST_SHARE * sizes[order].sum()]] = True
    return held[cluster]


def shared_graphs(bags: BagSet, test: np.ndarray) -> float:
    """Return the share of the test side's graphs that are also on the training side."""
    return float(bags.graphs_in(~test)[bags.graphs_in(test)].mean())
