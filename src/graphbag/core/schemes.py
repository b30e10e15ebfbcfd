"""Label schemes: when the same text in two sets of graphs means the same thing."""

from dataclasses import dataclass, field
from typing import Any

from graphbag.core.codec import storable
from graphbag.core.errors import InputError


@storable("scheme")
@dataclass(frozen=True)
class LabelScheme:
    """What the labels of a set of graphs stand for.

    `kind` is `atoms`, `words`, `image` or `opaque`. `origin` tells apart two codebooks, or two
    stored opaque sets; it is empty for atoms, and for graphs in memory, which are taken at their
    word. `codebook` holds what is needed to give new texts or images the same labels.
    """

    kind: str = "opaque"
    origin: str = ""
    codebook: dict[str, Any] = field(default_factory=dict, compare=False, repr=False)

    def require_same(self, other: "LabelScheme") -> None:
        """Refuse `other` unless its labels mean what these do."""
        if self.kind != other.kind:
            raise InputError(
                f"These graphs have {other.kind} labels, but {self.kind} labels are expected. "
                "Use data of the same kind, or train on data like this."
            )
        if self.origin and other.origin and self.origin != other.origin:
            raise InputError(
                f"The two sets of {self.kind} labels have different origins, so equal labels may "
                "mean different things. Load the new data with --like MODEL or --like DATASET."
            )


OPAQUE = LabelScheme()
ATOMS = LabelScheme("atoms")
