"""One graph in its own form, with some vertices lit: a molecule, a text, a picture, or plain."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from graphbag.core.explanation import Explanation
from graphbag.core.graphs import GraphSet
from graphbag.views.drawings import molecules, photographs, plain, texts
from graphbag.views.drawings.colours import Colours, lit
from graphbag.views.figures import figure_bytes, image_tag

PIXELS_AN_INCH = 96


@dataclass(frozen=True)
class Drawing:
    graph: GraphSet
    source: str | None = None
    colours: Colours = field(default_factory=dict)
    pattern: Sequence[int] = ()  # the vertices of the strongest reason
    size: tuple[int, int] = (460, 320)

    @staticmethod
    def of(explanation: Explanation) -> "Drawing":
        raising = [reason for reason in explanation.reasons if reason.contribution > 0]
        # Where patterns are single superpixels, it takes a few to show what was seen.
        shown = raising[:1] if raising and raising[0].subgraph.inner else raising[:5]
        ids = explanation.graph.ids_of(0)
        pattern = [ids.index(vertex) for reason in shown for vertex in reason.vertices]
        colours = lit(explanation.vertex_scores)
        return Drawing(explanation.graph, explanation.source, colours, pattern)

    def to_html(self, description: str = "") -> str:
        if self.source and self.graph.scheme.kind == "words":
            return texts.quotation(self.graph, self.source, self.colours)
        if self.source and self.graph.scheme.kind == "image":
            stream = io.BytesIO()
            photographs.outlined(self.source, self._pattern_ids).save(stream, "JPEG", quality=80)
            return image_tag(stream.getvalue(), "jpeg", description)
        return image_tag(self.to_bytes("svg"), "svg+xml", description)

    def to_bytes(self, format: str) -> bytes:
        """Return an `svg` or `png` file."""
        if self.graph.scheme.kind == "atoms":
            return molecules.draw(self.graph, self.source, self.colours, self.size, format)
        from matplotlib.figure import Figure

        width, height = self.size
        figure = Figure(figsize=(width / PIXELS_AN_INCH, height / PIXELS_AN_INCH))
        axes = figure.add_axes((0, 0, 1, 1))
        axes.set_axis_off()
        if self.source and self.graph.scheme.kind == "image":
            axes.imshow(photographs.outlined(self.source, self._pattern_ids))
        elif self.source and self.graph.scheme.kind == "words":
            texts.typeset(axes, self.graph, self.source, self.colours)
        else:
            plain.plot(axes, self.graph, self.colours)
        return figure_bytes(figure, format)

    @property
    def _pattern_ids(self) -> np.ndarray:
        return self.graph.vertex_ids[list(self.pattern)]
