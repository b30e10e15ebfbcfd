"""Objects to plain arrays and JSON, and back. Nothing that is read is ever executed.

The names given to `storable`, and the attribute names of those classes, are part of the stored
format: changing one needs a migration.
"""

import dataclasses
import io
import json
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from graphbag.core.errors import StoreError

T = TypeVar("T", bound=type)
_CLASSES: dict[str, type] = {}
_NAMES: dict[type, str] = {}


def storable(name: str) -> Callable[[T], T]:
    """Let a dataclass, or an estimator with its public attributes, be stored under `name`."""

    def register(kind: T) -> T:
        _CLASSES[name], _NAMES[kind] = kind, name
        return kind

    return register


def encode(value: object) -> bytes:
    """Return an `.npz` archive: a JSON tree, and the numeric arrays that it points to."""
    arrays: dict[str, Any] = {}

    def flatten(item: Any) -> Any:
        if isinstance(item, np.generic):
            return item.item()
        if item is None or isinstance(item, bool | int | float | str):
            return item
        if isinstance(item, np.ndarray):
            if item.dtype == object:
                return {"texts": item.tolist()}
            name = f"array{len(arrays)}"
            arrays[name] = item
            return {"array": name}
        if isinstance(item, list | tuple):
            return {"tuple" if isinstance(item, tuple) else "list": [flatten(x) for x in item]}
        if isinstance(item, dict):
            return {"dict": {key: flatten(x) for key, x in item.items()}}
        if dataclasses.is_dataclass(item):
            state = {field.name: getattr(item, field.name) for field in dataclasses.fields(item)}
        else:
            state = {key: x for key, x in vars(item).items() if not key.startswith("_")}
        return {"object": [_NAMES[type(item)], flatten(state)]}

    tree = np.frombuffer(json.dumps(flatten(value)).encode(), np.uint8)
    archive = io.BytesIO()
    np.savez(archive, tree=tree, **arrays)
    return archive.getvalue()


def decode(data: bytes) -> Any:
    archive = np.load(io.BytesIO(data), allow_pickle=False)

    def rebuild(item: Any) -> Any:
        if not isinstance(item, dict):
            return item
        [(tag, content)] = item.items()
        if tag == "array":
            return archive[content]
        if tag == "texts":
            return np.array(content, dtype=object)
        if tag == "dict":
            return {key: rebuild(x) for key, x in content.items()}
        if tag == "object":
            return _instance(content[0], rebuild(content[1]))
        return (tuple if tag == "tuple" else list)(rebuild(x) for x in content)

    return rebuild(json.loads(archive["tree"].tobytes()))


def _instance(name: str, state: dict[str, Any]) -> Any:
    if name not in _CLASSES:
        raise StoreError(f"The store holds a {name!r}, unknown to this release. Upgrade graphbag.")
    instance: Any = object.__new__(_CLASSES[name])
    vars(instance).update(state)
    return instance
