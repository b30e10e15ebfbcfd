"""A stored model applied to a stored data set, out of fold where that is due."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from graphbag.analytics.parallel import spread
from graphbag.core import progress
from graphbag.core.dataset import TEST, Dataset
from graphbag.core.explanation import Explanation
from graphbag.core.graphs import GraphSet
from graphbag.core.results import Assessment
from graphbag.queries import catalog, runs
from graphbag.workflows.pulling import model_of
from graphbag.workflows.store import Store

FINAL = -1
PARTITION_GRAPHS, PARTITION_VERTICES = 4_000, 100_000


class Scoring:
    """`folds` gives the fold whose model scores each bag, or FINAL.

    A model flatters its own training bags. So on the very data set and labelling that it was
    trained on, each of those is scored by the model of its fold, which never saw it.
    """

    def __init__(
        self,
        store: Store,
        model: str,
        dataset: str,
        as_seen_by: catalog.Entry | None = None,
        n_jobs: int | None = -1,
    ) -> None:
        self.run = catalog.find(store.database, model, "train")
        self.stored = store.stored(dataset)
        self.model = model_of(store, self.run).set_params(n_jobs=n_jobs)
        store.require_reachable_by_workers()
        self.scores_bags = hasattr(self.model, "assess")
        self.folds = np.full(self.stored.entry.details["bags"], FINAL)
        labelling: str | None = self.stored.labelling.key
        if as_seen_by:
            labelling = runs.labelling_seen(store.database, as_seen_by.key)
        trained_on = runs.labelling_seen(store.database, self.run.key)
        if hasattr(self.model, "oof_") and trained_on == labelling:
            self.folds[self.stored.column("bag_splits") != TEST] = self.model.folds_

    def assess(self, data: Dataset) -> Assessment:
        """Judge every bag. The graphs of `data` are not used: each job reads its own."""
        trained, scores = self.folds != FINAL, np.zeros(len(data.graphs))
        if not trained.all():
            needed = np.flatnonzero(data.bags.graphs_in(~trained))
            scores[needed] = self.by_partition(self.model.graph_scores, needed)
        assessment = self.model.pooled(data.bags, scores)
        if trained.any():
            training_graphs = np.flatnonzero(data.bags.graphs_in(trained))
            oof = replace(self.model.oof_, witnesses=training_graphs[self.model.oof_.witnesses])
            for name, values in vars(oof).items():
                getattr(assessment, name)[trained] = values
        return assessment

    def by_partition(
        self, function: Callable[[GraphSet], np.ndarray], graphs: np.ndarray
    ) -> np.ndarray:
        details, reader = self.stored.entry.details, self.stored.reader()
        mean_size = (details["vertices"] + 1) / details["graphs"]
        size = min(PARTITION_GRAPHS, 1 + int(PARTITION_VERTICES / mean_size))
        partitions = np.split(graphs, range(size, len(graphs), size))
        results, n_jobs = [], self.model.n_jobs
        with progress.task("Scoring", len(graphs)) as advance:
            for result in spread(lambda x: function(reader.graphs(x)), partitions, n_jobs):
                results.append(result)
                advance(len(result))
        return np.concatenate(results)

    def contributions(self, bags: np.ndarray, witnesses: GraphSet) -> np.ndarray:
        """Return what each of the model's findings adds to the witness of each of these bags."""
        table = np.zeros((len(bags), len(self.model.findings_)))
        for model, rows in self._by_model(bags):
            chunks = witnesses[rows].chunks(20_000)
            table[rows] = np.vstack(list(spread(model.contributions, chunks, model.n_jobs)))
        return table

    def explain(self, bag: int, graphs: GraphSet, top: int) -> Explanation:
        [(model, _)] = self._by_model(np.array([bag]))
        explanation = model.explain(graphs, top)
        return replace(
            explanation,
            bag=self.stored.column("bag_ids")[bag],
            witness=self.stored.column("ids")[self.stored.members_of(bag)[explanation.witness]],
            out_of_fold=bool(self.folds[bag] != FINAL),
        )

    def _by_model(self, bags: np.ndarray) -> Iterator[tuple[Any, np.ndarray]]:
        for fold in np.unique(self.folds[bags]):
            model = self.model if fold == FINAL else self.model.without_fold(fold)
            yield model, self.folds[bags] == fold
