"""One graph in its own form, with some vertices lit: a molecule, a text, a picture, or plain."""

import base64
import html
import io
import json
import re
import textwrap
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from graphbag.core import words
from graphbag.core.explanation import Explanation
from graphbag.core.graphs import GraphSet

RAISES, LOWERS = (1.0, 0.55, 0.2), (0.35, 0.65, 1.0)  # orange and blue, told apart by most eyes
FAINTEST = 0.15
MOST_DRAWN = 400  # vertices of a plain graph
# RDKit repeats these names and defaults on every stroke, which is most of a report's size.
_SVG_BULK = re.compile(
    r" class='[^']*'|;?(fill-rule:evenodd|stroke-linecap:butt|stroke-linejoin:miter"
    r"|stroke-opacity:1)(?=[;'])"
)
Colour = tuple[float, ...]


@dataclass(frozen=True)
class Drawing:
    graph: GraphSet
    source: str | None = None
    colours: Mapping[int, Colour] = field(default_factory=dict)  # by position
    pattern: Sequence[int] = ()  # the vertices of the strongest reason
    size: tuple[int, int] = (460, 320)

    @staticmethod
    def of(explanation: Explanation) -> "Drawing":
        scores = explanation.vertex_scores
        ids = explanation.graph.ids_of(0)
        strengths = scores / (np.abs(scores).max(initial=0) or 1)
        colours = {
            place: tuple(1 - abs(x) * (1 - part) for part in (RAISES if x > 0 else LOWERS))
            for place, x in enumerate(strengths.tolist())
            if abs(x) >= FAINTEST
        }
        raising = [reason for reason in explanation.reasons if reason.contribution > 0]
        # Where patterns are single superpixels, it takes a few to show what was seen.
        pattern = [
            ids.index(v)
            for reason in raising[: 1 if raising and raising[0].subgraph.inner else 5]
            for v in reason.vertices
        ]
        return Drawing(explanation.graph, explanation.source, colours, pattern)

    def to_html(self, description: str = "") -> str:
        kind = self.graph.scheme.kind
        if kind == "words" and self.source:
            spans = (
                html.escape(x)
                if c is None
                else f'<mark style="background:{_hex(c)};color:#111">{html.escape(x)}</mark>'
                for x, c in self._marked()
            )
            return f"<blockquote>{''.join(spans)}</blockquote>"
        if kind == "image" and self.source:
            stream = io.BytesIO()
            self._photograph().save(stream, "JPEG", quality=80)
            return image_tag(stream.getvalue(), "jpeg", description)
        return image_tag(self.to_bytes("svg"), "svg+xml", description)

    def to_bytes(self, format: str) -> bytes:
        """Return an `svg` or `png` file."""
        if self.graph.scheme.kind == "atoms":
            return self._molecule(format)
        from matplotlib.figure import Figure

        figure = Figure(figsize=(self.size[0] / 96, self.size[1] / 96))
        axes = figure.add_axes((0, 0, 1, 1))
        axes.set_axis_off()
        if self.source and self.graph.scheme.kind == "image":
            axes.imshow(self._photograph())
        elif self.source and self.graph.scheme.kind == "words":
            self._set_text(axes)
        else:
            self._plot(axes)
        return figure_bytes(figure, format)

    def _molecule(self, format: str) -> bytes:
        from rdkit import Chem, rdBase
        from rdkit.Chem import rdDepictor
        from rdkit.Chem.Draw import rdMolDraw2D

        from graphbag.core.molecules import to_molecule

        with rdBase.BlockLogs():
            whole = to_molecule(self.graph, self.source)
            # Hydrogens that the source spells out are no vertices; other atoms keep their order.
            options = Chem.RemoveHsParameters()
            options.removeIsotopes = options.removeDefiningBondStereo = options.removeMapped = True
            molecule = Chem.RemoveHs(whole, options, sanitize=False)
            if molecule.GetNumAtoms() != len(self.graph.vertices):
                molecule = to_molecule(self.graph)
            molecule.UpdatePropertyCache(False)
            if not self.source:  # a fragment's open valences are not hydrogens
                for atom in molecule.GetAtoms():
                    atom.SetNoImplicit(True)
                molecule.UpdatePropertyCache(False)
            else:
                Chem.KekulizeIfPossible(molecule, True)
            Chem.FastFindRings(molecule)
            rdDepictor.Compute2DCoords(molecule)
            canvas = (rdMolDraw2D.MolDraw2DSVG if format == "svg" else rdMolDraw2D.MolDraw2DCairo)(
                *(x * (1 if format == "svg" else 2) for x in self.size)
            )
            style = canvas.drawOptions()
            style.prepareMolsBeforeDrawing, style.highlightRadius = False, 0.45
            style.useBWAtomPalette() if self.colours else None
            canvas.DrawMolecule(molecule, list(self.colours), [], dict(self.colours))
            canvas.FinishDrawing()
        drawn = canvas.GetDrawingText()
        return _SVG_BULK.sub("", drawn).encode() if format == "svg" else drawn

    def _marked(self) -> Iterator[tuple[str, Colour | None]]:
        labels = self.graph.vertices.texts()
        colours = {labels[place]: colour for place, colour in self.colours.items()}
        text = " ".join(words.without_markup(self.source or "").split())
        end = 0
        for found in words.WORD.finditer(text):
            if colour := colours.get(words.normalised(found[0])):
                yield text[end : found.start()], None
                yield found[0], colour
                end = found.end()
        yield text[end:], None

    def _set_text(self, axes: Any, width: int = 72) -> None:
        """Set the text in a fixed-width face, so that a word's place follows from its position."""
        pieces = list(self._marked())
        colour_at = [colour for text, colour in pieces for _ in text]
        lines = textwrap.wrap("".join(text for text, _ in pieces), width, drop_whitespace=False)[
            :200
        ]
        axes.figure.set_size_inches((width + 3) * 10 * 0.602 / 72, (len(lines) + 1) * 0.22)
        axes.set(xlim=(-1.5, width + 1.5), ylim=(len(lines), -1))
        start = 0
        for row, line in enumerate(lines):
            axes.text(0, row, line, family="monospace", size=10, va="center", parse_math=False)
            lit = [(x, c) for x, c in enumerate(colour_at[start : start + len(line)]) if c]
            axes.barh(row, 1, 0.85, [x for x, _ in lit], color=[c for _, c in lit]) if lit else None
            start += len(line)

    def _photograph(self) -> Any:
        """Fade all but the region, and outline it in white and its pattern in orange."""
        from PIL import Image
        from skimage.segmentation import find_boundaries

        parts = {
            name: Image.open(io.BytesIO(base64.b64decode(x)), formats=("JPEG", "PNG"))
            for name, x in json.loads(self.source or "").items()
        }
        pixels = np.array(
            parts["image"].resize([2 * x for x in parts["image"].size], Image.Resampling.BICUBIC)
        )
        segments = np.asarray(parts["segments"]).repeat(2, axis=0).repeat(2, axis=1)
        pixels[segments == 0] = pixels[segments == 0] * 0.4 + 150
        pixels[find_boundaries(segments > 0)] = 255
        pattern = np.isin(segments, self.graph.vertex_ids[list(self.pattern)])
        pixels[find_boundaries(pattern)] = np.multiply(RAISES, 255)
        return Image.fromarray(pixels)

    def _plot(self, axes: Any) -> None:
        import networkx as nx
        from matplotlib.collections import LineCollection

        vertices, ends = self.graph.vertices, self.graph.ends
        if not 0 < len(vertices) <= MOST_DRAWN:
            axes.text(0.5, 0.5, f"{len(vertices):,} vertices", ha="center")
            return
        names = vertices.attribute_names
        if {"x", "y"} <= set(names) and not np.isnan(vertices.attributes).any():
            points = vertices.attributes[:, [names.index("x"), names.index("y")]]
        else:
            shape = nx.empty_graph(len(vertices))
            shape.add_edges_from(ends.tolist())
            layout = (
                nx.kamada_kawai_layout(shape)
                if nx.is_connected(shape)
                else nx.spring_layout(shape, seed=0)
            )
            points = np.array([layout[v] for v in range(len(vertices))])
        axes.add_collection(LineCollection(list(points[ends]), colors="#6b7280", zorder=1))
        fills = [self.colours.get(v, (0.93, 0.94, 0.96)) for v in range(len(points))]
        axes.scatter(
            *points.T, s=300 if len(points) < 60 else 90, c=fills, edgecolors="#6b7280", zorder=2
        )
        style = {"ha": "center", "va": "center", "parse_math": False}
        for point, label in zip(points, vertices.texts(), strict=True):
            axes.text(*point, label[:20], size=8, zorder=3, **style)
        for (u, v), label in zip(ends, self.graph.edges.texts(), strict=True):
            if self.graph.directed and u != v:
                axes.annotate(
                    "",
                    points[v],
                    points[u],
                    arrowprops={"arrowstyle": "->", "color": "#6b7280", "shrinkA": 9, "shrinkB": 9},
                )
            if u == v or len(self.graph.edges.vocabulary) > 1:
                axes.annotate(
                    "↻" * int(u == v) + label[:20],
                    (points[u] + points[v]) / 2,
                    (0, 14 if u == v else 0),
                    textcoords="offset points",
                    size=7,
                    color="#374151",
                    **style,
                )
        axes.margins(0.18)


def figure_bytes(figure: Any, format: str) -> bytes:
    import matplotlib

    stream = io.BytesIO()
    with (
        matplotlib.rc_context({"svg.fonttype": "none"}),
        warnings.catch_warnings(action="ignore"),
    ):  # of missing glyphs
        figure.savefig(stream, format=format, dpi=192)
    return stream.getvalue()


def image_tag(data: bytes, kind: str, description: str) -> str:
    """In an `img`, not even an SVG can run a script or load anything."""
    encoded = base64.b64encode(data).decode()
    return f'<img alt="{html.escape(description)}" src="data:image/{kind};base64,{encoded}">'


def _hex(colour: Colour) -> str:
    return "#" + "".join(f"{round(255 * part):02x}" for part in colour)
