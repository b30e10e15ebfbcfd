"""The learners, by the names that `train` and `evaluate` know them."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from sklearn.model_selection import ParameterGrid

from graphbag.analytics.bags.baselines import OneClassSVM, PositiveNaiveBayes, PuGL, PuMIL
from graphbag.analytics.bags.classifier import BagClassifier
from graphbag.analytics.bags.pumgl import PuMGL
from graphbag.analytics.embedding.classifier import METHODS, PrototypeClassifier
from graphbag.core.dataset import Dataset
from graphbag.core.errors import InputError, require_choice, some

BAG_METHODS: dict[str, Callable[[], Any]] = {
    "default": BagClassifier,
    "pumgl": PuMGL,
    "pumgl-unpruned": partial(PuMGL, pruning="none"),
    "pumil": PuMIL,
    "pugl": PuGL,
    "pnb": PositiveNaiveBayes,
    "ocsvm": OneClassSVM,
}
CLASS_METHODS: dict[str, Callable[[], Any]] = {x: partial(PrototypeClassifier, x) for x in METHODS}


def learns_bags(data: Dataset, names: Sequence[str]) -> bool:
    """Bag labels select a bag learner, and otherwise classes a classifier, unless one is named."""
    names_classifier = any(name in CLASS_METHODS and name not in BAG_METHODS for name in names)
    if data.has_labels and not (names_classifier and data.has_classes):
        return True
    if not data.has_classes or any(
        name in BAG_METHODS and name not in CLASS_METHODS for name in names
    ):
        raise InputError("No bag is labelled. Load the data with --label-column and --positive.")
    return False


def learner(
    methods: Mapping[str, Callable[[], Any]], name: str, parameters: Mapping[str, Any]
) -> Any:
    """Make a learner. Parameters that are None keep their defaults."""
    require_choice("--method", name, methods)
    made = methods[name]()
    given = {key: value for key, value in parameters.items() if value is not None}
    if unknown := given.keys() - made.get_params().keys():
        raise InputError(
            f"The method {name} has no setting {some(sorted(unknown))}. "
            f"It has {some(made.get_params(), 20)}."
        )
    return made.set_params(**given)


def variants(
    methods: Mapping[str, Callable[[], Any]],
    names: Sequence[str],
    grid: Mapping[str, Sequence[Any]],
) -> list[tuple[str, dict[str, Any], Any]]:
    """Return each method's name, settings and learner, over the part of the grid that it has."""
    known = {name: learner(methods, name, {}).get_params() for name in names}
    if unused := [key for key in grid if not any(key in settings for settings in known.values())]:
        raise InputError(
            f"None of {some(names)} has the setting {some(unused)}. Choose a --method that has."
        )
    return [
        (name, settings, learner(methods, name, settings))
        for name in known
        for settings in ParameterGrid({key: list(grid[key]) for key in grid if key in known[name]})
    ]
