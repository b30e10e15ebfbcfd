"""`explain`."""

from dataclasses import replace

from graphbag.core.dataset import number_of
from graphbag.core.errors import InputError
from graphbag.core.explanation import Explanation
from graphbag.workflows.scoring import Scoring
from graphbag.workflows.store import Store


def explain(store: Store, model: str, dataset: str, bag: str, *, top: int = 10) -> Explanation:
    """Explain the score that `predict` gives a bag."""
    scoring = Scoring(store, model, dataset)
    stored = scoring.stored
    if not scoring.scores_bags:
        raise InputError(
            f"{model!r} classifies graphs, and has no witnesses. Try `graphbag similar`."
        )
    number = number_of(stored.column("bag_ids"), bag, "bag")
    explanation = scoring.explain(number, stored.graphs(stored.members_of(number)), top)
    [source] = stored.sources([number_of(stored.column("ids"), explanation.witness, "graph")])
    return replace(explanation, source=source)
