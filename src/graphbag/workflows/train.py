"""`train`."""

from typing import Any

import numpy as np

from graphbag.analytics.methods import BAG_METHODS, CLASS_METHODS, learner, learns_bags
from graphbag.core import codec
from graphbag.core.dataset import TEST, VALIDATION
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
    """Train on all but the test split: on bag labels if there are any, and else on graph classes.

    Further keywords set the estimator's parameters.
    """
    stored = store.stored(dataset)
    claim = store.claim(name, "Run", replace, cascade)
    data = stored.pull()
    on_bags = learns_bags(data, [method])
    parameters |= {"random_state": seed, "n_jobs": n_jobs}
    model = learner(BAG_METHODS if on_bags else CLASS_METHODS, method, parameters)
    if on_bags:
        bags = data.bag_splits != TEST
        graphs = np.flatnonzero(data.bags.graphs_in(bags))
        model.fit(data.bags[bags], data.labels[bags])
        summary = {"bags": int(bags.sum()), **label_counts(data.labels[bags])}
        summary["subgraphs"] = len(model.findings_)
    else:
        graphs = np.flatnonzero(data.classified & (data.splits != TEST))
        model.fit(data.graphs[graphs], data.classes[graphs], data.splits[graphs] == VALIDATION)
        summary = {"graphs": len(graphs)}
    summary |= model.summary()

    with store.drafting(claim, "Run") as draft:
        if on_bags:
            write_findings(draft, stored.key, data.graphs, model.findings_, model.locate)
            iterations = getattr(model, "iterations_", ())
            runs.write_iterations(draft, stored.key, iterations, np.flatnonzero(bags), graphs)
        else:
            runs.write_prototypes(draft, stored.key, graphs[model.prototype_indices_])
        runs.write_model(draft, method, codec.encode(model))
        runs.publish(
            draft, "train", stored, summary, method=method, parameters=model.get_params(), seed=seed
        )
    return {"run": name, "method": method, "dataset": dataset} | summary
