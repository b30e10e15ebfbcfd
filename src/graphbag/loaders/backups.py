"""The backup file: a zip of JSON documents."""

import base64
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from graphbag.core.errors import InputError
from graphbag.loaders import limits
from graphbag.loaders.results import replacing

_BYTES = "$base64"  # no property of ours has this name
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, json.JSONDecodeError)


class Backup:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive

    def put(self, name: str, value: Any) -> None:
        text = json.dumps(value, default=lambda data: {_BYTES: base64.b64encode(data).decode()})
        self._archive.writestr(f"{name}.json", text)

    def get(self, name: str) -> Any:
        return json.loads(
            self._archive.read(f"{name}.json"),
            object_hook=lambda x: base64.b64decode(x[_BYTES]) if _BYTES in x else x,
        )


@contextmanager
def writing(path: Path) -> Iterator[Backup]:
    with (
        replacing(path) as partial,
        zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        yield Backup(archive)


@contextmanager
def reading(path: Path) -> Iterator[Backup]:
    """Open a backup, after checking all of it, so that a damaged one changes nothing."""
    try:
        with zipfile.ZipFile(path) as archive:
            if any(member.file_size > limits.FILE_BYTES for member in archive.infolist()):
                raise InputError(
                    f"{path} has a part over the limit of {limits.FILE_BYTES:,} bytes."
                )
            if archive.testzip() is not None:
                raise zipfile.BadZipFile
            yield Backup(archive)
    except _DAMAGE as error:
        raise InputError(f"{path} is damaged, or is no graphbag backup.") from error
