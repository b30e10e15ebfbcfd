"""The files behind a path: itself, a folder's, or an archive's. Nothing is extracted to disk."""

import gzip
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from graphbag.core.errors import InputError
from graphbag.loaders import limits

_TAR_ENDINGS = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
_DAMAGE = (EOFError, zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile)


@dataclass(frozen=True)
class File:
    name: str  # within its folder or archive, with forward slashes
    fetch: Callable[[], bytes]

    @property
    def path(self) -> PurePosixPath:
        """The name, less any `.gz`."""
        path = PurePosixPath(self.name)
        return path.with_suffix("") if path.suffix.lower() == ".gz" else path

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    def read(self) -> bytes:
        with _reading(self.name):
            data = self.fetch()
            if not self.name.lower().endswith(".gz"):
                return data
            return _read_within(gzip.GzipFile(fileobj=io.BytesIO(data)), len(data), self.name)

    def text(self) -> str:
        """Return the content with plain line ends. A stray CR among LFs is no line end."""
        try:
            text = self.read().decode("utf-8-sig")
        except UnicodeDecodeError:
            text = "\0"
        if "\0" in text:
            raise InputError(f"{self.name} is not UTF-8 text. Save it as UTF-8.")
        if "\r" not in text:
            return text
        text = text.replace("\r\n", "\n")
        return text.replace("\r", "\n" if text.count("\r") > text.count("\n") else " ")


def files_at(path: Path) -> list[File]:
    with _reading(str(path)):
        if path.is_dir():
            inside = (item for item in sorted(path.rglob("*")) if item.is_file())
            named = [(item, item.relative_to(path).as_posix()) for item in inside]
            found = [
                x for item, name in named if not _is_clutter(name) for x in _contents(item, name)
            ]
        else:
            path.stat()
            found = _contents(path, path.name)
    if not found:
        raise InputError(f"{path} holds no files.")
    return found


def _contents(path: Path, name: str) -> list[File]:
    """Return an archive's files, as if it were unpacked where it lies; or else the file itself."""
    if name.lower().endswith(".zip"):
        members = zip_members(_on_disk(path, name))
    elif name.lower().endswith(_TAR_ENDINGS):
        members = _tar_members(path)
    else:
        return [_on_disk(path, name)]
    folder = PurePosixPath(name).parent
    return [File(str(folder / x.name), x.fetch) for x in members if not _is_clutter(x.name)]


def one_file(path: Path | str) -> File:
    found = files_at(Path(path).expanduser())
    if len(found) > 1:
        raise InputError(f"{path} holds {len(found)} files, but one table is expected.")
    return found[0]


def zip_members(file: File) -> list[File]:
    data = file.read()
    with _reading(file.name):
        archive = zipfile.ZipFile(io.BytesIO(data))
    members = [member for member in archive.infolist() if not member.is_dir()]
    # zipfile never yields more than a member declares.
    _check_expansion(file.name, len(data), sum(m.file_size for m in members), len(members))
    return [
        File(member.filename.replace("\\", "/"), partial(archive.read, member))
        for member in sorted(members, key=lambda member: member.filename)
    ]


def _tar_members(path: Path) -> list[File]:
    found, total, size = [], 0, path.stat().st_size
    with tarfile.open(path) as archive:
        for count, member in enumerate(archive):
            total += member.size
            _check_expansion(path.name, size, total, count)
            if member.isfile() and (stream := archive.extractfile(member)):
                found.append(File(str(PurePosixPath(member.name)), partial(bytes, stream.read())))
    return sorted(found, key=lambda file: file.name)


def _on_disk(path: Path, name: str) -> File:
    def fetch() -> bytes:
        if path.stat().st_size > limits.FILE_BYTES:
            raise InputError(f"{name} is over the limit of {limits.FILE_BYTES:,} bytes. Split it.")
        return path.read_bytes()

    return File(name, fetch)


def _is_clutter(name: str) -> bool:
    """Is this one of the files that operating systems and editors leave about?"""
    parts = PurePosixPath(name).parts
    hidden = any(
        part.startswith((".", "~$")) or part == "__MACOSX" for part in parts if part != ".."
    )
    return hidden or not parts or parts[-1].lower() in ("thumbs.db", "desktop.ini")


def _allowance(packed: int) -> int:
    return min(limits.FILE_BYTES, max(limits.HARMLESS_BYTES, limits.EXPANSION_RATIO * packed))


def _read_within(stream: IO[bytes] | gzip.GzipFile, packed: int, name: str) -> bytes:
    data = stream.read(_allowance(packed) + 1)
    _check_expansion(name, packed, len(data), 1)
    return data


def _check_expansion(name: str, packed: int, expanded: int, members: int) -> None:
    if expanded > _allowance(packed) or members > limits.ARCHIVE_MEMBERS:
        raise InputError(
            f"{name} expands past the limit of {_allowance(packed):,} bytes or "
            f"{limits.ARCHIVE_MEMBERS:,} files. If you trust it, unpack it and load the result."
        )


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, *_DAMAGE, RuntimeError) as error:  # zipfile raises the last for a password
        cause = getattr(error, "strerror", None) or str(error).split("\n")[0]
        raise InputError(f"Cannot read {name}: {cause.rstrip('.:')}.") from None
