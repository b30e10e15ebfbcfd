"""`evaluate`."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from graphbag.analytics.evaluation.bags import evaluate_bags
from graphbag.analytics.evaluation.classes import evaluate_classes
from graphbag.analytics.methods import BAG_METHODS, CLASS_METHODS, learns_bags
from graphbag.core.errors import InputError, require_count
from graphbag.workflows.store import Store


def evaluate(
    store: Store,
    dataset: str,
    methods: str | Sequence[str] = "default",
    *,
    labelled: float | Sequence[float] | None = None,
    repeats: int = 5,
    seed: int = 0,
    n_jobs: int | None = -1,
    timed: bool = False,
    **grid: Any,
) -> pd.DataFrame:
    """Compare methods, or `all`, on held-out bags or graphs. Nothing is stored.

    `labelled` takes the positive bags to be all there are, and shows a learner only that share of
    them. It, and any parameter of an estimator, may be a list of values to sweep. `timed` adds
    the `seconds` that fitting and scoring took.
    """
    require_count("repeats", repeats)
    data = store.stored(dataset).pull()
    names = _listed(methods)
    if not learns_bags(data, names):
        if labelled is not None:
            raise InputError(
                "--labelled hides bag labels, and there are none. Load with --positive."
            )
        names = list(CLASS_METHODS) if "all" in names else names
        return pd.DataFrame(evaluate_classes(data, names, grid, repeats, seed, n_jobs))
    names = list(BAG_METHODS) if "all" in names else names
    sweep = {name: _listed(values) for name, values in grid.items()}
    return pd.DataFrame(
        evaluate_bags(data, names, _listed(labelled), sweep, repeats, seed, n_jobs, timed)
    )


def _listed(value: Any) -> list:
    return list(value) if isinstance(value, list | tuple | range) else [value]
