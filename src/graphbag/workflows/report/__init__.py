"""`report`: each kind of run fills in the parts that fit it."""

from importlib.metadata import version
from pathlib import Path
from typing import Any

from graphbag.core.errors import InputError
from graphbag.core.results import Finding
from graphbag.loaders.results import output_path, replacing
from graphbag.queries import catalog, results
from graphbag.views.pages import Report, report_page
from graphbag.workflows.report import bags, graphs
from graphbag.workflows.report.repeating import command_of
from graphbag.workflows.scoring import Scoring
from graphbag.workflows.store import Store


def report(store: Store, name: str, output: Path | str) -> dict[str, Any]:
    """Write a run's report: one HTML file that needs nothing else."""
    path = output_path(output, (".html", ".htm"))
    run = catalog.find(store.database, name)
    if run.is_dataset:
        raise InputError(
            f"{name!r} is a data set, and a report is of a run. `graphbag list` shows them."
        )
    origin = catalog.find(store.database, run.details.get("model", name))
    dataset = catalog.find(store.database, run.details["dataset"])
    settings = {"graphbag": version("graphbag"), "created": run.details["created"][:10]}
    settings |= {
        "method": origin.details["method"],
        **origin.details["parameters"],
        **origin.details["summary"].get("settings", {}),
    }
    settings.pop("n_jobs", None)
    commands = [command_of(entry) for entry in ((run,) if origin.key == run.key else (origin, run))]
    page = Report(name, settings, commands, dataset.details["scheme"] == "atoms")
    if run.kind == "mine":
        _add_patterns(page, store, run, dataset)
    elif run.kind == "embed":
        graphs.add_embedding(page, store, run)
    else:
        scoring = Scoring(store, origin.name, dataset.name, as_seen_by=run)
        if scoring.scores_bags:
            bags.add_bags(page, scoring)
        else:
            graphs.add_classes(page, store, scoring, run)
    with replacing(path) as partial:
        partial.write_text(report_page(page), encoding="utf-8")
    return {"run": name, "output": str(path), "bytes": path.stat().st_size}


def _add_patterns(page: Report, store: Store, run: catalog.Entry, dataset: catalog.Entry) -> None:
    summary = run.details["summary"]
    subgraphs = results.subgraphs(store.database, run.key)
    found = zip(subgraphs, results.rows(store.database, run), strict=True)
    page.findings = [Finding(subgraph, row["score"], row["support"]) for subgraph, row in found]
    order = "how many graphs contain them"
    if run.details["method"] == "puscore":
        order = "how well they tell positive bags from the rest"
    page.story = [
        f"Mining found {summary['patterns']:,} subgraphs that at least {summary['min_count']:,} "
        f"of the {dataset.details['graphs']:,} graphs in {dataset.name} contain. "
        f"They are ranked by {order}."
    ]
    order = (
        "how well they tell positive bags from the rest"
        if run.details["method"] == "puscore"
        else "how many graphs contain them"
    )
    page.story = [
        f"Mining found {summary['patterns']:,} subgraphs that at least {summary['min_count']:,} "
        f"of the "
        f"{dataset.details['graphs']:,} graphs in {dataset.name} contain. "
        f"They are ranked by {order}."
    ]
