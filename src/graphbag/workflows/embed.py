"""`embed`."""

from typing import Any

import numpy as np
import pandas as pd

from graphbag.analytics.embedding.embedding import PrototypeEmbedding
from graphbag.core import codec
from graphbag.core.dataset import TEST
from graphbag.core.errors import InputError
from graphbag.queries import catalog, runs
from graphbag.workflows.pulling import model_of
from graphbag.workflows.store import Store


def embed(
    store: Store,
    dataset: str,
    *,
    name: str | None = None,
    like: str | None = None,
    seed: int = 0,
    replace: bool = False,
    cascade: bool = False,
    n_jobs: int | None = -1,
    **parameters: Any,
) -> pd.DataFrame:
    """Embed every graph and store the vectors. Keywords are those of `PrototypeEmbedding`.

    Prototypes are chosen outside the test split, or are those of the earlier run `like`.
    Return a row for each graph, by id; the table's `attrs` name the run.
    """
    stored = store.stored(dataset)
    name = name or catalog.unused_name(store.database, f"{dataset}-embedding")
    claim = store.claim(name, "Run", replace, cascade)
    earlier = catalog.find(store.database, like, "embed") if like else None
    data = stored.pull()
    candidates = np.flatnonzero(data.splits != TEST)
    if earlier:
        if parameters or "model" in earlier.details or like == claim.name:
            raise InputError(
                "--like takes another run that chose prototypes, and all its settings."
            )
        model = model_of(store, earlier).set_params(n_jobs=n_jobs)
    else:
        model = PrototypeEmbedding(random_state=seed, n_jobs=n_jobs, **parameters)
        if model.classwise:
            candidates = candidates[data.classified[candidates]]
        model.fit(data.graphs[candidates], data.classes[candidates])
    distances = model.distances(data.graphs)
    vectors = model.project(distances)
    summary = {
        "graphs": len(vectors),
        "prototypes": distances.shape[1],
        "dimensions": vectors.shape[1],
    }

    with store.drafting(claim, "Run") as draft:
        runs.write_embeddings(draft, stored.key, vectors, distances)
        if earlier:
            runs.publish(draft, "embed", stored, summary, model=earlier)
        else:
            runs.write_prototypes(draft, stored.key, candidates[model.prototype_indices_])
            runs.write_model(draft, model.selector, codec.encode(model))
            settings = model.get_params() | {"costs": model.costs_}
            how: dict[str, Any] = {"method": model.selector, "parameters": settings, "seed": seed}
            runs.publish(draft, "embed", stored, summary, **how)
    table = pd.DataFrame(vectors, pd.Index(data.ids, name="graph"), model.get_feature_names_out())
    table.attrs = {"run": claim.name} | summary
    return table
