"""The named things, data sets and runs: finding them, and taking their names away."""

import json
from dataclasses import dataclass
from typing import Any

from graphbag.core.errors import DependentsError, InputError, some
from graphbag.queries import leases
from graphbag.queries.database import Database, Transaction, rows

MAX_NAME = 200
_JSON_PROPERTIES = ("parameters", "summary")


@dataclass(frozen=True)
class Entry:
    key: str
    name: str
    kind: str  # `dataset`, or the kind of run
    details: dict[str, Any]

    @property
    def is_dataset(self) -> bool:
        return self.kind == "dataset"


def entries(database: Database, name: str | None = None) -> list[Entry]:
    found = database.read(
        f"""MATCH (node:GraphBag) WHERE node.name {"IS NOT NULL" if name is None else "= $name"}
        RETURN properties(node) AS properties,
               [(node)-[:ON]->(dataset:GraphBag) | dataset.name][0] AS dataset,
               [(node)-[:USED]->(:GraphBag)<-[:TRAINED]-(run:GraphBag) | run.name][0] AS model
        ORDER BY datetime(node.created), node.name""",
        name=name,
    )
    return [_entry(row.pop("properties") | {k: v for k, v in row.items() if v}) for row in found]


def _entry(details: dict[str, Any]) -> Entry:
    details |= {name: json.loads(details[name]) for name in _JSON_PROPERTIES if name in details}
    return Entry(details.pop("key"), details.pop("name"), details.pop("kind"), details)


def find(database: Database, name: str, *kinds: str) -> Entry:
    """Return what has this name, which must be of one of the kinds, if any are given."""
    found = entries(database, name)
    if found and (not kinds or found[0].kind in kinds):
        return found[0]
    wanted = {"dataset": "data set", "train": "model"}.get(kinds[0], "run") if kinds else "item"
    known = [entry.name for entry in entries(database) if not kinds or entry.kind in kinds]
    raise InputError(f"There is no {wanted} named {name!r}. Those stored: {some(known)}.")


def unused_name(database: Database, stem: str) -> str:
    stem = stem[: MAX_NAME - 10]
    taken = {entry.name for entry in entries(database)}
    return next(name for n in range(1, len(taken) + 2) if (name := f"{stem}-{n}") not in taken)


@dataclass(frozen=True)
class Claim:
    """A name that is wanted, and what may be done to whatever has it now."""

    name: str
    replace: bool = False
    cascade: bool = False  # runs that depend on the present owner may go too

    def __post_init__(self) -> None:
        if not self.name.strip() or len(self.name) > MAX_NAME or not self.name.isprintable():
            raise InputError(f"A name must be 1 to {MAX_NAME} printable characters.")

    def check(self, transaction: Transaction, is_dataset: bool | None) -> list[str]:
        """Lock what must go for the name to be free, and return its keys; or else refuse."""
        found = rows(
            transaction,
            """MATCH (node:GraphBag {name: $name})
            SET node.created = node.created
            WITH node WHERE node.name = $name
            RETURN node.key AS key, node:Dataset AS is_dataset""",
            name=self.name,
        )
        if not found:
            return []
        if is_dataset not in (None, found[0]["is_dataset"]):
            what = "data set" if found[0]["is_dataset"] else "run"
            raise InputError(f"{self.name!r} is the name of a {what}. Choose another name.")
        if not self.replace:
            raise self.taken()
        dependents = _dependents(transaction, found[0]["key"])
        if dependents and not self.cascade:
            raise DependentsError(self.name, sorted(dependents.values()))
        return [found[0]["key"], *dependents]

    def taken(self) -> InputError:
        return InputError(f"{self.name!r} already exists. Choose another name, or use --replace.")


def _dependents(transaction: Transaction, key: str) -> dict[str, str]:
    """Lock and return the runs on a data set or with a model, and those that use them in turn."""
    found: dict[str, str] = {}
    frontier = [key]
    while frontier:
        runs = rows(
            transaction,
            """MATCH (node:GraphBag) WHERE node.key IN $keys
            CALL (node) {
                MATCH (node)<-[:ON]-(run:GraphBag:Run) RETURN run
                UNION
                MATCH (node)-[:TRAINED]->(:GraphBag)<-[:USED]-(run:GraphBag:Run) RETURN run
            }
            SET run.created = run.created
            RETURN DISTINCT run.key AS key, run.name AS name""",
            keys=frontier,
        )
        frontier = [run["key"] for run in runs if run["key"] not in found]
        found |= {run["key"]: run["name"] for run in runs}
    return found


def retire(transaction: Transaction, keys: list[str], holder: leases.Holder) -> list[str]:
    """Unpublish at once; the holder's next sweep deletes the nodes. Return the names."""
    for key in keys:
        leases.take(transaction, key, holder)
    retired = rows(
        transaction,
        """MATCH (node:GraphBag) WHERE node.key IN $keys
        CALL (node) { MATCH (node)-[link:ON|USED|SAW]->() DELETE link }
        WITH node, node.name AS name
        REMOVE node:Dataset:Run, node.name
        RETURN name""",
        keys=keys,
    )
    return [row["name"] for row in retired]
