"""Evaluating bag learners on repeated splits, beside baselines that need no learning."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from sklearn.base import clone

from graphbag.analytics.evaluation import metrics, splits
from graphbag.analytics.evaluation.protocol import reveal
from graphbag.analytics.methods import BAG_METHODS, variants
from graphbag.analytics.parallel import spread
from graphbag.core import progress
from graphbag.core.bags import NEGATIVE, POSITIVE, UNLABELED, BagSet
from graphbag.core.dataset import TEST, Dataset
from graphbag.core.errors import InputError

BASELINES = ("all positive", "bag size", "graph size")


@dataclass(frozen=True)
class Trial:
    """One split, with the labels that a learner may see on its training side."""

    test: np.ndarray
    labels: np.ndarray
    truth: np.ndarray | None
    seed: int


def evaluate_bags(
    data: Dataset,
    methods: Sequence[str],
    labelled: Sequence[float | None],
    grid: Mapping[str, Sequence[Any]],
    repeats: int,
    seed: int,
    n_jobs: int | None,
    timed: bool = False,
) -> list[dict[str, Any]]:
    """Return a row for each method, share of labels and setting in `grid` that the method has."""
    contenders = [*variants(BAG_METHODS, methods, grid), *((name, {}, None) for name in BASELINES)]
    cluster = splits.clusters(data.bags)
    trials = {r: [make_trial(data, cluster, r, seed + n) for n in range(repeats)] for r in labelled}
    cases = list(product(labelled, contenders))
    jobs = [(name, model, trial) for r, (name, _, model) in cases for trial in trials[r]]
    results = []
    with progress.task("Evaluating", len(jobs)) as advance:
        for result in spread(partial(_run, data, timed), jobs, n_jobs):
            results.append(result)
            advance(1)
    rows = []
    for number, (r, (name, settings, _)) in enumerate(cases):
        row = {"method": name, **({"labelled": r} if r else {}), **settings}
        row |= metrics.averaged(results[number * repeats : (number + 1) * repeats])
        overlaps = [splits.shared_graphs(data.bags, trial.test) for trial in trials[r]]
        rows.append(row | {"shared_graphs": float(np.mean(overlaps))})
    return rows


def make_trial(data: Dataset, cluster: np.ndarray, labelled: float | None, seed: int) -> Trial:
    rng = np.random.default_rng(seed)
    truth = known_truth(data, labelled)
    positive = data.labels == POSITIVE if truth is None else truth
    test = data.bag_splits == TEST
    if not test.any():
        test = splits.hold_out(cluster, positive, rng)
    if positive[test].all() or not positive[test].any():
        raise InputError(
            "Evaluation needs both positive and other bags on the test side. "
            "Label more bags, or load the data without its split."
        )
    labels = data.labels
    if labelled is not None:
        labels = np.where(reveal(positive & ~test, labelled, rng), POSITIVE, UNLABELED)
    return Trial(test, labels, truth, seed)


def known_truth(data: Dataset, labelled: float | None) -> np.ndarray | None:
    """The truth is hidden in the data, or the labels are whole: by the user's word, or in fact."""
    if np.isin(data.truth, (POSITIVE, NEGATIVE)).all():
        return data.truth == POSITIVE
    if labelled is not None or (data.labels != UNLABELED).all():
        return data.labels == POSITIVE
    return None


def _run(data: Dataset, timed: bool, job: tuple[str, Any, Trial]) -> dict[str, float]:
    name, model, trial = job
    train, test, labels = data.bags[~trial.test], data.bags[trial.test], trial.labels[~trial.test]
    start = time.perf_counter()
    if model is None:
        scores, called, graph_scores = baseline(name, train, labels == POSITIVE, test)
    else:
        model = clone(model).set_params(random_state=trial.seed).fit(train, labels)
        graph_scores = model.graph_scores(test.graphs)
        assessment = model.pooled(test, graph_scores)
        scores, called = assessment.scores, assessment.positive
    result = measure(data, trial, scores, called)
    if timed:
        result["seconds"] = time.perf_counter() - start
    graph_truth = data.graph_truth[data.bags.graphs_in(trial.test)]
    if all(graph_truth):
        result["graph_auc"] = metrics.auc(graph_truth == POSITIVE, graph_scores)
    return result


def measure(
    data: Dataset, trial: Trial, scores: np.ndarray, called: np.ndarray
) -> dict[str, float]:
    if trial.truth is None:
        return metrics.against_labels(data.labels[trial.test] == POSITIVE, scores, called)
    return metrics.against_truth(trial.truth[trial.test], scores, called)


def baseline(
    name: str, train: BagSet, positive: np.ndarray, test: BagSet
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return bag scores, verdicts and graph scores. Training sets the direction and cut."""
    nothing = np.zeros(len(test.graphs))
    if name == "all positive":
        return np.zeros(len(test)), np.ones(len(test), dtype=bool), nothing
    seen, unseen = (
        x.sizes if name == "bag size" else x.mean(x.graphs.vertices.counts) for x in (train, test)
    )
    sign = -1 if metrics.auc(positive, seen) < 0.5 else 1
    scores = sign * (unseen - seen.mean())
    return scores, scores > 0, nothing if name == "bag size" else sign * test.graphs.vertices.counts
