"""Writing subgraphs back with their occurrences, within a budget."""

from collections.abc import Callable, Sequence

import numpy as np

from graphbag.core import progress, ragged
from graphbag.core.graphs import GraphSet
from graphbag.core.results import Finding, Matches
from graphbag.queries import runs
from graphbag.queries.drafts import Draft

OCCURRENCE_BUDGET = 200_000
VERTICES_AT_ONCE = 50_000


def write_findings(
    draft: Draft,
    dataset: str,
    graphs: GraphSet,
    findings: Sequence[Finding],
    locate: Callable[[GraphSet], Matches],
) -> None:
    """Past the budget, each subgraph is linked to an equal number of its first graphs."""
    runs.write_subgraphs(draft, findings, graphs.scheme.kind == "atoms")
    supports = np.array([finding.support for finding in findings], dtype=np.int64)
    fits = supports.sum() <= OCCURRENCE_BUDGET
    allowance = OCCURRENCE_BUDGET if fits else OCCURRENCE_BUDGET // len(findings)
    written, cut_short = np.zeros(len(findings), np.int64), False
    with progress.task("Writing occurrences", len(graphs)) as advance:
        for span in ragged.spans(graphs.vertices.offsets, VERTICES_AT_ONCE):
            if (written >= (allowance if fits else np.minimum(allowance, supports))).all():
                cut_short = bool(len(findings))
                break
            chunk = graphs[span]
            found = locate(chunk)
            kept = _first_of_each(found, allowance - written)
            cut_short |= len(kept.graphs) < len(found.graphs)
            runs.write_occurrences(draft, dataset, chunk, np.arange(span.start, span.stop), kept)
            written += np.bincount(kept.patterns, minlength=len(findings))
            advance(len(chunk))
    if cut_short:
        progress.note(
            f"Each subgraph is linked by :OCCURS_IN to at most {allowance:,} of its graphs. "
            "Its `support` counts them all."
        )


def _first_of_each(matches: Matches, room: np.ndarray) -> Matches:
    """Keep as many of each pattern's matches as it has room for."""
    order = np.argsort(matches.patterns, kind="stable")
    patterns = matches.patterns[order]
    earlier = np.arange(len(order)) - np.searchsorted(patterns, patterns)
    kept = np.sort(order[earlier < room[patterns]])
    offsets, places = ragged.take_rows(matches.offsets, kept)
    return Matches(matches.graphs[kept], matches.patterns[kept], offsets, matches.vertices[places])
