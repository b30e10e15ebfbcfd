"""Writing a data set or run in many transactions, and publishing it in one."""

import uuid
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from graphbag.core.errors import GraphbagError, StoreError
from graphbag.queries import catalog, leases
from graphbag.queries.database import Database, Transaction, rows

BATCH = 5_000
CHUNK_BYTES = 1 << 22
Column = Sequence[Any] | np.ndarray


def key_prefix(root: str, label: str) -> str:
    """The start of the keys of a root's nodes of one label. Each ends in its ordinal."""
    return f"{root}:{label}:"


class Targets:
    """A column of nodes, by their ordinals among one root's nodes of one label."""

    def __init__(self, root: str, label: str, ordinals: Column) -> None:
        self.prefix, self.ordinals = key_prefix(root, label), ordinals


class NewNodes(NamedTuple):
    """Nodes to create: their label, the link that leads to each, and a column a property."""

    label: str
    link: str
    properties: Mapping[str, Column]

    @property
    def columns(self) -> dict[str, Column]:
        return {f"{self.label}_{name}": column for name, column in self.properties.items()}

    def creation(self, parent: str) -> str:
        """Return the clause that creates row `i` as a variable named like the label."""
        label = self.label
        key = f"$keys.{label} + toString($firsts.{label} + $start + i)"
        values = "".join(f", {name}: $columns.{label}_{name}[i]" for name in self.properties)
        return (
            f"CREATE ({parent})-[:{self.link}]->({label}:GraphBag:{label} {{key: {key}{values}}})"
        )


class Draft:
    """Nodes under a root that has no name yet. Labels, types and property names are always ours;
    the user's text travels in parameters alone."""

    def __init__(self, database: Database, holder: leases.Holder, claim: catalog.Claim, label: str):
        self.database, self.key = database, uuid.uuid4().hex
        self._holder, self._claim, self._label = holder, claim, label
        self._batch = 0
        self._counts: Counter[str] = Counter()  # of the nodes of each label so far

    def begin(self) -> None:
        def work(transaction: Transaction) -> None:
            leases.take(transaction, self.key, self._holder)
            transaction.run("MERGE (:GraphBag {key: $key})", key=self.key)

        self.database.transact(work)

    def write(self, cypher: str, /, **parameters: Any) -> None:
        """Write one batch, exactly once: the lease remembers the last that was committed."""
        self._batch += 1
        self.database.transact(lambda tx: self.write_once(tx, self._batch, cypher, parameters))

    def write_once(self, transaction: Transaction, batch: int, cypher: str, values: dict) -> None:
        last = leases.renew(transaction, self.key, self._holder, batch)
        if last is None:
            raise self._lost()
        if last < batch:
            transaction.run(cypher, values).consume()

    def nodes(
        self,
        label: str,
        link: str,
        properties: Mapping[str, Column],
        parents: Targets | None = None,
        **links: Targets,
    ) -> None:
        """Create nodes, each reached by `link` from the root or its parent, with links onward."""
        onward = " ".join(f"CREATE ({label})-[:{name}]->({name}_)" for name in links)
        ends = links | ({"parent": parents} if parents else {})
        self._create([NewNodes(label, link, properties)], ends, onward)

    def pairs(self, sources: NewNodes, link: str, targets: NewNodes) -> None:
        """Create nodes under the root in linked pairs, which saves looking the targets up."""
        self._create(
            [targets, sources], {}, f"CREATE ({sources.label})-[:{link}]->({targets.label})"
        )

    def _create(self, kinds: list[NewNodes], ends: Mapping[str, Targets], linking: str) -> None:
        columns = {name: column for kind in kinds for name, column in kind.columns.items()}
        firsts = {kind.label: self._counts[kind.label] for kind in kinds}
        self._counts.update(dict.fromkeys(firsts, len(next(iter(columns.values())))))
        self._in_batches(
            f"""{"" if "parent" in ends else "MATCH (parent_:GraphBag {key: $root})"}
            {_each_row(ends)}
            {" ".join(kind.creation("parent_") for kind in kinds)}
            {linking}""",
            columns,
            ends,
            root=self.key,
            keys={label: key_prefix(self.key, label) for label in firsts},
            firsts=firsts,
        )

    def links(self, link: str, sources: Targets, targets: Targets, **properties: Column) -> None:
        ends = {"source": sources, "target": targets}
        values = ", ".join(f"{name}: $columns.{name}[i]" for name in properties)
        cypher = f"{_each_row(ends)} CREATE (source_)-[:{link} {{{values}}}]->(target_)"
        self._in_batches(cypher, properties, ends)

    def blob(self, data: bytes, owner: str | None = None) -> None:
        """Store the draft's one byte string, under the root or under its first `owner` node."""
        for start in range(0, len(data), CHUNK_BYTES):
            parents = self.own(owner, [0]) if owner else None
            self.nodes(
                "Chunk", "HAS_CHUNK", {"bytes": [data[start : start + CHUNK_BYTES]]}, parents
            )

    def own(self, label: str, ordinals: Column) -> Targets:
        return Targets(self.key, label, ordinals)

    def _in_batches(
        self, cypher: str, columns: Mapping[str, Column], ends: Mapping[str, Targets], **fixed: Any
    ) -> None:
        prefixes = {name: end.prefix for name, end in ends.items()}
        ordinals = {name: end.ordinals for name, end in ends.items()}
        total = len(next(iter({**columns, **ordinals}.values())))
        for start in range(0, total, BATCH):
            self.write(
                cypher,
                columns=_sliced(columns, start),
                ordinals=_sliced(ordinals, start),
                prefixes=prefixes,
                start=start,
                count=min(BATCH, total - start),
                **fixed,
            )

    def publish(self, properties: Mapping[str, Any], **links: str) -> None:
        """Give the root its name, and link it to the published nodes with the given keys."""

        def work(transaction: Transaction) -> None:
            if leases.renew(transaction, self.key, self._holder, self._batch) is None:
                named = "MATCH (root:GraphBag {key: $key}) WHERE root.name IS NOT NULL RETURN 1"
                if rows(transaction, named, key=self.key):
                    return  # an earlier attempt was committed, and its answer lost
                raise self._lost()
            gone = self._claim.check(transaction, self._label == "Dataset")
            catalog.retire(transaction, gone, self._holder)
            for link, target in links.items():
                self._link_to_published(transaction, link, target)
            transaction.run(
                f"""MATCH (root:GraphBag {{key: $key}})
                SET root:{self._label}, root.created = toString(datetime()), root += $properties""",
                key=self.key,
                properties={**properties, "name": self._claim.name},
            ).consume()
            leases.release(transaction, self.key)

        try:
            self.database.transact(work)
        except StoreError as error:
            if getattr(error.__cause__, "code", "").endswith("ConstraintValidationFailed"):
                raise self._claim.taken() from None
            raise

    def _link_to_published(self, transaction: Transaction, link: str, target: str) -> None:
        linked = rows(
            transaction,
            f"""MATCH (owner:GraphBag {{key: split($target, ':')[0]}})
            SET owner.created = owner.created
            WITH owner WHERE owner.name IS NOT NULL
            MATCH (root:GraphBag {{key: $key}}), (target:GraphBag {{key: $target}})
            CREATE (root)-[:{link}]->(target)
            RETURN 1""",
            key=self.key,
            target=target,
        )
        if not linked:
            raise StoreError(
                "The data set or model was deleted or replaced while this run used it."
            )

    def _lost(self) -> StoreError:
        return StoreError(
            "This write stalled for so long that it was given up. Repeat the command."
        )


def _each_row(ends: Mapping[str, Targets]) -> str:
    """Loop `i` over a batch, and find each end as a variable: its name and an underscore."""
    return "UNWIND range(0, $count - 1) AS i " + " ".join(
        f"MATCH ({name}_:GraphBag {{key: $prefixes.{name} + toString($ordinals.{name}[i])}})"
        for name in ends
    )


def _sliced(columns: Mapping[str, Column], start: int) -> dict[str, list]:
    parts = {name: column[start : start + BATCH] for name, column in columns.items()}
    return {name: x.tolist() if isinstance(x, np.ndarray) else list(x) for name, x in parts.items()}


def read_blob(database: Database, root: str) -> bytes:
    chunks: list[bytes] = []
    while found := database.read(
        "MATCH (chunk:GraphBag {key: $key}) RETURN chunk.bytes AS bytes",
        key=f"{key_prefix(root, 'Chunk')}{len(chunks)}",
    ):
        chunks.append(found[0]["bytes"])
    require_published(database, root)
    return b"".join(chunks)


def require_published(database: Database, root: str) -> None:
    """Call after reading: what still has its name was whole all the while."""
    if not database.read(
        "MATCH (root:GraphBag {key: $key}) WHERE root.name IS NOT NULL RETURN 1", key=root
    ):
        raise StoreError("What this command was reading has just been deleted or replaced.")


@contextmanager
def drafting(database: Database, folder: Path, claim: catalog.Claim, label: str) -> Iterator[Draft]:
    """Yield a new draft. Leftovers are swept before it, and what it replaced or left, after."""
    with leases.Holder(folder) as holder:
        leases.sweep(database, holder)
        draft = Draft(database, holder, claim, label)
        draft.begin()
        try:
            yield draft
        except GraphbagError as error:
            if error.__cause__ is None:  # the server is well, so tidy up now
                with suppress(StoreError):
                    leases.sweep(database, holder)
            raise
        leases.sweep(database, holder)
