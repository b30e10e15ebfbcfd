"""The constraints and the format version. Both concern nodes labelled :GraphBag alone."""

from graphbag.core.errors import StoreError
from graphbag.queries.database import Database

FORMAT_VERSION = 1


def stored_format(database: Database) -> int | None:
    """Return the store's format, or None if nothing was ever stored. Refuse a newer one."""
    found = database.read("MATCH (store:GraphBag {key: 'store'}) RETURN store.format AS format")
    if found:
        require_readable(found[0]["format"], "This store")
    return found[0]["format"] if found else None


def require_readable(version: int, what: str) -> None:
    if version > FORMAT_VERSION:
        raise StoreError(
            f"{what} has format version {version}, and this release reads up to version "
            f"{FORMAT_VERSION}. Upgrade graphbag."
        )


def create(database: Database) -> None:
    for name in ("key", "name"):
        try:
            database.write(
                f"CREATE CONSTRAINT graphbag_{name} IF NOT EXISTS "
                f"FOR (node:GraphBag) REQUIRE node.{name} IS UNIQUE"
            )
        except StoreError as error:
            # IF NOT EXISTS does not cover another process creating it at the same moment.
            if not (getattr(error.__cause__, "code", None) or "").endswith("AlreadyExists"):
                raise
    database.write(
        "MERGE (store:GraphBag {key: 'store'}) ON CREATE SET store:Store, store.format = $format",
        format=FORMAT_VERSION,
    )
