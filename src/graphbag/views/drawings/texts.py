"""A text with marked words."""

import html
import textwrap
from collections.abc import Iterator
from typing import Any

from graphbag.core import words
from graphbag.core.graphs import GraphSet
from graphbag.views.drawings.colours import Colour, Colours

WIDTH, MOST_LINES = 72, 200
CHARACTER_INCHES, LINE_INCHES = 10 * 0.602 / 72, 0.22  # of matplotlib's 10-point fixed-width face


def quotation(graph: GraphSet, source: str, colours: Colours) -> str:
    spans = (_span(html.escape(text), colour) for text, colour in _pieces(graph, source, colours))
    return f"<blockquote>{''.join(spans)}</blockquote>"


def _span(escaped: str, colour: Colour | None) -> str:
    if colour is None:
        return escaped
    background = bytes(round(255 * part) for part in colour).hex()
    return f'<mark style="background:#{background};color:#111">{escaped}</mark>'


def typeset(axes: Any, graph: GraphSet, source: str, colours: Colours) -> None:
    """Use a fixed-width face, so that a word's place follows from its position."""
    pieces = list(_pieces(graph, source, colours))
    colour_at = [colour for text, colour in pieces for _ in text]
    whole = "".join(text for text, _ in pieces)
    lines = textwrap.wrap(whole, WIDTH, drop_whitespace=False)[:MOST_LINES]
    axes.figure.set_size_inches((WIDTH + 3) * CHARACTER_INCHES, (len(lines) + 1) * LINE_INCHES)
    axes.set(xlim=(-1.5, WIDTH + 1.5), ylim=(len(lines), -1))
    start = 0
    for row, line in enumerate(lines):
        axes.text(0, row, line, family="monospace", size=10, va="center", parse_math=False)
        if marked := {x: c for x, c in enumerate(colour_at[start : start + len(line)]) if c}:
            axes.barh(row, 1, 0.85, list(marked), color=list(marked.values()))
        start += len(line)


def _pieces(graph: GraphSet, source: str, colours: Colours) -> Iterator[tuple[str, Colour | None]]:
    labels = graph.vertices.texts()
    colour_of = {labels[place]: colour for place, colour in colours.items()}
    text, end = " ".join(words.without_markup(source).split()), 0
    for found in words.WORD.finditer(text):
        if colour := colour_of.get(words.normalised(found[0])):
            yield text[end : found.start()], None
            yield found[0], colour
            end = found.end()
    yield text[end:], None
