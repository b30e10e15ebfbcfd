"""`mine`."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from graphbag.analytics.mining import miner
from graphbag.analytics.mining.matching import Matcher
from graphbag.analytics.mining.patterns import Patterns
from graphbag.core import progress
from graphbag.core.bags import POSITIVE
from graphbag.core.dataset import TEST, Dataset
from graphbag.core.results import Finding
from graphbag.loaders.pattern_files import PATTERN_SUFFIXES, write_patterns
from graphbag.loaders.results import TABLE_SUFFIXES, output_path, write_table
from graphbag.queries import catalog, runs
from graphbag.workflows.findings import write_findings
from graphbag.workflows.store import Store

SUBGRAPH_BUDGET = 2_000


def mine(
    store: Store,
    dataset: str,
    min_support: int | float,
    *,
    max_edges: int | None = None,
    top: int | None = None,
    name: str | None = None,
    output: Path | str | None = None,
    counts: Path | str | None = None,
    replace: bool = False,
    n_jobs: int | None = -1,
    **options: Any,
) -> pd.DataFrame:
    """Mine a data set, and store the best patterns. The options are those of `graphbag.mine`.

    `top` ranks by puScore if bags have labels, and otherwise by support. The result has a row for
    each stored pattern; its `attrs` give the `run` and the number of `patterns` found. `output`
    names a file for all of them, and `counts` one for how often each stored one is in each graph.
    """
    path = output_path(output, PATTERN_SUFFIXES) if output else None
    counts_path = output_path(counts, TABLE_SUFFIXES) if counts else None
    stored = store.stored(dataset)
    name = name or catalog.unused_name(store.database, f"{dataset}-patterns")
    claim = store.claim(name, "Run", replace, False)
    data = stored.pull()
    y = _positive_graphs(data) if top else None
    found = miner.mine(data.graphs, min_support, max_edges, n_jobs, top=top, y=y, **options)
    are_molecules = data.graphs.scheme.kind == "atoms"
    if path:
        with progress.task("Writing patterns"):
            write_patterns(zip(found, found.support.tolist(), strict=True), path, are_molecules)
    best = found.best(top or SUBGRAPH_BUDGET)
    if counts_path:
        write_table(_occurrences(best, data.ids, n_jobs), counts_path)
    if not len(found):
        progress.note("No pattern is that frequent. Try a lower --min-support.")
    elif len(best) < len(found):
        progress.note(
            f"Of {len(found):,} patterns, the {len(best):,} most frequent are stored; "
            "--output writes all."
        )
    subgraphs = list(best)
    findings = list(map(Finding, subgraphs, best.score.tolist(), best.support.tolist()))
    summary = {"patterns": len(found), "stored": len(best), "support_sum": int(found.support.sum())}
    summary["min_count"] = miner.support_count(min_support, len(data.graphs))
    parameters = {"min_support": min_support, "max_edges": max_edges, "top": top, **options}
    method = "support" if y is None else "puscore"
    with store.drafting(claim, "Run") as draft:
        write_findings(draft, stored.key, data.graphs, findings, Matcher(subgraphs).locate)
        runs.publish(draft, "mine", stored, summary, method=method, parameters=parameters)
    table = _ranking(best, are_molecules)
    table.attrs = {"run": name, "method": method, **summary}
    return table


def _ranking(best: Patterns, are_molecules: bool) -> pd.DataFrame:
    ranks = range(1, len(best) + 1)
    table = pd.DataFrame({"rank": ranks, "support": best.support, "score": best.score})
    table["edges"] = best.edge_counts
    table["code"] = [subgraph.code for subgraph in best]
    if are_molecules:
        table["smarts"] = [subgraph.to_smarts() for subgraph in best]
    return table


def _occurrences(best: Patterns, ids: np.ndarray, n_jobs: int | None) -> pd.DataFrame:
    counts = best.counts(n_jobs).sorted_indices().tocoo()
    return pd.DataFrame({"graph": ids[counts.row], "rank": counts.col + 1, "count": counts.data})


def _positive_graphs(data: Dataset) -> np.ndarray | None:
    """Mark the graphs of positive bags, leaving out the labels of a test split."""
    positive = data.bags.graphs_in((data.labels == POSITIVE) & (data.bag_splits != TEST))
    return positive if positive.any() and not positive.all() else None
