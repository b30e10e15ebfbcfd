"""What edit operations cost."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any

import numpy as np

from graphbag.core.codec import storable
from graphbag.core.errors import InputError, some
from graphbag.core.graphs import Elements
from graphbag.core.inputs import as_graphs


@storable("edit costs")
@dataclass(frozen=True)
class EditCosts:
    """`vertex` and `edge` are the costs of inserting or deleting one.

    A substitution costs `vertex_substitution` if the labels differ (`inf` forbids that), plus the
    Euclidean distance between the numeric attributes. `vertex_attributes` gives each attribute's
    weight, and those that it leaves out are ignored; by default all weigh `vertex_substitution`.
    The same goes for edges. `periods` names the attributes that are angles.
    """

    vertex: float = 1.0
    edge: float = 1.0
    vertex_substitution: float = 1.0
    edge_substitution: float = 1.0
    vertex_attributes: Mapping[str, float] | None = None
    edge_attributes: Mapping[str, float] | None = None
    periods: Mapping[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name, given in vars(self).items():
            is_table = name.endswith(("attributes", "periods"))
            if is_table and not isinstance(given, Mapping | None):
                raise InputError(f"{name} must map attribute names to numbers.")
            for value in (given or {}).values() if is_table else [given]:
                _require_cost(name, value)

    @staticmethod
    def from_data(graphs: Any) -> "EditCosts":
        """Unit costs, under which every attribute counts, in its own standard deviations."""
        graphs = as_graphs(graphs)
        periods = {
            name: math.pi if part is graphs.edges and not graphs.directed else math.tau
            for part in (graphs.vertices, graphs.edges)
            for name, column in zip(part.attribute_names, part.attributes.T, strict=True)
            if "angle" in name.lower() and not (np.abs(column) > math.tau).any()
        }
        return EditCosts(
            vertex_attributes=_weights(graphs.vertices, periods),
            edge_attributes=_weights(graphs.edges, periods),
            periods=periods,
        )

    def scaled(
        self, edges: float = 1, vertex_attributes: float = 1, edge_attributes: float = 1
    ) -> "EditCosts":
        """Multiply all that concerns edges, and the weights that are listed."""

        def times(weights: Mapping[str, float] | None, factor: float) -> dict | None:
            return None if weights is None else {name: x * factor for name, x in weights.items()}

        return replace(
            self,
            edge=self.edge * edges,
            edge_substitution=self.edge_substitution * edges,
            vertex_attributes=times(self.vertex_attributes, vertex_attributes),
            edge_attributes=times(self.edge_attributes, edges * edge_attributes),
        )

    def weights_for(self, kind: str, part: Elements) -> dict[str, float]:
        """Return the attributes that count among the `vertex` or `edge` attributes at hand."""
        weights = getattr(self, f"{kind}_attributes")
        substitution = getattr(self, f"{kind}_substitution")
        if weights is None:
            weights = dict.fromkeys(
                part.attribute_names, substitution if math.isfinite(substitution) else 1.0
            )
        elif len(part) and (missing := weights.keys() - set(part.attribute_names)):
            raise InputError(
                f"The costs weigh the {kind} attribute {some(sorted(missing))}, "
                f"but the graphs have {some(part.attribute_names)}. Choose other --costs."
            )
        return {name: weights[name] for name in sorted(part.attribute_names) if weights.get(name)}


def _require_cost(name: str, value: Any) -> None:
    is_valid = isinstance(value, Real) and float(value) >= 0
    if not is_valid or (value == math.inf and "substitution" not in name):
        raise InputError(f"The cost {name} must be a number of 0 or more, not {value!r}.")


def _weights(part: Elements, periods: Mapping[str, float]) -> dict[str, float]:
    """Weigh attributes by their spread, and all of them together as much as two."""
    share = math.sqrt(max(1, len(part.attribute_names) / 2))
    columns = zip(part.attribute_names, part.attributes.T, strict=True)
    return {name: 1 / _spread(column, periods.get(name)) / share for name, column in columns}


def _spread(column: np.ndarray, period: float | None) -> float:
    values = column[~np.isnan(column)]
    spread = float(values.std()) if len(values) else 0.0
    if period:
        spread = period / math.sqrt(24)
    if (values == values.round()).all():  # one rare step, such as a charge, is no outlier
        spread = max(spread, 1.0)
    return spread or 1.0


def _letter(vertex: float, edge: float, alpha: float) -> EditCosts:
    return EditCosts(alpha * vertex, (1 - alpha) * edge, 0, 0, {"x": alpha, "y": alpha}, {})


# The costs published for the IAM graph database: vertices weigh α, and edges 1 − α.
PRESETS = {
    "unit": EditCosts(),
    "letter-low": _letter(0.3, 0.1, 0.25),
    "letter-med": _letter(0.7, 1.9, 0.75),
    "letter-high": _letter(0.9, 1.7, 0.75),
    "fingerprint": EditCosts(0.525, 0.125, 0, 0, {}, {"angle": 0.25}, {"angle": math.pi}),
    "aids": EditCosts(0.275, 0.075, 0.55, 0, {}, {}),
    "mutagenicity": EditCosts(2.75, 0.825, 5.5, 0.825, {}, {}),
    "websites": EditCosts(1, 1, math.inf, math.inf, {"frequency": 0.1}, {"frequency": 0.1}),
}


def as_costs(costs: Any, graphs: Any) -> EditCosts:
    """Accept costs, their fields in a mapping, a preset's name, or None or `auto`."""
    if isinstance(costs, EditCosts):
        return costs
    if isinstance(costs, Mapping) and costs.keys() <= vars(EditCosts()).keys():
        return EditCosts(**costs)
    if costs in (None, "auto"):
        return EditCosts.from_data(graphs)
    if not isinstance(costs, str) or costs.lower() not in PRESETS:
        raise InputError(
            f"--costs must be auto, {', '.join(PRESETS)}, or a JSON object of "
            f"{some(vars(EditCosts()))}."
        )
    return PRESETS[costs.lower()]
