"""Domain: the graphs that a model can make sense of."""

from dataclasses import dataclass

import numpy as np

from graphbag.core.codec import storable
from graphbag.core.errors import InputError, some
from graphbag.core.graphs import GraphSet, recode
from graphbag.core.schemes import LabelScheme


@storable("domain")
@dataclass(frozen=True)
class Domain:
    """What a model was trained on, so that it can refuse graphs it would make nonsense of."""

    scheme: LabelScheme
    directed: bool
    vertex_labels: tuple[str, ...]
    edge_labels: tuple[str, ...]

    @staticmethod
    def of(graphs: GraphSet) -> "Domain":
        vertex_labels, edge_labels = (
            tuple(part.vocabulary[code] for code in np.flatnonzero(np.bincount(part.labels)))
            for part in (graphs.vertices, graphs.edges)
        )
        return Domain(graphs.scheme, graphs.directed, vertex_labels, edge_labels)

    def admit(self, graphs: GraphSet) -> None:
        self.scheme.require_same(graphs.scheme)
        if graphs.directed != self.directed:
            raise InputError(
                f"The model was trained on {'' if self.directed else 'un'}directed graphs, "
                "and these are not. Load them the same way."
            )
        # A codebook vouches for its labels, however rare, and one odd salt is still a molecule.
        if self.scheme.codebook or (self.scheme.kind == "atoms" and len(graphs.vertices) < 50):
            return
        for name, part, seen in (
            ("vertex", graphs.vertices, self.vertex_labels),
            ("edge", graphs.edges, self.edge_labels),
        ):
            unseen = recode(part.vocabulary, seen)[part.labels] < 0
            # Where labels are names, such as paper ids, most are new in any new graph.
            if len(seen) < OPEN_VOCABULARY and unseen.sum() > len(unseen) / 2:
                raise InputError(
                    f"Most {name} labels here are new to the model "
                    f"({some(dict.fromkeys(part.texts(unseen)), 4)}; it knows {some(seen, 4)}). "
                    "Label the graphs as the training graphs were."
                )


OPEN_VOCABULARY = 1000
