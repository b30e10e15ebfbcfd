"""`bags`."""

from typing import Any

import numpy as np

from graphbag.analytics.evaluation.protocol import draw_bags
from graphbag.core.errors import InputError, some
from graphbag.loaders.values import Selection
from graphbag.workflows.store import Store


def bags(
    store: Store,
    dataset: str,
    name: str,
    positive: Any,
    *,
    labelled: float = 0.4,
    count: int = 600,
    seed: int = 0,
    replace: bool = False,
    cascade: bool = False,
) -> dict[str, Any]:
    """Draw the paper's benchmark bags from a data set of graphs with classes, as a new one."""
    store.claim(name, "Dataset", replace, cascade)
    data = store.stored(dataset).pull(with_sources=True)
    selection = Selection(positive)
    classes = dict.fromkeys(value for value in data.classes if value is not None)
    if not classes:
        raise InputError(f"The graphs of {dataset!r} have no classes. Load it with --label-column.")
    chosen = {value for value in classes if value in selection}
    if not chosen:
        raise InputError(
            f"No class matches --positive {some(selection.texts)}. There are {some(classes)}."
        )
    active = np.array([value in chosen for value in data.classes])
    return store.load(
        draw_bags(data, active, labelled, count, seed), name, replace=replace, cascade=cascade
    )
