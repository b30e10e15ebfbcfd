"""What the Python API accepts as graphs, bags and bag labels."""

import sys
from collections.abc import Iterable
from typing import Any

import numpy as np

from graphbag.core import ragged
from graphbag.core.bags import BAG_LABELS, POSITIVE, UNLABELED, BagSet
from graphbag.core.dataset import Dataset
from graphbag.core.errors import InputError, some
from graphbag.core.graphs import GraphSet


def _is_a(item: object, module: str, name: str) -> bool:
    """Test for a type without the cost of importing its library."""
    return module in sys.modules and isinstance(item, getattr(sys.modules[module], name))


def _is_networkx(item: object) -> bool:
    return _is_a(item, "networkx", "Graph")


def _is_molecule(item: object) -> bool:
    return _is_a(item, "rdkit.Chem", "Mol")


def is_graph(item: object) -> bool:
    return _is_networkx(item) or _is_molecule(item)


def _as_list(items: Any, what: str) -> list:
    if is_graph(items):
        raise InputError(f"Expected a list of {what}, not a single graph. Put it in a list.")
    if isinstance(items, str | bytes) or not isinstance(items, Iterable):
        raise InputError(
            f"Expected a list of {what}, not {type(items).__name__}. graphbag.read reads files."
        )
    return list(items)


def as_graphs(graphs: Any) -> GraphSet:
    """Accept a `GraphSet`, a `Dataset`, or a list of networkx graphs, molecules or sets."""
    if isinstance(graphs, GraphSet):
        return graphs
    if isinstance(graphs, Dataset):
        return graphs.graphs
    items = _as_list(graphs, "graphs")
    if all(map(_is_networkx, items)):
        from graphbag.core.networkx_graphs import from_networkx

        return from_networkx(items)
    if all(map(_is_molecule, items)):
        from graphbag.core.molecules import from_molecules

        return from_molecules(items)
    if all(isinstance(item, GraphSet) for item in items):
        return GraphSet.concatenate(items)
    kinds = some(dict.fromkeys(type(item).__name__ for item in items))
    raise InputError(
        f"Expected all networkx graphs, all RDKit molecules or all GraphSets, but got {kinds}."
    )


def as_bags(bags: Any) -> BagSet:
    """Accept a `BagSet`, a `Dataset`, a list of bags, or graphs that are each a bag of one."""
    if isinstance(bags, BagSet):
        return bags
    if isinstance(bags, Dataset):
        return bags.bags
    if isinstance(bags, GraphSet):
        return BagSet.of_one(bags)
    items = _as_list(bags, "bags")
    if not items:
        raise InputError("There are no bags. Pass at least one.")
    if all(isinstance(bag, GraphSet) for bag in items):
        graphs = GraphSet.concatenate(items)
        members = np.arange(len(graphs))
    else:
        items = [[bag] if is_graph(bag) else _as_list(bag, "graphs") for bag in items]
        distinct = {id(graph): graph for bag in items for graph in bag}
        number = {identity: place for place, identity in enumerate(distinct)}
        graphs = as_graphs(distinct.values())
        if len(graphs) != len(distinct):
            raise InputError("A bag must be a GraphSet, or a list of single graphs.")
        members = np.array([number[id(graph)] for bag in items for graph in bag], dtype=np.int64)
    sizes = [len(bag) for bag in items]
    if 0 in sizes:
        raise InputError(f"Bag {sizes.index(0)} has no graphs. Leave it out.")
    return BagSet(graphs, ragged.offsets_of(sizes), members)


def as_bag_labels(y: Any, bags: int) -> np.ndarray:
    """Return the words `positive`, `unlabeled` and `negative`, from those or from 1 and 0."""
    values = np.asarray(y, dtype=object)
    if values.shape != (bags,):
        raise InputError(f"y must hold one label for each of the {bags} bags.")
    meaning: dict[Any, str] = {1: POSITIVE, 0: UNLABELED, **{word: word for word in BAG_LABELS}}
    if unknown := set(values.tolist()) - meaning.keys():
        hint = " Libraries disagree on what -1 means." if -1 in unknown else ""
        raise InputError(
            f"y holds {some(unknown)}.{hint} Use 1 for positive and 0 for unlabeled, "
            "or the words 'positive', 'unlabeled' and 'negative'."
        )
    return np.array([meaning[value] for value in values.tolist()], dtype=object)
