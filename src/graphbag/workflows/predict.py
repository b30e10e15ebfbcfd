"""`predict`."""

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
WRITTEN_TO_FILE = ("bag", "graph", "probability", "label", "witness")


def predict(
    store: Store,
    model: str,
    dataset: str,
    *,
    name: str | None = None,
    output: Path | str | None = None,
    n_jobs: int | None = -1,
) -> pd.DataFrame:
    """Score every bag, or classify every graph, and store the predictions.

    Return them, likeliest first; the table's `attrs` name the run.
    """
    path = output_path(output, TABLE_SUFFIXES) if output else None
    scoring = Scoring(store, model, dataset, n_jobs=n_jobs)
    claim = _claim(store, name, model, dataset)
    table = (_rank_bags if scoring.scores_bags else _classify_graphs)(store, scoring, claim)
    table.attrs = {"run": claim.name, "model": model, "dataset": dataset} | table.attrs
    if path:
        write_table(table[[column for column in WRITTEN_TO_FILE if column in table]], path)
    return table


def _rank_bags(store: Store, scoring: Scoring, claim: catalog.Claim) -> pd.DataFrame:
    data, key = scoring.stored.outline(), scoring.stored.key
    assessment = scoring.assess(data)
    order = np.argsort(-assessment.scores, kind="stable")
    witnesses = assessment.witnesses[order]
    table = pd.DataFrame(
        {
            "bag": data.bag_ids[order],
            "probability": assessment.probabilities[order],
            "label": np.where(assessment.positive[order], POSITIVE, NEGATIVE),
            "witness": data.ids[witnesses],
            "score": assessment.scores[order],
            "known": data.labels[order],
            "out_of_fold": scoring.folds[order] != FINAL,
        }
    )
    table.attrs = {"bags": len(table), "called_positive": int(assessment.positive.sum())}
    contributions = scoring.contributions(
        order[:EXPLAINED], scoring.stored.graphs(witnesses[:EXPLAINED])
    )
    with store.drafting(claim, "Run") as draft:
        columns = {x: table[x].to_numpy() for x in ("score", "probability", "label", "out_of_fold")}
        runs.write_predictions(
            draft, columns, OF=Targets(key, "Bag", order), WITNESS=Targets(key, "Graph", witnesses)
        )
        runs.write_reasons(draft, scoring.run.key, contributions, REASONS)
        runs.publish(draft, "predict", scoring.stored, table.attrs, model=scoring.run)
    if len(table) > EXPLAINED:
        progress.note(
            f"The first {EXPLAINED:,} predictions get :BECAUSE links; `explain` works for all."
        )
    for warning in scoring.model.summary().get("notes", ()):
        progress.note(warning)
    return table


def _classify_graphs(store: Store, scoring: Scoring, claim: catalog.Claim) -> pd.DataFrame:
    data = scoring.stored.outline()
    probabilities = scoring.by_partition(scoring.model.predict_proba, np.arange(len(data.graphs)))
    order = np.argsort(-probabilities.max(axis=1), kind="stable")
    best = probabilities.max(axis=1)[order]
    labels = scoring.model.classes_[probabilities.argmax(axis=1)][order]
    table = pd.DataFrame(
        {
            "graph": data.ids[order],
            "probability": best,
            "label": labels,
            "known": data.classes[order],
            "split": data.splits[order],
        }
    )
    table.attrs = {"graphs": len(table)}
    with store.drafting(claim, "Run") as draft:
        columns = {"score": best, "probability": best, "label": labels}
        runs.write_predictions(draft, columns, OF=Targets(scoring.stored.key, "Graph", order))
        runs.publish(draft, "predict", scoring.stored, table.attrs, model=scoring.run)
    return table


def _claim(store: Store, name: str | None, model: str, dataset: str) -> catalog.Claim:
    """Predicting again replaces the same model's predictions on the same data, and nothing else."""
    wanted = name or f"{model}-on-{dataset}"[: catalog.MAX_NAME]
    may_replace = all(
        entry.kind == "predict"
        and (entry.details.get("model"), entry.details.get("dataset")) == (model, dataset)
        for entry in catalog.entries(store.database, wanted)
    )
    if not may_replace and not name:
        wanted = catalog.unused_name(store.database, wanted)
    return store.claim(wanted, "Run", replace=may_replace, cascade=False)
