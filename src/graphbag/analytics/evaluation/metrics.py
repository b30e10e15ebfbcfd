"""What can be measured with the truth, and what can honestly be measured without it."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy.stats import rankdata

TOP_SHARE = 0.1


def auc(truth: np.ndarray, scores: np.ndarray) -> float:
    positives, negatives = truth.sum(), (~truth).sum()
    if not positives or not negatives:
        return np.nan
    return float(
        (rankdata(scores)[truth].sum() - positives * (positives + 1) / 2) / (positives * negatives)
    )


def against_truth(truth: np.ndarray, scores: np.ndarray, called: np.ndarray) -> dict[str, float]:
    hits = (truth & called).sum()
    return {
        "auc": auc(truth, scores),
        "f1": 2 * hits / (truth.sum() + called.sum()),
        "precision": hits / max(1, called.sum()),
        "recall": hits / truth.sum(),
        "accuracy": (truth == called).mean(),
    }


def against_labels(
    labelled: np.ndarray, scores: np.ndarray, called: np.ndarray
) -> dict[str, float]:
    """Hidden positives count as mistakes here, so `labelled_auc` understates the true AUC."""
    places = max(1, round(TOP_SHARE * len(scores)))
    first, last = rankdata(-scores, "min"), rankdata(-scores, "max")
    in_top = ((places - first + 1) / (last - first + 1)).clip(0, 1)  # ties share their places
    return {
        "labelled_auc": auc(labelled, scores),
        "recall": called[labelled].mean(),
        "called_positive": called.mean(),
        "enrichment": in_top[labelled].mean() / in_top.mean(),
    }


def averaged(repeats: Sequence[Mapping[str, float]]) -> dict[str, Any]:
    """Return each metric's mean over the repeats, and its standard error as `NAME_se`."""
    row: dict[str, Any] = {}
    for name in repeats[0]:
        values = np.array([repeat[name] for repeat in repeats], dtype=float)
        row[name] = float(values.mean())
        row[f"{name}_se"] = (
            float(values.std(ddof=1) / np.sqrt(len(values))) if len(values) > 1 else None
        )
    return row
