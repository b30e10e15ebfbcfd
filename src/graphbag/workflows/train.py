"""`train`."""

import json
from typing import Any

import numpy as np

from graphbag.analytics import methods
from graphbag.core import codec
from graphbag.core.dataset import TEST
from graphbag.core.errors import InputError
from graphbag.queries import runs
from graphbag.queries.datasets import label_counts
from graphbag.workflows.findings import write_findings
from graphbag.workflows.store import Store


def train(
    store: Store,
    dataset: str,
    name: str,
    *,
    method: str = "default",
    seed: int = 0,
    replace: bool = False,
    cascade: bool = False,
    n_jobs: int | None = -1,
    **parameters: Any,
) -> dict[str, Any]:
    """Train a model on all but the test split. Further keywords set the estimator's parameters."""
    stored, claim = store.stored(dataset), store.claim(name, "Run", replace, cascade)
    data = stored.pull()
    if not data.has_labels:
        raise InputError(f"No bag of {dataset!r} is labelled. Load it with --positive.")
    model = methods.learner(
        methods.BAG_METHODS, method, parameters | {"random_state": seed, "n_jobs": n_jobs}
    )
    bags = np.flatnonzero(data.bag_splits != TEST)
    graphs = np.flatnonzero(data.bags.graphs_in(data.bag_splits != TEST))
    model.fit(data.bags[bags], data.labels[bags])

    summary = {
        "bags": len(bags),
        **label_counts(data.labels[bags]),
        "subgraphs": len(model.findings_),
    }
    summary |= model.summary()
    with store.drafting(claim, "Run") as draft:
        write_findings(draft, stored.key, data.graphs, model.findings_, model.locate)
        runs.write_iterations(draft, stored.key, getattr(model, "iterations_", ()), bags, graphs)
        runs.write_model(draft, method, codec.encode(model))
        draft.publish(
            {"kind": "train", "method": method, "seed": seed}
            | {"parameters": json.dumps(model.get_params()), "summary": json.dumps(summary)},
            ON=stored.key,
            SAW=stored.labelling.key,
        )
    return {"run": name, "method": method, "dataset": dataset} | summary
