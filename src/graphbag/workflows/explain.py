"""`explain`."""

from dataclasses import replace
from pathlib import Path

from graphbag.core.dataset import number_of
from graphbag.core.errors import InputError
from graphbag.core.explanation import Explanation
from graphbag.loaders.results import output_path, replacing
from graphbag.views.drawings import Drawing
from graphbag.views.pages import explanation_page
from graphbag.workflows.scoring import Scoring
from graphbag.workflows.store import Store


def explain(
    store: Store,
    model: str,
    dataset: str,
    bag: str,
    *,
    top: int = 10,
    output: Path | str | None = None,
) -> Explanation:
    """Explain the score that `predict` gives a bag. `output` draws it as SVG, PNG or HTML."""
    path = output_path(output, (".svg", ".png", ".html")) if output else None
    scoring = Scoring(store, model, dataset)
    stored = scoring.stored
    if not scoring.scores_bags:
        raise InputError(
            f"{model!r} classifies graphs, and has no witnesses. Try `graphbag similar`."
        )
    number = number_of(stored.column("bag_ids"), bag, "bag")
    explanation = scoring.explain(number, stored.graphs(stored.members_of(number)), top)
    [source] = stored.sources([number_of(stored.column("ids"), explanation.witness, "graph")])
    explanation = replace(explanation, source=source)
    if path:
        format = path.suffix.lower()[1:]
        if format == "html":
            drawn = explanation_page(explanation).encode()
        else:
            drawn = Drawing.of(explanation).to_bytes(format)
        with replacing(path) as partial:
            partial.write_bytes(drawn)
    return explanation
