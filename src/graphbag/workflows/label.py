"""`label`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from graphbag.core.inputs import as_bag_labels
from graphbag.loaders.records import Options
from graphbag.loaders.relabelling import labels_from_table, numbers_of_bags
from graphbag.queries.datasets import label_counts
from graphbag.workflows.store import Store


def label(
    store: Store, dataset: str, labels: Path | str | Mapping[str, Any], **options: Any
) -> dict[str, Any]:
    """Give bags new labels, from a table or a mapping by bag id. The other bags keep theirs.

    A table takes the options `bag_column`, `label_column`, `positive`, `negative`, `skip_invalid`.
    """
    stored = store.stored(dataset)
    ids, old = stored.column("bag_ids"), stored.labelling.labels
    new = old.copy()
    notes: list[str] = []
    if isinstance(labels, Path | str):
        bags, values, notes = labels_from_table(labels, ids, Options(**options))
    else:
        given = dict(labels)
        bags = numbers_of_bags(list(given), ids)
        values = as_bag_labels(list(given.values()), len(given))
    new[bags] = values
    store.prepare_to_write()
    stored.relabel(new)
    return {
        "dataset": dataset,
        "changed": int((new != old).sum()),
        **label_counts(new),
        "notes": notes,
    }
