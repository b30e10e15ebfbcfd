"""What a graph format cannot hold, in a JSON file beside it: bags, labels, ids and the like."""

import base64
import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from graphbag.core import codec
from graphbag.core.bags import BagSet
from graphbag.core.dataset import BAG_COLUMNS, GRAPH_COLUMNS, Dataset
from graphbag.core.errors import InputError
from graphbag.core.graphs import Elements, GraphSet
from graphbag.core.schemes import LabelScheme
from graphbag.loaders.files import File

SUFFIX = ".graphbag.json"
VERSION = 1


def digest(texts: Iterable[str]) -> str:
    """Fingerprint the exported files, whatever has happened to their white space."""
    return hashlib.sha256(
        "".join(sorted("".join(text.split()) for text in texts)).encode()
    ).hexdigest()


def describe(data: Dataset, files: Mapping[str, str], legends: Mapping[str, Any]) -> str:
    graphs = data.graphs
    content = {
        "version": VERSION,
        "files": list(files),
        "sha256": digest(files.values()),
        **legends,
        **{name: getattr(data, name).tolist() for name in (*GRAPH_COLUMNS, *BAG_COLUMNS)},
        "bag_offsets": data.bags.offsets.tolist(),
        "bag_members": data.bags.members.tolist(),
        "directed": graphs.directed,
        "scheme": base64.b64encode(codec.encode(graphs.scheme)).decode(),
        "vertex_ids": graphs.vertex_ids.tolist(),
        "id_names": list(map(str, graphs.id_names)),
        "vertex_attributes": _attribute_columns(graphs.vertices),
        "edge_attributes": _attribute_columns(graphs.edges),
    }
    return json.dumps(content, ensure_ascii=False)


def _attribute_columns(part: Elements) -> dict[str, list]:
    values = part.attributes.astype(object)
    values[np.isnan(part.attributes)] = None
    return dict(zip(part.attribute_names, values.T.tolist(), strict=True))


def _are_positions(values: np.ndarray, length: int) -> bool:
    return bool(((values >= 0) & (values < length)).all())


class Sidecar:
    def __init__(self, file: File, others: list[File]) -> None:
        self._name = file.name
        try:
            self._content = json.loads(file.text())
            version = int(self._content["version"])
            self.directed = bool(self._content["directed"])
            # A file that was renamed along with its sidecar is still the same file.
            listed = [file for file in others if file.path.name in self._content["files"]]
            self.files = others if len(others) == 1 else listed
            unchanged = digest(x.text() for x in self.files) == self._content["sha256"]
        except (ValueError, KeyError, TypeError, RecursionError):
            raise self._unusable("is damaged") from None
        if not unchanged:
            raise self._unusable("no longer matches its graphs")
        if version > VERSION:
            raise self._unusable("is from a newer release")

    def restore(self, graphs: GraphSet) -> Dataset:
        notes = [f"Bags, labels and ids are from {self._name}."]
        try:
            columns = {name: self._content[name] for name in (*GRAPH_COLUMNS, *BAG_COLUMNS)}
            return Dataset.of(self._bags(self._graphs(graphs)), notes, **columns)
        except Exception as error:  # any field may be missing, or of any kind
            raise self._unusable("is damaged") from error

    def _graphs(self, plain: GraphSet) -> GraphSet:
        scheme = codec.decode(base64.b64decode(self._content["scheme"]))
        ids = np.array(self._content["vertex_ids"], dtype=np.int64).reshape(len(plain.vertices))
        names = tuple(self._content["id_names"])
        if not isinstance(scheme, LabelScheme) or (names and not _are_positions(ids, len(names))):
            raise ValueError
        vertices = self._restored("vertex", plain.vertices)
        edges = self._restored("edge", plain.edges)
        return GraphSet(vertices, edges, plain.ends, ids, names, self.directed, scheme)

    def _bags(self, graphs: GraphSet) -> BagSet:
        offsets = np.array(self._content["bag_offsets"], dtype=np.int64)
        members = np.array(self._content["bag_members"], dtype=np.int64)
        covers = (np.diff(offsets) > 0).all() and (offsets[0], offsets[-1]) == (0, len(members))
        if not covers or not _are_positions(members, len(graphs)):
            raise ValueError
        return BagSet(graphs, offsets, members)

    def _restored(self, kind: str, part: Elements) -> Elements:
        legend = self._content.get(f"{kind}_labels", {})
        table = self._content[f"{kind}_attributes"]
        attributes = np.array(list(table.values()), dtype=float).reshape(len(table), len(part)).T
        vocabulary = tuple(str(legend.get(label, label)) for label in part.vocabulary)
        return replace(
            part, vocabulary=vocabulary, attributes=attributes.copy(), attribute_names=tuple(table)
        )

    def _unusable(self, why: str) -> InputError:
        return InputError(f"{self._name} {why}. Move it away to load the graphs alone.")
