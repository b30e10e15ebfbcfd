"""The parts of a report on a bag learner."""

from dataclasses import replace

import numpy as np

from graphbag.analytics.evaluation import bags as evaluation
from graphbag.core.bags import NEGATIVE, POSITIVE, UNLABELED
from graphbag.core.dataset import TEST, Dataset
from graphbag.core.results import Assessment
from graphbag.views.drawings import Drawing
from graphbag.views.pages import Report
from graphbag.workflows.scoring import FINAL, Scoring

LISTED = 50_000
WITH_REASONS = 2_000  # for kernel models, whose reasons are dear
REASONS = 3
PICTURES = {"atoms": 150, "words": 300, "image": 100, "opaque": 40}


def add_bags(page: Report, scoring: Scoring) -> None:
    data, model = scoring.stored.pull(), scoring.model
    assessment = scoring.assess(data)
    order = np.argsort(-assessment.scores, kind="stable")[:LISTED]
    page.findings = model.findings_
    page.story = _story(scoring, data, assessment)
    _add_quality(page, scoring, data, assessment)
    _add_ranking(page, scoring, data, assessment, order)
    if data.graphs.scheme.kind == "image":
        _add_examples(page, scoring, data, assessment.witnesses[order[:WITH_REASONS]])
    if iterations := getattr(model, "iterations_", None):
        from graphbag.views import charts

        page.charts["Weights over iterations"] = charts.weights(iterations)


def _add_examples(page: Report, scoring: Scoring, data: Dataset, witnesses: np.ndarray) -> None:
    """A codebook's numbers mean nothing to people, so show each subgraph on a picture."""
    matches = scoring.model.locate(data.graphs[witnesses])
    findings, firsts = np.unique(matches.patterns, return_index=True)
    graphs = witnesses[matches.graphs[firsts]]
    sources = scoring.stored.sources(graphs)
    for finding, match, graph, source in zip(findings, firsts, graphs, sources, strict=True):
        pattern = matches.vertices_of(match).tolist()
        page.examples[int(finding)] = Drawing(data.graphs[graph], source, pattern=pattern)


def _story(scoring: Scoring, data: Dataset, assessment: Assessment) -> list[str]:
    summary = scoring.run.details["summary"]
    unlabeled = data.labels == UNLABELED
    story = [
        f"The model {scoring.run.name} learnt from {summary['positive']:,} positive bags and "
        f"{summary['bags'] - summary['positive']:,} others.",
        f"Of the {unlabeled.sum():,} unlabeled bags in {scoring.stored.name}, "
        f"it calls {assessment.positive[unlabeled].sum():,} positive.",
        *summary.get("notes", ()),
    ]
    if "prior" in summary:
        low, high = summary["prior_interval"]
        story.append(
            f"It puts the share of positives among its training bags at {summary['prior']:.0%}, "
            f"and probably between {low:.0%} and {high:.0%}."
        )
    if len(data.bags) > LISTED:
        story.append(f"The first {LISTED:,} bags are listed.")
    return [*story, "Open a bag to see why."]


def _add_quality(page: Report, scoring: Scoring, data: Dataset, assessment: Assessment) -> None:
    """Measure on bags that the scoring model never saw: the test split, or else all out of fold."""
    truth = evaluation.known_truth(data, None)
    positive = data.labels == POSITIVE if truth is None else truth
    is_own = scoring.run.details["dataset"] == scoring.stored.name
    options = {"held-out": data.bag_splits == TEST, "out-of-fold": scoring.folds != FINAL}
    for name, unseen in (options if is_own else {"new": np.ones(len(positive), bool)}).items():
        if not 0 < positive[unseen].sum() < unseen.sum():
            continue
        trial = evaluation.Trial(unseen, data.labels, truth, 0)
        seen = ~unseen if name == "held-out" else unseen
        verdicts = {scoring.run.name: (assessment.scores[unseen], assessment.positive[unseen])}
        train, test = data.bags[seen], data.bags[unseen]
        for baseline in evaluation.BASELINES:
            scores, called, _ = evaluation.baseline(
                baseline, train, data.labels[seen] == POSITIVE, test
            )
            verdicts[f"{baseline} (baseline)"] = scores, called
        page.quality = [
            {"method": x, **evaluation.measure(data, trial, *verdict)}
            for x, verdict in verdicts.items()
        ]
        caveat = " Hidden positives count as mistakes here." if truth is None else ""
        page.quality_note = (
            f"Measured on {unseen.sum():,} {name} bags.{caveat} An AUC of 0.5 is chance."
        )
        return
    page.quality_note = "The model has seen all the labelled bags. Try `graphbag evaluate`."


def _add_ranking(
    page: Report, scoring: Scoring, data: Dataset, assessment: Assessment, order: np.ndarray
) -> None:
    witnesses = assessment.witnesses[order]
    page.columns = ["rank", "bag", "probability", "called", "known", "witness"]
    cells = (
        np.arange(1, len(order) + 1),
        data.bag_ids[order],
        assessment.probabilities[order].round(3),
        np.where(assessment.positive[order], POSITIVE, NEGATIVE),
        data.labels[order],
        data.ids[witnesses],
    )
    page.rows = [list(row) for row in zip(*(column.tolist() for column in cells), strict=True)]
    explained = LISTED if hasattr(scoring.model, "coef_") else WITH_REASONS
    table = scoring.contributions(order[:explained], data.graphs[witnesses[:explained]]).round(3)
    largest = np.argsort(-np.abs(table), axis=1)[:, :REASONS]
    amounts = np.take_along_axis(table, largest, axis=1)
    for row, findings, values in zip(page.rows, largest.tolist(), amounts.tolist(), strict=False):
        row += [item for pair in zip(findings, values, strict=True) if pair[1] for item in pair]
    known_positives_last = np.argsort(data.labels[order] == POSITIVE, kind="stable")
    rows = known_positives_last[: PICTURES[data.graphs.scheme.kind]]
    for row, source in zip(rows.tolist(), scoring.stored.sources(witnesses[rows]), strict=True):
        bag = int(order[row])
        page.explanations[row] = replace(scoring.explain(bag, data.bags[bag], 6), source=source)
