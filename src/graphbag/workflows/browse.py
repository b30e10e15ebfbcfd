"""`browse`."""

from typing import Any
from urllib.parse import quote, urlencode, urlsplit

from graphbag.core.errors import InputError
from graphbag.queries import catalog, library
from graphbag.server import browser, folders
from graphbag.server.private import PrivateServer
from graphbag.workflows.query import query_rows
from graphbag.workflows.store import Store


def browse(store: Store, name: str | None = None) -> dict[str, Any]:
    """Return a link to Neo4j Browser with a query that draws a run, by default the latest.

    The link holds no password. The graphs that it draws get their `:Vertex` nodes.
    """
    entries = [catalog.find(store.database, name)] if name else catalog.entries(store.database)
    if not entries:
        raise InputError("There is nothing to look at yet. Try `graphbag demo`.")
    subject, query = _subject(store, entries[-1])
    query_rows(store, query.name, {query.parameters[0].name: subject.name})

    address, server = store.database.address, PrivateServer()
    uri = urlsplit(address.uri)
    running = server.status() if store.is_private else None
    scheme, port = ("https", 7473) if "+s" in uri.scheme else ("http", 7474)
    page = running.browser if running else f"{scheme}://{uri.hostname}:{port}/browser/"
    cypher = query.for_browser(subject.key)
    arguments = {
        "dbms": f"{uri.scheme}://{quote(address.username)}@{uri.netloc}",
        "db": address.database,
    }
    folder = folders.private_folder(folders.home() / "browser")
    (folder / "favourites.zip").write_bytes(library.favourites())
    (folder / "graphbag.grass").write_text(browser.style_sheet(), encoding="utf-8")
    return {
        "url": f"{page}?{urlencode(arguments | {'cmd': 'edit', 'arg': cypher}, quote_via=quote)}",
        "query": cypher,
        "username": address.username,
        "password_file": str(server.password_file) if running else None,
        "favourites": str(folder / "favourites.zip"),
        "style": str(folder / "graphbag.grass"),
    }


def _subject(store: Store, entry: catalog.Entry) -> tuple[catalog.Entry, library.NamedQuery]:
    queries = library.named_queries()
    summary = entry.details["summary"]
    if entry.kind == "predict":
        return entry, queries["best-predictions"]
    if summary.get("subgraphs") or summary.get("stored"):
        return entry, queries["subgraph-in-graph"]
    dataset = catalog.find(store.database, entry.details.get("dataset", entry.name))
    return dataset, queries["some-graphs"]
