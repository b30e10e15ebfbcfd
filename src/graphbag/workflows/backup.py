"""`db backup` and `db restore`: a logical copy, which works on any server."""

from dataclasses import astuple
from pathlib import Path
from typing import Any

import numpy as np

from graphbag.core import progress
from graphbag.core.errors import DependentsError, InputError, StoreError, some
from graphbag.core.subgraph import Subgraph
from graphbag.loaders import backups
from graphbag.queries import catalog, copying, results, runs, schema
from graphbag.queries.datasets import StoredDataset
from graphbag.queries.drafts import require_published
from graphbag.workflows.expand import expand_numbers
from graphbag.workflows.store import Store


def backup(store: Store, path: Path | str, *, replace: bool = False) -> dict[str, Any]:
    """Write every data set, run and model to one file."""
    path = Path(path).expanduser()
    entries = catalog.entries(store.database)
    if path.exists() and not replace:
        raise InputError(f"{path} already exists. Choose another name, or use --replace.")
    # Each comes after what it depends on.
    entries.sort(key=lambda entry: (not entry.is_dataset, "model" in entry.details))
    with backups.writing(path) as file, progress.task("Backing up", len(entries)) as advance:
        items = []
        for entry in entries:
            items.append(_save(store, file, entry))
            advance(1)
        file.put("contents", {"format": schema.FORMAT_VERSION, "items": items})
    return {"file": str(path), "saved": [entry.name for entry in entries]}


def _save(store: Store, file: backups.Backup, entry: catalog.Entry) -> dict[str, Any]:
    database = store.database
    labelling = StoredDataset(database, entry).labelling.key if entry.is_dataset else None
    item = copying.root_of(database, entry.key)
    item |= {"nodes": 0, "relationships": 0, "expanded": []}
    for part, batches in (("nodes", copying.node_batches), ("relationships", copying.link_batches)):
        for batch in batches(database, entry.key):
            file.put(f"{entry.key}/{part}-{item[part]}", batch)
            item[part] += 1
            if part == "nodes":
                item["expanded"] += [node["index"] for _, node in batch if node.get("expanded")]
    item["subgraphs"] = list(map(astuple, results.subgraphs(database, entry.key)))
    require_published(database, entry.key)
    if labelling and labelling != StoredDataset(database, entry).labelling.key:
        raise StoreError(f"{entry.name!r} was given new labels during the backup. Repeat it.")
    return item


def restore(
    store: Store, path: Path | str, *, replace: bool = False, cascade: bool = False
) -> dict[str, Any]:
    """Add what a backup holds. Names in use are replaced, or refused before any writing."""
    with backups.reading(Path(path).expanduser()) as file:
        contents = file.get("contents")
        schema.require_readable(contents["format"], "This backup")
        names = [item["properties"]["name"] for item in contents["items"]]
        taken = [entry.name for entry in catalog.entries(store.database) if entry.name in names]
        if taken and not replace:
            raise InputError(
                f"These already exist: {some(taken)}. Use --replace to overwrite them."
            )
        for item in contents["items"]:
            try:
                store.claim(item["properties"]["name"], _label(item), replace, cascade)
            except DependentsError as error:
                if lost := [run for run in error.runs if run not in names]:
                    raise DependentsError(error.name, lost) from None
        new_keys: dict[str, str] = {}
        with progress.task("Restoring", len(names)) as advance:
            for item in contents["items"]:
                _restore(store, file, item, new_keys, replace)
                advance(1)
    return {"restored": names}


def _label(item: dict[str, Any]) -> str:
    return "Dataset" if item["properties"]["kind"] == "dataset" else "Run"


def _restore(
    store: Store,
    file: backups.Backup,
    item: dict[str, Any],
    new_keys: dict[str, str],
    replace: bool,
) -> None:
    """Everything gets a new key, so that it can be written beside what it is to replace."""

    def rekey(key: str) -> str:
        root, colon, rest = key.partition(":")
        return new_keys[root] + colon + rest

    properties = dict(item["properties"])
    old, name = properties.pop("key"), properties["name"]
    with store.drafting(catalog.Claim(name, replace, cascade=True), _label(item)) as draft:
        new_keys[old] = draft.key
        for number in range(item["nodes"]):
            copying.write_nodes(draft, file.get(f"{old}/nodes-{number}"))
        for number in range(item["relationships"]):
            copying.write_links(draft, file.get(f"{old}/relationships-{number}"), rekey)
        runs.write_shapes(draft, [Subgraph(*fields) for fields in item["subgraphs"]])
        draft.publish(
            properties, **{x: rekey(key) for x, key in item["links"] if x in copying.ROOT_LINKS}
        )
    if item["expanded"]:
        expand_numbers(store, store.stored(name), np.array(item["expanded"]))
