"""`predict`."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

from graphbag.core import progress
from graphbag.core.bags import NEGATIVE, POSITIVE
from graphbag.loaders.results import TABLE_SUFFIXES, output_path, write_table
from graphbag.queries import catalog, runs
from graphbag.queries.drafts import Targets
from graphbag.workflows.scoring import FINAL, Scoring
from graphbag.workflows.store import Store

EXPLAINED, REASONS = 2_000, 5  # the budget of :BECAUSE: bags, and links from each


def predict(
    store: Store,
    model: str,
    dataset: str,
    *,
    name: str | None = None,
    output: Path | str | None = None,
) -> pd.DataFrame:
    """Score every bag and store the predictions. Return them, best first; `attrs` name the run."""
    path = output_path(output, TABLE_SUFFIXES) if output else None
    scoring = Scoring(store, model, dataset)
    run, stored = scoring.run, scoring.stored
    claim = _claim(store, name, model, dataset)
    data = stored.pull()
    assessment = scoring.assess(data)
    order = np.lexsort((-assessment.scores, -assessment.probabilities))
    table = pd.DataFrame(
        {
            "bag": data.bag_ids[order],
            "probability": assessment.probabilities[order],
            "label": np.where(assessment.positive[order], POSITIVE, NEGATIVE),
            "witness": data.ids[assessment.witnesses[order]],
            "score": assessment.scores[order],
            "known": data.labels[order],
            "out_of_fold": scoring.folds[order] != FINAL,
        }
    )
    summary = {"bags": len(table), "called_positive": int(assessment.positive.sum())}
    if len(table) > EXPLAINED:
        progress.note(
            f"The first {EXPLAINED:,} predictions get :BECAUSE links; `explain` works for all."
        )
    for warning in scoring.model.summary().get("notes", ()):
        progress.note(warning)
    with store.drafting(claim, "Run") as draft:
        columns = {
            name: table[name].to_numpy()
            for name in ("score", "probability", "label", "out_of_fold")
        }
        runs.write_predictions(
            draft,
            columns | {"rank": range(1, len(table) + 1)},
            Targets(stored.key, "Bag", order),
            Targets(stored.key, "Graph", assessment.witnesses[order]),
        )
        best = order[:EXPLAINED]
        contributions = scoring.contributions(best, data.graphs[assessment.witnesses[best]])
        runs.write_reasons(draft, run.key, contributions, REASONS)
        draft.publish(
            {"kind": "predict", "method": run.details["method"], "summary": json.dumps(summary)},
            ON=stored.key,
            USED=runs.model_key(run.key),
            SAW=stored.labelling.key,
        )
    if path:
        write_table(table[["bag", "probability", "label", "witness"]], path)
    table.attrs = {"run": claim.name, "model": model, "dataset": dataset, **summary}
    return table


def _claim(store: Store, name: str | None, model: str, dataset: str) -> catalog.Claim:
    """Predicting again replaces the same model's predictions on the same data, and nothing else."""
    wanted = name or f"{model}-on-{dataset}"[: catalog.MAX_NAME]
    for entry in catalog.entries(store.database, wanted):
        if (entry.kind, entry.details.get("model"), entry.details.get("dataset")) != (
            "predict",
            model,
            dataset,
        ):
            return store.claim(
                name or catalog.unused_name(store.database, wanted), "Run", False, False
            )
    return store.claim(wanted, "Run", True, False)
