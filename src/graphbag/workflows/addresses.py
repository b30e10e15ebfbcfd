"""Which server the user has named: in arguments, in a file, or in the environment."""

import os
from pathlib import Path
from typing import Any

from graphbag.core.errors import InputError
from graphbag.queries.database import Address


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
