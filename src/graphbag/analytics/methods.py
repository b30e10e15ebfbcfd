"""The learners, by the names that `train` and `evaluate` know them."""

from collections.abc import Callable, Mapping
from typing import Any

from graphbag.analytics.bags.pumgl import PuMGL
from graphbag.core.errors import InputError, require_choice, some

BAG_METHODS: dict[str, Callable[[], Any]] = {"default": PuMGL, "pumgl": PuMGL}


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
