"""`delete`."""

from typing import Any

from graphbag.queries import catalog, leases
from graphbag.queries.database import Transaction
from graphbag.workflows.store import Store


def delete(store: Store, name: str, *, cascade: bool = False) -> dict[str, Any]:
    """Delete a data set or run. If runs depend on it, `cascade` must allow deleting them too."""
    claim = catalog.Claim(name, replace=True, cascade=cascade)
    deleted: list[str] = []

    def retire(transaction: Transaction) -> None:
        # A retry after a lost answer finds nothing left to retire.
        deleted[:] = catalog.retire(transaction, claim.check(transaction, None), holder) or deleted

    with leases.Holder(store.prepare_to_write()) as holder:
        leases.sweep(store.database, holder)  # finish an earlier delete that was interrupted
        catalog.find(store.database, name)
        store.database.transact(retire)
        leases.sweep(store.database, holder)
    return {"deleted": sorted(deleted)}
