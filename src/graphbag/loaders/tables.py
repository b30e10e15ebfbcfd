"""Tables of text, from CSV, TSV, xlsx, Parquet or JSON. Cells are never guessed to be numbers."""

import csv
import io
import json
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from graphbag.core.errors import InputError, some
from graphbag.loaders import limits
from graphbag.loaders.files import File, zip_members
from graphbag.loaders.nested import parse_json

SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", ".parquet", ".jsonl", ".ndjson")
HEADER_WITHIN = 30  # rows
Reject = Callable[[str, str], None]  # given a bad row's place and fault
NumberedRows = Iterable[tuple[int, Sequence[str]]]

csv.field_size_limit(limits.FILE_BYTES)


def folded(name: str) -> str:
    """Ignore the letter case, spaces and punctuation of a column's name."""
    return re.sub(r"[\W_]+", "", name.casefold())


@dataclass(frozen=True)
class Table:
    name: str
    header: Sequence[str]
    columns: Sequence[Sequence[str]]
    lines: Sequence[int]

    def __len__(self) -> int:
        return len(self.lines)

    def place(self, row: int) -> str:
        return f"{self.name}, line {self.lines[row]}"

    def take(self, rows: Sequence[int]) -> "Table":
        if len(rows) == len(self):
            return self
        columns = [[column[row] for row in rows] for column in self.columns]
        return Table(self.name, self.header, columns, [self.lines[row] for row in rows])

    def name_of(self, *names: str | None) -> str | None:
        """Return the heading of the first of these columns that the table has."""
        for name in filter(None, names):
            found = [x for x in self.header if x == name]
            found = found or [x for x in self.header if x and folded(x) == folded(name)]
            if len(found) > 1:
                raise InputError(f"{self.name} has several columns named {name!r}. Rename them.")
            if found:
                return found[0]
        return None

    def find(self, *names: str | None) -> Sequence[str] | None:
        heading = self.name_of(*names)
        return None if heading is None else self.columns[self.header.index(heading)]

    def require(self, *names: str) -> Sequence[str]:
        if (column := self.find(*names)) is None:
            raise InputError(f"{self.name} has no column {names[0]!r}. {self.header_advice()}")
        return column

    def header_advice(self) -> str:
        """For when a column is not found, which is also how a missing header shows."""
        return (
            f"Its header reads {some(self.header, 15)}; "
            "if those are data, add a row of column names above them."
        )

    def chosen(self, name: str | None, usual: Sequence[str]) -> Sequence[str] | None:
        """Return the column that the user named, or else one with a usual name, if any."""
        return self.require(name) if name else self.find(*usual)

    @staticmethod
    def of_mappings(name: str, rows: Sequence[dict[str, Any]], lines: Sequence[int]) -> "Table":
        header = list(dict.fromkeys(key for row in rows for key in row))
        columns = [[cell_text(row.get(key)) for row in rows] for key in header]
        return Table(name, [key.strip() for key in header], columns, lines)


def refuse(place: str, cause: str) -> None:
    raise InputError(f"{place}: {cause}.")


def read_table(file: File, expected: Iterable[str | None], reject: Reject = refuse) -> Table:
    """Read a table, whose header is the early row that names most of the `expected` columns."""
    names = {folded(name) for name in expected if name}
    if file.suffix == ".parquet":
        return _parquet(file)
    if file.suffix in (".jsonl", ".ndjson", ".json"):
        return _json_records(file)
    if file.suffix == ".xlsx":
        readings = _sheets(file)
    else:
        text = file.text()
        readings = [_split(file.name, text, separator) for separator in ",;\t"]
    starts = [_start(rows) for rows in readings]
    ranks = [
        (len(names.intersection(map(folded, row))), sum(map(bool, row)), -reading, -place)
        for reading, start in enumerate(starts)
        for place, (_, row) in enumerate(start)
    ]
    if not ranks:
        raise InputError(f"{file.name} is empty, or is not a table.")
    *_, reading, place = (-value for value in max(ranks))
    rows = readings[reading] if file.suffix == ".xlsx" else _split(file.name, text, ",;\t"[reading])
    return _table(file.name, islice(rows, place, None), reject)


def other_sheet(file: File, read: Table, expected: Iterable[str]) -> Table | None:
    """Return a workbook's second table, if it has one with an expected column."""
    if file.suffix != ".xlsx":
        return None
    sheets = [list(rows) for rows in _sheets(file)]
    others = [rows for rows in sheets if rows and list(read.header) not in (row for _, row in rows)]
    names = set(map(folded, expected))
    headers = (
        (rows, place)
        for rows in others
        for place, (_, row) in enumerate(rows[:HEADER_WITHIN])
        if names.intersection(map(folded, row))
    )
    return next((_table(file.name, rows[place:], refuse) for rows, place in headers), None)


def _start(rows: NumberedRows) -> list[tuple[int, Sequence[str]]]:
    start: list[tuple[int, Sequence[str]]] = []
    try:
        for row in islice(rows, HEADER_WITHIN):
            start.append(row)
    except InputError:
        pass  # quotes do not balance under the wrong separator; the right one reports it later
    return start


def _table(name: str, rows: NumberedRows, reject: Reject) -> Table:
    (_, header), *body = rows
    kept = []
    for line, row in body:
        if fault := _fault(row, header, is_last=line == body[-1][0]):
            reject(f"{name}, line {line}", fault)
        elif row != header:  # joined files repeat it
            kept.append((line, row))
    body = kept
    columns = [[row[i] if i < len(row) else "" for _, row in body] for i in range(len(header))]
    return Table(name, header, columns, [line for line, _ in body])


def _fault(row: Sequence[str], header: Sequence[str], is_last: bool) -> str | None:
    if any(row[len(header) :]):
        return (
            f"{len(row)} cells under a header of {len(header)}; quote any that holds the separator"
        )
    is_note = len(row) == 1 and len(header) > 2
    is_total = is_last and folded(row[0]) in ("total", "sum") and not all(row)
    if is_note or is_total:
        return f"{row[0][:60]!r} starts a note or a total, not a row of data"
    return None


def _split(name: str, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for row in reader:
            if any(row := [cell.strip() for cell in row]):
                yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{name}, line {line}: unbalanced quotes ({error}).") from None


def _sheets(file: File) -> list[NumberedRows]:
    import openpyxl

    zip_members(file)  # a workbook is an archive, and is held to the same limits
    try:
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(file.read()), read_only=True, data_only=True)
            sheets = []
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # some writers state them wrongly
                cells = ([cell_text(x) for x in row] for row in sheet.iter_rows(values_only=True))
                sheets.append([(n, row) for n, row in enumerate(cells, start=1) if any(row)])
    except Exception as error:  # openpyxl lets out whatever its parts raise
        raise InputError(f"{file.name} is not a readable workbook: {error}") from None
    return list(sheets)


def _parquet(file: File) -> Table:
    import pyarrow
    from pyarrow import parquet

    try:
        source = parquet.ParquetFile(pyarrow.BufferReader(file.read()))
        groups = map(source.metadata.row_group, range(source.num_row_groups))
        if sum(max(g.total_byte_size, g.num_rows * 8) for g in groups) > limits.FILE_BYTES:
            raise InputError(f"it expands past the limit of {limits.FILE_BYTES:,} bytes")
        table = source.read()
        columns = [list(map(cell_text, column.to_pylist())) for column in table.columns]
    except (pyarrow.ArrowException, OSError, ValueError) as error:
        raise InputError(f"{file.name} is not a readable Parquet file: {error}") from None
    return Table(file.name, table.column_names, columns, range(1, table.num_rows + 1))


def _json_records(file: File) -> Table:
    lines, records = parse_json(file)
    for line, record in zip(lines, records, strict=True):
        if not isinstance(record, dict):
            raise InputError(f"{file.name}, line {line}: expected an object with named fields.")
    return Table.of_mappings(file.name, records, lines)


def cell_text(value: Any) -> str:
    """Spell a typed value as it would be in a CSV file."""
    if isinstance(value, str):
        return value.strip()
    if value is None or (isinstance(value, float) and value != value):
        return ""
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
