"""Find the interesting objects among bags of graphs, from a few that are known to be.

The public names are imported when they are first used, so that the command starts quickly.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "BagClassifier": "analytics.bags.classifier",
    "BagSet": "core.bags",
    "BudgetError": "core.errors",
    "Dataset": "core.dataset",
    "EditCosts": "analytics.distance.costs",
    "Explanation": "core.explanation",
    "GraphSet": "core.graphs",
    "GraphbagError": "core.errors",
    "InputError": "core.errors",
    "Matcher": "analytics.mining.matching",
    "OneClassSVM": "analytics.bags.baselines",
    "Patterns": "analytics.mining.patterns",
    "PositiveNaiveBayes": "analytics.bags.baselines",
    "PrototypeClassifier": "analytics.embedding.classifier",
    "PrototypeEmbedding": "analytics.embedding.embedding",
    "PuGL": "analytics.bags.baselines",
    "PuMGL": "analytics.bags.pumgl",
    "PuMIL": "analytics.bags.baselines",
    "Store": "workflows.store",
    "StoreError": "core.errors",
    "Subgraph": "core.subgraph",
    "SubgraphVectorizer": "analytics.mining.vectorizer",
    "connect": "workflows.store",
    "edit_distances": "analytics.distance.edit_distance",
    "edit_path": "analytics.distance.paths",
    "from_molecules": "core.molecules",
    "from_networkx": "core.networkx_graphs",
    "mine": "analytics.mining.miner",
    "read": "loaders.formats",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'graphbag' has no attribute {name!r}")
    return getattr(import_module(f"graphbag.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
