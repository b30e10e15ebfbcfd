"""SDF files, `.smi` files, and tables with a column of SMILES."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from rdkit import Chem, rdBase

from graphbag.core import progress
from graphbag.core.errors import InputError
from graphbag.core.graphs import GraphSet
from graphbag.core.molecules import MoleculeSetBuilder, parse_molecule, perceived
from graphbag.loaders import columns
from graphbag.loaders.files import File
from graphbag.loaders.records import Reading, Records
from graphbag.loaders.tables import Table, folded

CHUNK = 10_000
_SEPARATOR = re.compile(r"^\$\$\$\$[^\n]*\n?", re.MULTILINE)
_COUNTS_LINE = re.compile(r"^[ \d]{6,}.*V[23]000 *$|^[ \d]{2}\d[ \d]{2}\d[ \d]*$", re.MULTILINE)
_PROPERTY = re.compile(r"^>[^<\n]*<([^>\n]*)>.*\n((?:(?!>.*<).*\S.*\n?)*)", re.MULTILINE)


def read_sdf(file: File, reading: Reading) -> Records:
    blocks, properties, lines, line = [], [], [], 1
    for record in _SEPARATOR.split(file.text()):
        if record.strip():
            block, end, rest = record.partition("M  END")
            blocks.append(_with_three_header_lines(block + end) + "\n")
            properties.append(dict(_PROPERTY.findall(rest)))
            lines.append(line)
        line += record.count("\n") + 1
    table = Table.of_mappings(file.name, properties, lines)
    titles = [block[: block.index("\n")].strip() for block in blocks]
    ids = table.require(reading.options.id_column) if reading.options.id_column else titles
    if not any(ids):
        ids = table.find(*columns.ID) or titles
    records = _records(blocks, ids, table, reading, first_atom=1)
    records.classes = records.fields.find("value") if records.fields else None  # as NCI's sets do
    return records


def _with_three_header_lines(block: str) -> str:
    """Editors add and drop blank lines, but the counts must be a record's fourth line."""
    counts = next((m for m in _COUNTS_LINE.finditer(block) if "V" in m[0]), None)
    lines = block.split("\n", 4)
    if counts is None and len(lines) > 3 and _COUNTS_LINE.fullmatch(lines[3]):
        return block
    counts = counts or _COUNTS_LINE.search(block)
    if counts is None:
        return block
    header = block[: counts.start()].split("\n")[:-1]
    if len(header) != 3:
        header = [next(filter(str.strip, header), ""), "", ""]
    body = [line for line in block[counts.start() :].split("\n") if line.strip()]
    return "\n".join(header + body)


def read_smi(file: File, reading: Reading) -> Records:
    """Each line is a SMILES and, after white space, its name; a header makes it a table."""
    numbered = [(n, x.strip()) for n, x in enumerate(file.text().split("\n"), start=1)]
    numbered = [(n, line) for n, line in numbered if line and not line.startswith("#")]
    header: Sequence[str] = ("smiles", "name")
    if numbered and folded(numbered[0][1].split()[0]) in map(folded, columns.SMILES):
        header = _cells(numbered.pop(0)[1], -1)
    rows = [_cells(line, len(header) - 1) for _, line in numbered]
    cells = [[row[i] if i < len(row) else "" for row in rows] for i in range(len(header))]
    return read_smiles_table(Table(file.name, header, cells, [n for n, _ in numbered]), reading)


def _cells(line: str, most: int) -> list[str]:
    return [cell.strip() for cell in line.split("\t")] if "\t" in line else line.split(None, most)


def read_smiles_table(table: Table, reading: Reading) -> Records:
    options = reading.options
    smiles = table.require(*([options.smiles_column] if options.smiles_column else columns.SMILES))
    return _records(smiles, columns.graph_ids(table, options), table, reading, first_atom=0)


def _records(
    texts: Sequence[str], ids: Sequence[str] | None, table: Table, reading: Reading, first_atom: int
) -> Records:
    parts, kept, unusual = [], [], 0
    with rdBase.BlockLogs(), progress.task("Reading molecules", len(texts)) as advance:
        for start in range(0, max(len(texts), 1), CHUNK):
            builder = MoleculeSetBuilder()
            for row, text in enumerate(texts[start : start + CHUNK], start):
                try:
                    builder.add(_parser(text))
                    kept.append(row)
                except InputError as error:
                    shown = "" if "\n" in text or not text else f" ({text[:60]!r})"
                    reading.reject(
                        table.place(row), f"{error}{shown}", ids[row] if ids else str(row + 1)
                    )
            parts.append(builder.build(first_atom))
            unusual += builder.unusual
            advance(min(CHUNK, len(texts) - start))
    reading.count(
        unusual, "molecules that RDKit's sanitiser rejects are loaded as they are written."
    )
    sources = [texts[row] for row in kept]
    return Records(
        GraphSet.concatenate(parts),
        [row + 1 for row in kept],
        [ids[row] for row in kept] if ids else None,
        sources=sources,
        fields=table.take(kept),
        same=lambda a, b: (
            sources[a] == sources[b] or _canonical(sources[a]) == _canonical(sources[b])
        ),
    )


def _parser(text: str) -> Callable[[], Any]:
    if not text:
        raise InputError("there is no SMILES")
    return partial(parse_molecule, text)


def _canonical(text: str) -> str:
    with rdBase.BlockLogs():
        return Chem.MolToSmiles(perceived(_parser(text))[0])
