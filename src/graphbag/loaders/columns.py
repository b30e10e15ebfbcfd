"""The usual names of columns, best first. Case, spaces and punctuation are ignored."""

from collections.abc import Sequence

from graphbag.loaders.records import Options
from graphbag.loaders.tables import Table

SMILES = ("smiles", "canonical_smiles", "isomeric_smiles", "smi", "smiles_string")
BAG = ("bag", "bag_id", "pool", "pool_id")
FILE = ("file", "filename", "image", "path")
ID = (
    *("graph", "graph_id", "id", "molecule_id", "mol_id", "compound_id", "molecule_chembl_id"),
    *("doi", *FILE, "name", "molecule", "compound"),
)
LABEL = ("label", "class", "bag_label", "graph_label")
TEXT = ("text", "review", "review_text", "abstract", "body", "content", "comment")
REFERENCES = ("references", "cites", "refs")
GRAPH = ("graph", "graph_id")
VERTEX = ("vertex", "node", "vertex_id", "node_id", "id")
SOURCE, TARGET = ("source", "src", "from", "u"), ("target", "dst", "to", "v")
SPLIT = ("split",)


def expected(options: Options) -> list[str | None]:
    """Return the names by which a header can be told from a title or a row of data."""
    chosen = [value for name, value in vars(options).items() if name.endswith("_column")]
    return [*chosen, *SMILES, *BAG, *ID, *LABEL, *SPLIT, *TEXT, *REFERENCES, *SOURCE, *TARGET]


def graph_ids(table: Table, options: Options) -> Sequence[str] | None:
    taken = {table.name_of(options.bag_column), table.name_of(options.smiles_column)} - {None}
    return table.chosen(
        options.id_column, [name for name in ID if table.name_of(name) not in taken]
    )
