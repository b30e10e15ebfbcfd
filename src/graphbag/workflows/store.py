"""`connect` and `Store`: all that the commands do, from Python."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self
from urllib.parse import urlsplit

from graphbag.core import progress
from graphbag.core.errors import InputError
from graphbag.queries import catalog, schema
from graphbag.queries.database import Address, Database
from graphbag.server import folders
from graphbag.server.private import USER, PrivateServer
from graphbag.workflows.addresses import users_address

if TYPE_CHECKING:
    from graphbag.queries.datasets import StoredDataset
    from graphbag.queries.drafts import Draft

LOOPBACK = ("127.0.0.1", "::1", "localhost")


class _Verb:
    """A method that lives in the workflow file of its name, imported when it is first used."""

    def __init__(self, module: str | None = None) -> None:
        self._module = module

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, store: "Store | None", owner: type) -> Any:
        module = import_module(f"graphbag.workflows.{self._module or self._name}")
        return getattr(module, self._name).__get__(store, owner)


class Store:
    """A connection to the Neo4j that holds data sets and runs. Use it in a `with` block."""

    load = _Verb()
    bags = _Verb()
    mine = _Verb()
    train = _Verb()
    predict = _Verb()
    explain = _Verb()
    label = _Verb()
    evaluate = _Verb()
    embed = _Verb()
    distance = _Verb()
    similar = _Verb("distance")
    export = _Verb()
    run_table = _Verb("export")
    report = _Verb()
    browse = _Verb()
    backup = _Verb()
    restore = _Verb("backup")
    query = _Verb()
    expand = _Verb()
    delete = _Verb()
    demo = _Verb()
    list = _Verb("inventory")
    show = _Verb("inventory")
    dataset = _Verb("pulling")
    model = _Verb("pulling")

    def __init__(self, address: Address, is_private: bool, scheduler: str | None = None) -> None:
        self.database, self.is_private = Database(address), is_private
        self._has_written, self._client = False, None
        try:
            self._format = schema.stored_format(self.database)
            self._client = _dask_client(scheduler) if scheduler else None
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the connection. A private server stays up."""
        self.database.close()
        if self._client:
            self._client.close()

    def require_reachable_by_workers(self) -> None:
        from graphbag.analytics.parallel import dask_client

        client = dask_client() if self.is_private else None
        workers = map(urlsplit, client.nthreads() if client else ())
        if any(x.scheme != "inproc" and x.hostname not in LOOPBACK for x in workers):
            raise InputError(
                "Workers read their own graphs, and the private server listens on loopback alone. "
                "Name a server that they can reach in NEO4J_URI."
            )

    def stored(self, dataset: str) -> "StoredDataset":
        from graphbag.queries.datasets import StoredDataset

        return StoredDataset(self.database, catalog.find(self.database, dataset, "dataset"))

    def prepare_to_write(self) -> Path:
        """Make sure of the schema, and return the folder in which writers show that they live."""
        if not self._has_written and not self.is_private:
            address = self.database.address
            progress.note(f"Writing to the database {address.database!r} at {address.uri}.")
        if self._format is None:
            schema.create(self.database)
        self._has_written, self._format = True, schema.FORMAT_VERSION
        return folders.private_folder(folders.home() / "writers")

    def claim(self, name: str, label: str, replace: bool, cascade: bool) -> catalog.Claim:
        """Refuse a name before any long work. Publishing checks it again."""
        claim = catalog.Claim(name, replace, cascade)
        self.database.transact(lambda transaction: claim.check(transaction, label == "Dataset"))
        return claim

    @contextmanager
    def drafting(self, claim: catalog.Claim, label: str) -> Iterator["Draft"]:
        from graphbag.queries.drafts import drafting

        with drafting(self.database, self.prepare_to_write(), claim, label) as draft:
            yield draft


def connect(
    uri: str | None = None,
    username: str | None = None,
    password: str | None = None,
    database: str | None = None,
    *,
    env_file: Path | str | None = None,
    scheduler: str | None = None,
) -> Store:
    """Connect to Neo4j: the server named here, in `env_file` or in `NEO4J_URI`, or a private one.

    The private server is installed and started if need be, and stays up afterwards.
    `scheduler` is the address of a Dask scheduler to compute on; an open Dask client does as well.
    """
    if address := users_address(env_file, uri, username, password, database):
        return Store(address, False, scheduler)
    server = PrivateServer().start()
    return Store(Address(server.uri, USER, server.password), True, scheduler)


def _dask_client(scheduler: str) -> Any:
    try:
        from distributed import Client

        return Client(scheduler, timeout=10)
    except ImportError:
        raise InputError(
            "--scheduler needs Dask. Install graphbag with its `cluster` extra."
        ) from None
    except (OSError, ValueError):
        raise InputError(f"No Dask scheduler answers at {scheduler}. Check --scheduler.") from None
