"""Writing results to files: whole or not at all, and with no cell that is a formula."""

import csv
import json
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from graphbag.core.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

TABLE_SUFFIXES = (".csv", ".tsv", ".json", ".parquet")
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def output_path(path: Path | str, suffixes: Sequence[str]) -> Path:
    """Check where a result is to go, before the work of making it."""
    path = Path(path).expanduser()
    if path.suffix.lower() not in suffixes:
        raise InputError(f"The name {path.name!r} must end in one of {', '.join(suffixes)}.")
    if not path.parent.is_dir() or path.is_dir():
        raise InputError(f"Cannot write {path}: it must be a file in a folder that exists.")
    return path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary name, which becomes `path` if all goes well."""
    partial = path.with_name(f".{uuid.uuid4().hex}{path.suffix}")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_table(table: "pd.DataFrame", path: Path) -> None:
    suffix = path.suffix.lower()
    with replacing(path) as partial:
        if suffix == ".parquet":
            table.to_parquet(partial, index=False)
            return
        plain = table.astype(object).where(table.notna(), None)
        with partial.open("w", encoding="utf-8", newline="") as stream:
            if suffix == ".json":
                json.dump(plain.to_dict("records"), stream, ensure_ascii=False)
            else:
                rows = plain.itertuples(index=False, name=None)
                write_csv(stream, list(table.columns), rows, "\t" if suffix == ".tsv" else ",")


def write_csv(
    stream: IO[str], header: Sequence[str], rows: Iterable[Iterable[Any]], separator: str = ","
) -> None:
    # Quoting all text keeps a spreadsheet that splits on another sign from finding a formula.
    writer = csv.writer(stream, delimiter=separator, lineterminator="\n")
    quoting = csv.writer(
        stream, delimiter=separator, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC
    )
    writer.writerow(map(_inert, header))
    for row in rows:
        cells = list(map(_inert, row))
        risky = any(isinstance(x, str) and (";" in x or "\t" in x or "\r" in x) for x in cells)
        (quoting if risky else writer).writerow(cells)


def _inert(cell: Any) -> Any:
    if isinstance(cell, list | dict):
        return json.dumps(cell, ensure_ascii=False)
    if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS):
        return cell if cell[0] == "-" and cell[1:].replace(".", "", 1).isdigit() else f"'{cell}"
    return cell
