"""`evaluate`."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from graphbag.analytics.evaluation.bags import evaluate_bags
from graphbag.analytics.methods import BAG_METHODS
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
    """Compare methods, or `all`, on held-out bags. Nothing is stored.

    `labelled` takes the positive bags to be all there are, and shows a learner only that share of
    them. It, and any parameter of an estimator, may be a list of values to sweep. `timed` adds
    the `seconds` that fitting and scoring took.
    """
    require_count("repeats", repeats)
    data = store.stored(dataset).pull()
    if not data.has_labels:
        raise InputError(f"No bag of {dataset!r} is labelled. Load it with --positive.")
    names = list(BAG_METHODS) if "all" in _listed(methods) else _listed(methods)
    sweep = {name: _listed(values) for name, values in grid.items()}
    return pd.DataFrame(
        evaluate_bags(data, names, _listed(labelled), sweep, repeats, seed, n_jobs, timed)
    )


def _listed(value: Any) -> list:
    return list(value) if isinstance(value, list | tuple | range) else [value]
