"""HTML: the report, one explanation, and what notebooks show."""

import base64
import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import repeat
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from graphbag.core.building import from_subgraphs
from graphbag.core.dataset import Dataset
from graphbag.core.explanation import Explanation
from graphbag.core.graphs import GraphSet
from graphbag.core.results import Finding
from graphbag.core.schemes import ATOMS, OPAQUE
from graphbag.core.subgraph import Subgraph
from graphbag.views.drawings import Drawing
from graphbag.views.terminal import shown

THUMBNAIL = (220, 150)
SHOWN_IN_NOTEBOOKS = 6


@dataclass
class Report:
    """A run's report. Each part that is empty is left out."""

    title: str
    settings: dict[str, Any]
    commands: list[str]
    are_molecules: bool
    story: list[str] = field(default_factory=list)
    quality: list[dict[str, Any]] = field(default_factory=list)
    quality_note: str = ""
    columns: list[str] = field(default_factory=list)
    rows: list[list] = field(default_factory=list)  # cells, then pairs of finding and contribution
    explanations: dict[int, Explanation] = field(default_factory=dict)  # by row
    drawings: dict[int, Drawing] = field(default_factory=dict)  # for rows with no explanation
    findings: Sequence[Finding] = ()
    examples: dict[int, Drawing] = field(default_factory=dict)  # to show a finding by
    charts: dict[str, str] = field(default_factory=dict)
    confusion: tuple[list[str], list[list[int]]] | None = None


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("graphbag.views"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters |= {
        "shown": shown,
        "drawn": lambda x, text="": Markup(x.to_html(text)),
        "named": name_of,
    }
    environment.globals |= {"drawing_of": Drawing.of, "thumbnail": thumbnail}
    return environment


def _render(template: str, **values: Any) -> str:
    return _templates().get_template(template).render(**values)


def name_of(subgraph: Subgraph, is_molecule: bool) -> str:
    if is_molecule:
        return subgraph.to_smarts()
    return subgraph.code if subgraph.edges else subgraph.vertices[0]


def thumbnail(subgraph: Subgraph, is_molecule: bool) -> Drawing:
    return Drawing(from_subgraphs([subgraph], ATOMS if is_molecule else OPAQUE), size=THUMBNAIL)


def report_page(report: Report) -> str:
    script = _render("report.js")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return _render("report.html", report=report, script=Markup(script), script_digest=digest)


def explanation_html(explanation: Explanation) -> str:
    return _render("explanation.html", why=explanation)


def explanation_page(explanation: Explanation) -> str:
    return _render("explanation_page.html", why=explanation)


def graphs_html(
    title: str, graphs: GraphSet, captions: Iterable[Any], sources: Iterable[Any] | None = None
) -> str:
    sources = repeat(None) if sources is None else sources
    first = zip(graphs[:SHOWN_IN_NOTEBOOKS], sources, captions, strict=False)
    figures = [(Drawing(graph, source, size=THUMBNAIL), text) for graph, source, text in first]
    return _render("graphs.html", title=title, figures=figures)


def dataset_html(data: Dataset) -> str:
    return graphs_html(repr(data), data.graphs, data.ids, data.sources)


def subgraphs_html(title: str, subgraphs: Sequence[Subgraph], captions: Sequence[str]) -> str:
    scheme = ATOMS if all(map(_looks_like_a_molecule, subgraphs)) else OPAQUE
    return graphs_html(title, from_subgraphs(subgraphs, scheme), captions)


def _looks_like_a_molecule(subgraph: Subgraph) -> bool:
    """A subgraph has no scheme, so its labels must tell."""
    from graphbag.core.molecules import BONDS, ELEMENTS

    bonds = {frozenset((u, v)) for u, v, label in subgraph.edges if u != v and label in BONDS}
    return set(subgraph.vertices) <= set(ELEMENTS) and 0 < len(bonds) == len(subgraph.edges)
