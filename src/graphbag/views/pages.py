"""HTML: the report, one explanation, and what notebooks show."""

import base64
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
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
    rows: list[list] = field(
        default_factory=list
    )  # the cells; then pairs of finding and contribution
    explanations: dict[int, Explanation] = field(default_factory=dict)  # by row
    drawings: dict[int, Drawing] = field(
        default_factory=dict
    )  # by row, where there is no explanation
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
    return (
        subgraph.to_smarts()
        if is_molecule
        else subgraph.code
        if subgraph.edges
        else subgraph.vertices[0]
    )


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
    title: str, graphs: GraphSet, captions: Sequence[Any], sources: Sequence[Any] = ()
) -> str:
    first = list(
        zip(
            graphs[:SHOWN_IN_NOTEBOOKS],
            captions,
            [*sources, *[None] * SHOWN_IN_NOTEBOOKS],
            strict=False,
        )
    )
    return _render(
        "graphs.html",
        title=title,
        figures=[(Drawing(g, source, size=THUMBNAIL), text) for g, text, source in first],
    )


def dataset_html(data: Dataset) -> str:
    return graphs_html(
        repr(data),
        data.graphs,
        data.ids[:SHOWN_IN_NOTEBOOKS].tolist(),
        data.sources[:SHOWN_IN_NOTEBOOKS].tolist(),
    )


def subgraphs_html(title: str, subgraphs: Sequence[Subgraph], captions: Sequence[str]) -> str:
    """A subgraph has no scheme, so it is drawn as a molecule if its labels are those of one."""
    from graphbag.core.molecules import BONDS, ELEMENTS

    are_molecules = all(
        set(x.vertices) <= set(ELEMENTS)
        and len({frozenset((u, v)) for u, v, bond in x.edges if u != v and bond in BONDS})
        == len(x.edges)
        > 0
        for x in subgraphs
    )
    return graphs_html(
        title, from_subgraphs(subgraphs, ATOMS if are_molecules else OPAQUE), captions
    )
