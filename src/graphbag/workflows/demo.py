"""`demo`."""

from dataclasses import replace
from typing import Any

from sklearn.metrics import roc_auc_score

from graphbag.analytics.evaluation.protocol import draw_bags
from graphbag.core.bags import POSITIVE, UNLABELED
from graphbag.core.dataset import TEST
from graphbag.core.errors import InputError
from graphbag.loaders.demo import ACTIVE_FROM, ASSAY, molecules
from graphbag.queries import catalog
from graphbag.workflows.store import Store

DATASET, MODEL = "demo", "demo-model"
POOLS, SHOWN = 240, 10
_NOTE = f"Pools of molecules from ChEMBL's assay {ASSAY}; active means {ACTIVE_FROM} or more."


def demo(store: Store) -> dict[str, Any]:
    """Pool real molecules, hide most labels, train, and see which hidden positives come up.

    What an earlier demo stored is used again, so that nothing built on it is lost.
    """
    earlier = {entry.name: entry.details for entry in catalog.entries(store.database)}
    is_ours = _NOTE in earlier.get(DATASET, {}).get("summary", {}).get("notes", ())
    if (DATASET in earlier and not is_ours) or (
        MODEL in earlier and earlier[MODEL].get("dataset") != DATASET
    ):
        raise InputError(f"The demo needs the names {DATASET!r} and {MODEL!r}, and one is in use.")
    if DATASET not in earlier:
        store.load(replace(draw_bags(*molecules(), count=POOLS), notes=(_NOTE,)), DATASET)
    if MODEL not in earlier:
        store.train(DATASET, MODEL)
    predictions = store.predict(MODEL, DATASET)
    stored = store.stored(DATASET)
    ids = stored.column("bag_ids")
    for name in ("truth", "bag_splits"):
        predictions[name] = predictions["bag"].map(dict(zip(ids, stored.column(name), strict=True)))
    held_out = predictions[predictions["bag_splits"] == TEST]
    unlabeled = predictions[predictions["known"] == UNLABELED]
    return {
        "dataset": DATASET,
        "model": MODEL,
        "run": predictions.attrs["run"],
        "graphs": stored.entry.details["graphs"],
        "bags": len(predictions),
        "labelled": len(predictions) - len(unlabeled),
        "hidden_positives": int((unlabeled["truth"] == POSITIVE).sum()),
        "auc": float(roc_auc_score(held_out["truth"] == POSITIVE, held_out["score"])),
        "top": unlabeled[["bag", "probability", "witness", "truth"]].head(SHOWN).to_dict("records"),
        "next": [
            ["graphbag", "explain", MODEL, DATASET, unlabeled["bag"].iloc[0]],
            ["graphbag", "report", MODEL, "--output", "report.html"],
            ["graphbag", "browse"],
            ["graphbag", "query", "top-subgraphs"],
            ["graphbag", "evaluate", DATASET, "--method", "default", "--method", "pumgl"],
        ],
    }
