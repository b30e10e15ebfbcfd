"""Find the interesting objects among bags of graphs, from a few that are known to be.

The public names are imported when they are first used, so that the command starts quickly.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "BagSet": "core.bags",
    "BudgetError": "core.errors",
    "Dataset": "core.dataset",
    "GraphSet": "core.graphs",
    "GraphbagError": "core.errors",
    "InputError": "core.errors",
    "Matcher": "analytics.mining.matching",
    "Patterns": "analytics.mining.patterns",
    "PuMGL": "analytics.bags.pumgl",
    "Store": "workflows.store",
    "StoreError": "core.errors",
    "Subgraph": "core.subgraph",
    "connect": "workflows.store",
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
