"""Evaluating classifiers of whole graphs, with the significance marks of the paper's Table 1."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy.stats import binomtest
from sklearn.base import clone
from sklearn.metrics import f1_score
from sklearn.tree import DecisionTreeClassifier

from graphbag.analytics.embedding.classifier import GRAPHS_AT_ONCE
from graphbag.analytics.embedding.study import REFERENCE_SYSTEMS, SUBTREE_METHODS
from graphbag.analytics.evaluation import metrics, splits
from graphbag.analytics.methods import CLASS_METHODS, learner
from graphbag.core.dataset import TEST, VALIDATION, Dataset
from graphbag.core.graphs import GraphSet

SIGNIFICANCE = 0.05


def evaluate_classes(
    data: Dataset,
    methods: Sequence[str],
    parameters: Mapping[str, Any],
    repeats: int,
    seed: int,
    n_jobs: int | None,
) -> list[dict[str, Any]]:
    """Return a row for each method. A stored test split is used once; otherwise splits repeat."""
    models = {
        x: learner(CLASS_METHODS, x, {**parameters, "random_state": seed, "n_jobs": n_jobs})
        for x in methods
    }
    known = np.flatnonzero(data.classified)
    graphs, y, stored = data.graphs[known], data.classes[known], data.splits[known]
    sizes = graphs.vertices.counts
    strata = np.unique(y, return_inverse=True)[1]
    rngs = (np.random.default_rng(seed + number) for number in range(repeats))
    tests = (
        [stored == TEST]
        if (stored == TEST).any()
        else [splits.hold_out(np.arange(len(y)), strata, rng) for rng in rngs]
    )

    guesses: list[dict[str, np.ndarray]] = []
    chosen: dict[str, str] = {}
    for test in tests:
        # The most demanding method lays the groundwork, and all share its distances.
        leader = min(models.values(), key=lambda model: model.method in SUBTREE_METHODS)
        groundwork = leader.study(graphs[~test], y[~test], stored[~test] == VALIDATION)
        fitted = {name: clone(model).fit_from(groundwork) for name, model in models.items()}
        chosen |= {name: model.method_ for name, model in fitted.items()}
        guesses.append(
            _predictions(fitted, graphs[test]) | baselines(sizes[~test], y[~test], sizes[test])
        )
    return [
        {
            "method": name,
            "chosen": chosen.get(name),
            **_measures(name, guesses, [y[test] for test in tests]),
        }
        for name in guesses[0]
    ]


def _predictions(fitted: Mapping[str, Any], graphs: GraphSet) -> dict[str, np.ndarray]:
    parts: dict[str, list[np.ndarray]] = {name: [] for name in fitted}
    for start in range(0, len(graphs), GRAPHS_AT_ONCE):
        comparison = next(iter(fitted.values())).comparison(graphs[start : start + GRAPHS_AT_ONCE])
        for name, model in fitted.items():
            scores = model.head_.scores(comparison, np.arange(len(comparison.graphs)))
            parts[name].append(model.classes_[scores.argmax(axis=1)])
    return {name: np.concatenate(part) for name, part in parts.items()}


def baselines(sizes: np.ndarray, y: np.ndarray, test_sizes: np.ndarray) -> dict[str, np.ndarray]:
    classes, counts = np.unique(y, return_counts=True)
    by_size = DecisionTreeClassifier(min_samples_leaf=10, random_state=0).fit(sizes[:, None], y)
    return {
        "largest class": np.full(len(test_sizes), classes[counts.argmax()], object),
        "graph size": by_size.predict(test_sizes[:, None]),
    }


def _measures(
    name: str, guesses: list[dict[str, np.ndarray]], truths: list[np.ndarray]
) -> dict[str, Any]:
    repeats = [
        {
            "accuracy": (guess[name] == truth).mean(),
            "f1": f1_score(truth, guess[name], average="macro", zero_division=0),
        }
        for guess, truth in zip(guesses, truths, strict=True)
    ]
    row = metrics.averaged(repeats)
    if len(repeats) == 1:
        row["accuracy_se"] = float(
            np.sqrt(row["accuracy"] * (1 - row["accuracy"]) / len(truths[0]))
        )
    # Repeated splits overlap, so only the first is tested.
    right = {method: guess == truths[0] for method, guess in guesses[0].items()}
    if references := [x for x in REFERENCE_SYSTEMS if x in right]:
        tested = () if name in REFERENCE_SYSTEMS else references
        row["significance"] = "".join(mark(right[name], right[reference]) for reference in tested)
    return row


def mark(ours: np.ndarray, theirs: np.ndarray) -> str:
    """Compare who was right by McNemar's exact test: ○ if we are better, ● if worse."""
    wins = int((ours & ~theirs).sum())
    losses = int((theirs & ~ours).sum())
    if wins == losses or binomtest(wins, wins + losses).pvalue >= SIGNIFICANCE:
        return ""
    return "○" if wins > losses else "●"
