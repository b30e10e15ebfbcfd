"""`connect` and `Store`: all that the commands do, from Python."""

import os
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

        workers = client.nthreads() if self.is_private and (client := dask_client()) else ()
        if any(
            urlsplit(x).scheme != "inproc" and urlsplit(x).hostname not in LOOPBACK for x in workers
        ):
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


def users_address(
    env_file: Path | str | None,
    uri: str | None = None,
    username: str | None = None,
    password: str | None = None,
    database: str | None = None,
) -> Address | None:
    """Return the user's own server, if one is named."""
    settings: dict[str, Any] = dict(os.environ)
    if env_file:
        named = _read_env_file(Path(env_file).expanduser())
        # Never send one server the password, or database name, that was meant for another.
        same_server = settings.get("NEO4J_URI", named["NEO4J_URI"]) == named["NEO4J_URI"]
        settings = (settings if same_server else {}) | named
    if uri and settings.get("NEO4J_URI", uri) != uri:
        settings = {}
    uri = uri or settings.get("NEO4J_URI")
    if not uri:
        return None
    return Address(
        uri,
        username or settings.get("NEO4J_USERNAME") or settings.get("NEO4J_USER") or "neo4j",
        password or settings.get("NEO4J_PASSWORD") or "",
        database or settings.get("NEO4J_DATABASE") or "neo4j",
    )


def _read_env_file(path: Path) -> dict[str, Any]:
    from dotenv import dotenv_values

    if not path.is_file():
        raise InputError(f"There is no file {path}. Check --env-file.")
    try:
        named = dotenv_values(path, interpolate=False, encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    if not named.get("NEO4J_URI"):
        raise InputError(f"{path} does not set NEO4J_URI. Add it, or leave out --env-file.")
    return named
