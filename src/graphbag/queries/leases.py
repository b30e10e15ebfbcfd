"""Leases: who may touch the nodes of something that is not published.

Everything that a writer creates has a key that starts with its root's key. While a lease names
that root, those nodes are unfinished work or leftovers; when its holder is dead, they are swept.
"""

import uuid
from contextlib import suppress
from pathlib import Path
from types import TracebackType
from typing import Self

from filelock import FileLock, Timeout

from graphbag.queries.database import Database, Transaction, rows

# A holder on another machine counts as dead after this long without a write.
EXPIRY_SECONDS = 900
DELETE_BATCH = 2_000


class Holder:
    """A writer's identity. It locks a file, so others in its home can tell that it lives."""

    def __init__(self, folder: Path) -> None:
        self.id, self.folder = uuid.uuid4().hex, folder
        self._lock = FileLock(folder / f"{self.id}.lock")

    def __enter__(self) -> Self:
        self._lock.acquire()
        (self.folder / self.id).touch()
        return self

    def __exit__(self, kind: type | None, error: object, trace: TracebackType | None) -> None:
        self._lock.release()
        if error is None:  # otherwise the file stays, as proof that its leases are dead
            self.forget(self.id)

    def forget(self, holder: str) -> None:
        for name in (holder, f"{holder}.lock"):
            (self.folder / name).unlink(missing_ok=True)

    def sees_dead(self, holder: str, idle_seconds: float) -> bool:
        if not holder.isalnum() or not (self.folder / holder).exists():
            return idle_seconds > EXPIRY_SECONDS
        with suppress(Timeout), FileLock(self.folder / f"{holder}.lock", timeout=0):
            return True
        return False


def take(transaction: Transaction, root: str, holder: Holder) -> None:
    transaction.run(
        """MERGE (lease:GraphBag {key: 'lease:' + $root})
        SET lease:Lease, lease.holder = $holder, lease.renewed = timestamp(), lease.batch = 0""",
        root=root,
        holder=holder.id,
    ).consume()


def renew(transaction: Transaction, root: str, holder: Holder, batch: int) -> int | None:
    """Lock the lease, and return the last batch written before; None if the lease is lost."""
    found = rows(
        transaction,
        """MATCH (lease:GraphBag {key: 'lease:' + $root})
        SET lease.renewed = timestamp()
        WITH lease, lease.batch AS last WHERE lease.holder = $holder
        SET lease.batch = $batch
        RETURN last""",
        root=root,
        holder=holder.id,
        batch=batch,
    )
    return found[0]["last"] if found else None


def release(transaction: Transaction, root: str) -> None:
    transaction.run("MATCH (lease:GraphBag {key: 'lease:' + $root}) DELETE lease", root=root)


def sweep(database: Database, holder: Holder) -> None:
    """Delete what dead holders left, and what this one has retired."""
    leases = database.read(
        """MATCH (lease:GraphBag) WHERE lease.key STARTS WITH 'lease:'
        RETURN substring(lease.key, 6) AS root, lease.holder AS holder,
               (timestamp() - lease.renewed) / 1000.0 AS idle"""
    )
    dead = [
        x for x in leases if x["holder"] == holder.id or holder.sees_dead(x["holder"], x["idle"])
    ]
    for lease in dead:
        claimed = database.write(
            """MATCH (lease:GraphBag {key: 'lease:' + $root})
            SET lease.renewed = timestamp()
            WITH lease WHERE lease.holder IN [$last, $holder]
            SET lease.holder = $holder
            RETURN true AS claimed""",
            root=lease["root"],
            last=lease["holder"],
            holder=holder.id,
        )
        if claimed:
            _delete_all(database, lease["root"], holder)
    for gone in {lease["holder"] for lease in dead if lease["holder"].isalnum()} - {holder.id}:
        holder.forget(gone)


def _delete_all(database: Database, root: str, holder: Holder) -> None:
    def delete_some(transaction: Transaction) -> bool:
        if renew(transaction, root, holder, 0) is None:
            return False
        [row] = rows(
            transaction,
            """MATCH (node:GraphBag) WHERE node.key STARTS WITH $root + ':'
            WITH node LIMIT $batch
            CALL (node) {
                MATCH (node)-[:HAS_VERTEX]->(vertex:GraphBag) WHERE vertex.key IS NULL
                DETACH DELETE vertex
            }
            DETACH DELETE node
            RETURN count(*) AS deleted""",
            root=root,
            batch=DELETE_BATCH,
        )
        if not row["deleted"]:
            transaction.run("MATCH (root:GraphBag {key: $root}) DETACH DELETE root", root=root)
            release(transaction, root)
        return row["deleted"] > 0

    while database.transact(delete_some):
        pass
