"""Edit distance on fixed pairs of IAM graphs, beside a GEDLIB driver if one is given.

The driver is run as `DRIVER FILE METHOD`, for BRANCH_UNIFORM, and for IPFP started from
BRANCH_FAST. It prints the seconds that the pairs took on one thread, less set-up, and their mean
upper bound. FILE holds, separated by white space: the costs of a vertex, an edge, a differing
vertex label, a differing edge label and a unit of distance; the number of graphs; for each, its
vertex and edge counts, `label x y` for each vertex and `source target label` for each edge; the
number of pairs; and the pairs.
"""

import argparse
import os
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import graphbag
from common import data_folder, geometric_mean, header, row, timed
from graphbag.analytics.distance.costs import PRESETS
from graphbag.analytics.distance.edit_distance import Comparer

SETS = {
    "Letter-HIGH": ("IAM_Letter", "HIGH", "letter-high"),
    "AIDS": ("IAM_AIDS", None, "mutagenicity"),
    "Mutagenicity": ("IAM_Mutagenicity", None, "mutagenicity"),
}
PEERS = {"bipartite": "BRANCH_UNIFORM", "refined": "IPFP"}
ROUNDS = 20  # of the pairs, so that two threads have something to share


def write_for_peer(graphs, costs, pairs, path):
    weight = costs.vertex_attributes.get("x", 0)
    lines = [
        (costs.vertex, costs.edge, costs.vertex_substitution, costs.edge_substitution, weight),
        (len(graphs),),
    ]
    for graph in graphs:
        vertices = graph.vertices
        points = vertices.attributes if weight else np.zeros((len(vertices), 2))
        lines.append((len(vertices), len(graph.edges)))
        lines += [(label, *point) for label, point in zip(vertices.labels, points, strict=True)]
        lines += [
            (*ends, label) for ends, label in zip(graph.ends, graph.edges.labels, strict=True)
        ]
    lines += [(len(pairs),), *pairs]
    path.write_text("\n".join(" ".join(map(str, line)) for line in lines))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gedlib", default=os.environ.get("GEDLIB"))
    driver = parser.parse_args().gedlib
    ratios, scaling = {method: [] for method in PEERS}, []
    header(
        "Pairs",
        "Method",
        "Pairs/s",
        "Mean",
        "Two threads",
        "Set-up, µs a graph",
        "GEDLIB pairs/s",
        "Its mean",
        "Ratio",
    )
    for name, (folder, subset, preset) in SETS.items():
        data, costs = graphbag.read(data_folder() / folder, subset=subset), PRESETS[preset]
        listed = pd.read_csv(data_folder().parent / "reference" / f"pairs-{name}.csv")
        number = {graph: place for place, graph in enumerate(data.ids)}
        pairs = listed.map(lambda file, number=number: number[Path(file).stem]).to_numpy()
        for method, peer in PEERS.items():
            set_up, comparer = timed(partial(Comparer, data.graphs, costs, method), 2)
            one, distances = timed(partial(comparer.pairs, *pairs.T), 5)
            serial, parallel = (
                timed(partial(comparer.pairs, *np.tile(pairs.T, ROUNDS), n), 3)[0] for n in (1, 2)
            )
            scaling.append(serial / parallel)
            cells = [
                len(pairs) / one,
                f"{distances.mean():.3f}",
                f"{scaling[-1]:.2f}×",
                1e6 * set_up / len(data.graphs),
            ]
            if driver:
                with tempfile.TemporaryDirectory() as scratch:
                    write_for_peer(data.graphs, costs, pairs, Path(scratch) / "pairs")
                    answer = subprocess.check_output(
                        [driver, Path(scratch) / "pairs", peer], timeout=600
                    )
                seconds, mean = map(float, answer.split())
                ratios[method].append(seconds / one)
                cells += [len(pairs) / seconds, f"{mean:.3f}", f"{seconds / one:.1f}×"]
            row(name, method, *cells)
    print(f"\nGeometric means: two threads {geometric_mean(scaling):.2f}×")
    for method in PEERS if driver else ():
        print(f"{method} against {PEERS[method]}: {geometric_mean(ratios[method]):.1f}×")


if __name__ == "__main__":
    main()
