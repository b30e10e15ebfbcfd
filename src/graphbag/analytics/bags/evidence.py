"""What a linear model on subtree features has learnt, and what it sees in one graph."""

from typing import Any

import numpy as np
import pandas as pd

from graphbag.analytics.neighbourhoods import Neighbourhoods, Surroundings
from graphbag.analytics.subtrees import SubtreeFeatures
from graphbag.core.bags import POSITIVE, UNLABELED, BagSet
from graphbag.core.graphs import GraphSet
from graphbag.core.results import Finding
from graphbag.core.subgraph import Subgraph

RAISING, LOWERING = 40, 10  # how many of each kind are listed
CANDIDATES = 6  # for each that is listed
MAX_OVERLAP = 0.7  # Jaccard's, between the graphs that contain two listed subgraphs

Part = tuple[Subgraph, float, list[int], int]  # what it is, adds and lies on; and its copies


def bag_supports(holding: np.ndarray, labels: np.ndarray) -> dict[str, Any]:
    """Return the share of positive, and of unlabeled, bags that hold a subgraph."""
    return {
        f"{label}_support": float(holding[labels == label].mean())
        for label in (POSITIVE, UNLABELED)
        if (labels == label).any()
    }


def strongest_subgraphs(
    features: SubtreeFeatures, bags: BagSet, labels: np.ndarray, fold_coefficients: np.ndarray
) -> tuple[list[Finding], np.ndarray]:
    """Return distinct neighbourhoods that sway scores most, and their colours.

    A finding's score is its mean contribution where it occurs. Its stability is the share of
    folds in which it is among the candidates on its side.
    """
    around = Neighbourhoods(features, bags.graphs)
    groups, colours = pd.factorize(around.colours)
    firsts = np.flatnonzero(around.is_plain & (around.copies == 0))
    support = np.bincount(groups[firsts], minlength=len(colours))
    by_fold = around.total_contributions(groups, fold_coefficients) / support[:, None]
    sway = by_fold * np.sqrt(support * (1 - support / len(bags.graphs)))[:, None]

    findings: list[Finding] = []
    chosen: list[int] = []
    kept = np.zeros((0, len(bags.graphs)), dtype=bool)
    for sign, wanted in ((1, RAISING), (-1, LOWERING)):
        count = min(CANDIDATES * wanted, len(sway))
        strength = sign * sway.mean(axis=1)
        bar = np.partition(sign * sway, -count, axis=0)[-count]
        candidates = np.argsort(-strength, kind="stable")[:count]
        nearby = firsts[np.isin(groups[firsts], candidates)]
        listed = len(findings)
        for group in candidates[strength[candidates] > 0]:
            places = nearby[groups[nearby] == group]
            holders = around.owners[places]
            common = kept[:, holders].sum(axis=1)
            if (common >= MAX_OVERLAP * (support[chosen] + len(holders) - common)).any():
                continue
            example = Surroundings(bags.graphs, holders[0])
            subgraph, _ = example.cut(int(around.centres[places[0]]), around.radii[places[0]])
            if subgraph in [finding.subgraph for finding in findings]:
                continue
            contained = np.bincount(holders, minlength=len(bags.graphs)) > 0
            details = bag_supports(bags.holding(contained), labels)
            details["stability"] = float((sign * sway[group] >= np.maximum(bar, 1e-12)).mean())
            findings.append(Finding(subgraph, float(by_fold[group].mean()), len(holders), details))
            chosen.append(group)
            kept = np.vstack([kept, contained])
            if len(findings) == listed + wanted:
                break
    return findings, colours[chosen]


def parts_of(
    features: SubtreeFeatures, graph: GraphSet, coefficients: np.ndarray
) -> tuple[list[Part], np.ndarray]:
    """Split one graph's score among its neighbourhoods, and among its vertices."""
    around = Neighbourhoods(features, graph)
    surroundings = Surroundings(graph, 0)
    groups, _ = pd.factorize(around.colours)
    totals = np.bincount(groups, around.contributions(coefficients))
    plain = np.flatnonzero(around.is_plain & (totals[groups] != 0)).tolist()
    copies = np.bincount(groups[plain], minlength=len(totals))
    parts: dict[Subgraph, Part] = {}
    shares = np.zeros(len(graph.vertices))
    for place in plain:
        group = groups[place]
        subgraph, vertices = surroundings.cut(int(around.centres[place]), around.radii[place])
        shares[vertices] += totals[group] / copies[group] / len(vertices)
        if around.copies[place] == 0:  # a small component looks the same at several radii
            earlier = parts[subgraph][1] if subgraph in parts else 0.0
            parts[subgraph] = subgraph, earlier + float(totals[group]), vertices, int(copies[group])
    return list(parts.values()), shares
