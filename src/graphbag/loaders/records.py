"""What a reader is asked for, and what it hands back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from graphbag.core.errors import InputError
from graphbag.core.graphs import GraphSet
from graphbag.core.schemes import LabelScheme
from graphbag.loaders.tables import Table

Values = str | int | float | bool | Sequence[str | int | float | bool]


@dataclass(frozen=True, kw_only=True)
class Options:
    """The options of `graphbag load` and `graphbag.read`. docs/inputs.md explains each."""

    format: str | None = None
    bags: Path | str | None = None
    bag_column: str | None = None
    label_column: str | None = None
    id_column: str | None = None
    smiles_column: str | None = None
    text_column: str | None = None
    references_column: str | None = None
    stop_words: Path | str | None = None
    edges: str | None = None
    colours: str | None = None
    vertices: Path | str | None = None
    vertex_label: str | None = None
    edge_label: str | None = None
    positive: Values = ()
    negative: Values = ()
    directed: bool = False
    skip_invalid: bool = False
    subset: str | None = None
    class_map: Path | str | None = None
    like: LabelScheme | None = None


class Reading:
    """One load in progress: its options, and what there will be to tell the user."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.notes: list[str] = []
        self.skipped: list[str] = []
        self.skipped_ids: set[str] = set()

    def reject(self, place: str, cause: object, graph_id: str | None = None) -> None:
        """Refuse the input because of one record, or else list that record as skipped."""
        problem = f"{place}: {str(cause).rstrip('.')}."
        if not self.options.skip_invalid:
            raise InputError(f"{problem} Mend it, or use --skip-invalid.") from None
        self.skipped.append(problem)
        self.skipped_ids.add(graph_id or "")

    def count(self, number: int, remark: str) -> None:
        if number:
            self.notes.append(f"{number:,} {remark}")


@dataclass
class Records:
    """Graphs as a file lists them, before repeats are merged and bags are made."""

    graphs: GraphSet
    numbers: Sequence[int]  # each one's position in the file, which serves if `ids` do not
    ids: Sequence[str] | None = None
    classes: Sequence[str] | None = None
    splits: Sequence[str] | None = None
    sources: Sequence[str] | None = None
    fields: Table | None = None  # a row for each graph: the file's other columns or properties
    same: Callable[[int, int], bool] | None = None  # are two records of one id the same graph?
    bags: list[tuple[int, list[int]]] = field(default_factory=list)  # a record, and its members
    bag_aliases: Mapping[str, str] | None = None  # if a table's ids name bags: each name's bag
