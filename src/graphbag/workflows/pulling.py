"""Stored data sets and models as Python objects."""

from typing import Any

from graphbag.core import codec
from graphbag.core.dataset import Dataset
from graphbag.queries import catalog
from graphbag.queries.drafts import read_blob
from graphbag.workflows.store import Store


def dataset(store: Store, name: str) -> Dataset:
    """Return a stored data set, with its present labels."""
    return store.stored(name).pull(with_sources=True)


def model(store: Store, name: str) -> Any:
    """Return a stored model as a fitted estimator."""
    return model_of(store, catalog.find(store.database, name, "train", "embed"))


def model_of(store: Store, run: catalog.Entry) -> Any:
    import graphbag.analytics.methods  # noqa: F401  (the codec must know every class)

    if "model" in run.details:
        return model(store, run.details["model"])
    return codec.decode(read_blob(store.database, run.key))
