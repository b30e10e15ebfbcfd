"""A connection to Neo4j, whose failures come out as one clear line."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, TypeVar
from urllib.parse import urlsplit

import neo4j
from neo4j import exceptions

from graphbag.core.errors import InputError, StoreError

T = TypeVar("T")
Row = dict[str, Any]
Transaction = neo4j.ManagedTransaction
OLDEST_SERVER = (5, 26)


@dataclass(frozen=True)
class Address:
    uri: str
    username: str
    password: str = field(repr=False)
    database: str = "neo4j"

    def __post_init__(self) -> None:
        if "@" in urlsplit(self.uri).netloc:
            raise InputError(
                "NEO4J_URI must not hold a user or password. "
                "Put them in NEO4J_USERNAME and NEO4J_PASSWORD."
            )


class Database:
    """`read` and `write` retry passing failures, so a write must be safe to run twice."""

    def __init__(self, address: Address) -> None:
        self.address = address
        with self._translated():
            try:
                self._driver = neo4j.GraphDatabase.driver(
                    address.uri,
                    auth=(address.username, address.password),
                    notifications_min_severity="OFF",
                    telemetry_disabled=True,
                    connection_timeout=15,
                    max_transaction_retry_time=15,
                )
            except (ValueError, exceptions.ConfigurationError):
                raise InputError(
                    f"{address.uri!r} is not a Neo4j address. Write it as bolt://HOST:7687."
                ) from None
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager()
        try:
            self._check_version()
        except BaseException:
            self.close()
            raise

    def __reduce__(self) -> tuple:
        """A cluster's worker makes a connection of its own."""
        return _connected, (self.address,)

    def close(self) -> None:
        self._driver.close()

    def read(self, cypher: str, /, **parameters: Any) -> list[Row]:
        with self.session(neo4j.READ_ACCESS) as session:
            return session.execute_read(lambda transaction: rows(transaction, cypher, **parameters))

    def write(self, cypher: str, /, **parameters: Any) -> list[Row]:
        return self.transact(lambda transaction: rows(transaction, cypher, **parameters))

    def transact(self, work: Callable[[Transaction], T]) -> T:
        with self.session(neo4j.WRITE_ACCESS) as session:
            return session.execute_write(work)

    @contextmanager
    def session(self, access: str) -> Iterator[neo4j.Session]:
        with (
            self._translated(),
            self._driver.session(
                database=self.address.database,
                default_access_mode=access,
                bookmark_manager=self._bookmarks,
            ) as session,
        ):
            yield session

    def _check_version(self) -> None:
        with self.session(neo4j.READ_ACCESS) as session:  # not retried: a wrong address fails fast
            agent = session.run("RETURN 1").consume().server.agent
        require_supported(agent)

    @contextmanager
    def _translated(self) -> Iterator[None]:
        where = self.address.uri
        try:
            yield
        except exceptions.AuthError as error:
            raise StoreError(
                f"Neo4j at {where} refused the password. Check NEO4J_USERNAME and NEO4J_PASSWORD."
            ) from error
        except (exceptions.ServiceUnavailable, exceptions.SessionExpired) as error:
            raise StoreError(
                f"Cannot reach Neo4j at {where}. Check that it is up, and repeat the command."
            ) from error
        except exceptions.Neo4jError as error:
            raise StoreError(_explained(error, self.address)) from error
        except exceptions.DriverError as error:
            raise StoreError(f"The connection to Neo4j at {where} failed: {error}") from error


@lru_cache(maxsize=4)
def _connected(address: Address) -> Database:
    return Database(address)


def rows(transaction: Transaction, cypher: str, /, **parameters: Any) -> list[Row]:
    return [dict(record) for record in transaction.run(cypher, parameters)]


def require_supported(agent: str) -> None:
    """Refuse a server, named as in `Neo4j/5.26.30`, that is too old for our Cypher."""
    version = agent.partition("/")[2].partition("-")[0].split(".")[:2]
    if all(map(str.isdigit, version)) and tuple(map(int, version)) < OLDEST_SERVER:
        raise StoreError(f"The server is {agent}, but graphbag needs Neo4j 5.26 or later.")


def _explained(error: exceptions.Neo4jError, address: Address) -> str:
    code = error.code or ""
    message = (error.message or "").split("\n")[0]
    if code.endswith("DatabaseNotFound"):
        return f"Neo4j at {address.uri} has no database {address.database!r}. Set NEO4J_DATABASE."
    if code.endswith("AccessMode"):
        return "This Cypher writes to the database. Pass --write to allow that."
    if ".DatabaseError." in code or code.endswith("DatabaseUnavailable"):
        return (
            f"Neo4j failed: {message.rstrip('.')}. If its disk is full, make room, "
            "restart it (graphbag db stop) and repeat the command."
        )
    return f"Neo4j says: {message}"
