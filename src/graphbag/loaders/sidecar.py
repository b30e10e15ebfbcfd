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
    }
    content |= {name: getattr(data, name).tolist() for name in (*GRAPH_COLUMNS, *BAG_COLUMNS)}
    content |= {
        "bag_offsets": data.bags.offsets.tolist(),
        "bag_members": data.bags.members.tolist(),
    }
    content |= {
        "directed": graphs.directed,
        "scheme": base64.b64encode(codec.encode(graphs.scheme)).decode(),
    }
    content |= {
        "vertex_ids": graphs.vertex_ids.tolist(),
        "id_names": list(map(str, graphs.id_names)),
    }
    for kind, part in (("vertex", graphs.vertices), ("edge", graphs.edges)):
        values = np.where(np.isnan(part.attributes), None, part.attributes).T.tolist()  # type: ignore[call-overload]
        content[f"{kind}_attributes"] = dict(zip(part.attribute_names, values, strict=True))
    return json.dumps(content, ensure_ascii=False)


class Sidecar:
    def __init__(self, file: File, others: list[File]) -> None:
        self._name = file.name
        try:
            self._content = json.loads(file.text())
            version = int(self._content["version"])
            self.directed = bool(self._content["directed"])
            # A file that was renamed along with its sidecar is still the same file.
            self.files = (
                others
                if len(others) == 1
                else [x for x in others if x.path.name in self._content["files"]]
            )
            unchanged = digest(x.text() for x in self.files) == self._content["sha256"]
        except (ValueError, KeyError, TypeError, RecursionError):
            raise self._unusable("is damaged") from None
        if version > VERSION or not unchanged:
            raise self._unusable(
                "is from a newer release" if unchanged else "no longer matches its graphs"
            )

    def restore(self, graphs: GraphSet) -> Dataset:
        content = self._content
        try:
            scheme = codec.decode(base64.b64decode(content["scheme"]))
            ids = np.array(content["vertex_ids"], dtype=np.int64).reshape(len(graphs.vertices))
            offsets, members = (
                np.array(content[x], dtype=np.int64) for x in ("bag_offsets", "bag_members")
            )
            sound = (np.diff(offsets) > 0).all() and (offsets[0], offsets[-1]) == (0, len(members))
            sound &= ((members >= 0) & (members < len(graphs))).all() and isinstance(
                scheme, LabelScheme
            )
            if not sound or (
                content["id_names"] and not ((ids >= 0) & (ids < len(content["id_names"]))).all()
            ):
                raise ValueError
            vertices = self._restored("vertex", graphs.vertices)
            edges = self._restored("edge", graphs.edges)
            graphs = GraphSet(
                vertices, edges, graphs.ends, ids, tuple(content["id_names"]), self.directed, scheme
            )
            columns = {name: content[name] for name in (*GRAPH_COLUMNS, *BAG_COLUMNS)}
            return Dataset.of(
                BagSet(graphs, offsets, members),
                [f"Bags, labels and ids are from {self._name}."],
                **columns,
            )
        except Exception as error:  # any field may be missing, or of any kind
            raise self._unusable("is damaged") from error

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
