"""The parts of a report on a classifier or an embedding."""

import numpy as np
import pandas as pd
from sklearn.metrics import confusion_matrix

from graphbag.analytics.distance.prepared import obstacle
from graphbag.analytics.embedding.embedding import PrototypeEmbedding
from graphbag.analytics.evaluation.classes import baselines
from graphbag.core.dataset import TEST, Dataset
from graphbag.queries import catalog, results
from graphbag.views.drawings import Drawing
from graphbag.views.pages import Report
from graphbag.workflows.scoring import Scoring
from graphbag.workflows.store import Store

LISTED, PLOTTED, PICTURES, MOST_CLASSES = 50_000, 1_500, 40, 40


def add_embedding(page: Report, store: Store, run: catalog.Entry) -> None:
    data = store.stored(run.details["dataset"]).pull()
    summary = run.details["summary"]
    page.story = [
        f"Each of the {summary['graphs']:,} graphs in {run.details['dataset']} became "
        f"{summary['dimensions']} numbers, from its edit distances to {summary['prototypes']} "
        "prototypes. Graphs that lie close together are alike."
    ]
    _add_plot(page, store.model(run.name), data)


def add_classes(page: Report, store: Store, scoring: Scoring, run: catalog.Entry) -> None:
    data, model = scoring.stored.pull(), scoring.model
    is_own = scoring.run.details["dataset"] == scoring.stored.name
    unseen = data.classified & ((data.splits == TEST) | (not is_own))
    if run.kind == "predict":
        table = pd.DataFrame(results.rows(store.database, run))
        graphs = pd.Index(data.ids).get_indexer(table["graph"])
        probabilities = table["probability"].to_numpy()
        labels = table["label"].to_numpy(object)
    else:
        graphs = np.flatnonzero(unseen)[:LISTED]
        by_class = model.predict_proba(data.graphs[graphs])
        probabilities = by_class.max(axis=1)
        labels = model.classes_[by_class.argmax(axis=1)]
    page.story = [
        f"The model {scoring.run.name} tells {len(model.classes_)} classes apart by the method "
        f"{model.method_}, which was right on {model.validation_accuracy_:.1%} of the graphs "
        "that it was chosen on."
    ]
    page.quality_note = "The model has seen all the classified graphs. Try `graphbag evaluate`."
    if (tested := unseen[graphs]).any():
        _add_quality(page, data, graphs[tested], labels[tested], is_own)

    page.columns = ["rank", "graph", "probability", "predicted", "known", "split"]
    order = np.argsort(-probabilities, kind="stable")[:LISTED]
    graphs, labels = graphs[order], labels[order]
    cells = (
        np.arange(1, len(order) + 1),
        data.ids[graphs],
        probabilities[order].round(3),
        labels,
        data.classes[graphs],
        data.splits[graphs],
    )
    page.rows = [list(row) for row in zip(*(column.tolist() for column in cells), strict=True)]
    rows = np.argsort(labels == data.classes[graphs], kind="stable")[:PICTURES]  # mistakes first
    for row, source in zip(rows.tolist(), scoring.stored.sources(graphs[rows]), strict=True):
        page.drawings[row] = Drawing(data.graphs[graphs[row]], source)
    if not obstacle(data.graphs) and not obstacle(model.references_):
        some = model.references_[:: 1 + len(model.references_) // 200]
        embedding = PrototypeEmbedding(20, costs=model.costs_, distance="bipartite", n_jobs=-1)
        _add_plot(page, embedding.fit(some), data)


def _add_quality(
    page: Report, data: Dataset, graphs: np.ndarray, labels: np.ndarray, is_own: bool
) -> None:
    known, sizes = data.classes[graphs], data.graphs.vertices.counts
    seen = np.flatnonzero(data.classified & (data.splits != TEST)) if is_own else graphs
    trivial = baselines(sizes[seen], data.classes[seen], sizes[graphs])
    guesses = {page.title: labels}
    guesses |= {f"{name} (baseline)": guess for name, guess in trivial.items()}
    page.quality = [
        {"method": name, "accuracy": (guess == known).mean()} for name, guess in guesses.items()
    ]
    page.quality_note = f"Measured on {len(graphs):,} graphs that the model never saw."
    if len(classes := sorted({*known, *labels})) <= MOST_CLASSES:
        page.confusion = classes, confusion_matrix(known, labels, labels=classes).tolist()


def _add_plot(page: Report, embedding: PrototypeEmbedding, data: Dataset) -> None:
    from graphbag.views import charts

    some = np.random.default_rng(0).permutation(len(data.graphs))[:PLOTTED]
    vectors = embedding.transform(data.graphs[some])
    prototypes = embedding.transform(embedding.prototypes_)
    classes = data.classes[some].tolist()
    page.charts["The embedding"] = charts.embedding(vectors, classes, prototypes)
