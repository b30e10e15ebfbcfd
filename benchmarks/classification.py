"""Table 1 of the prototype paper on the IAM sets, or the accuracy of the defaults."""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np

import graphbag
from common import data_folder, header, row
from graphbag.analytics.evaluation.classes import evaluate_classes
from graphbag.analytics.evaluation.protocol import draw_bags

# Folder, subset, cost preset, and the sizes of the paper's splits.
SETS = {
    "Fingerprint": ("IAM_Fingerprint", None, "fingerprint", (500, 300, 500)),
    "Letter HIGH": ("IAM_Letter", "HIGH", "letter-high", (750, 750, 1500)),
    "AIDS": ("IAM_AIDS", None, "aids", (250, 250, 1500)),
    "Mutagenicity": ("IAM_Mutagenicity", None, "mutagenicity", (1500, 500, 2337)),
    "Letter MED": ("IAM_Letter", "MED", "letter-med", None),
}
PAPER = {
    "graph-knn": (76.4, 77.0, 96.5, 72.6),
    "kernel-svm": (61.8, 73.8, 90.9, 59.3),
    "linear-bayes": (85.6, 81.1, 96.8, 71.8),
    "logistic": (82.6, 78.5, 96.2, 70.4),
    "svm": (84.2, 81.0, 97.0, 74.7),
    "normal-bayes": (80.8, 79.5, 96.9, 73.0),
    "knn": (82.8, 73.9, 95.4, 71.2),
    "tree": (77.6, 60.9, 94.5, 69.1),
    "rbf-network": (84.2, 80.2, 95.3, 72.1),
}


def load(name):
    folder, subset, *_ = SETS[name]
    if name != "Fingerprint":
        return graphbag.read(data_folder() / folder, subset=subset)
    # A code's first letter is its class, and a tented arch is an arch.
    codes = [first + second for first in "ALRTW" for second in ("", *"ALRTW")]
    with tempfile.TemporaryDirectory() as scratch:
        table = Path(scratch) / "classes.csv"
        table.write_text("".join(f"{code},{code[0].replace('T', 'A')}\n" for code in codes))
        return graphbag.read(data_folder() / folder, class_map=table)


def table_1():
    columns, names = [], list(SETS)[:4]
    for name in names:
        data, (*_, preset, paper_sizes) = load(name), SETS[name]
        sizes = tuple(
            int((data.splits[data.classified] == x).sum()) for x in ("train", "validation", "test")
        )
        if sizes != paper_sizes:
            print(f"{name}: the public splits are {sizes}, and the paper's {paper_sizes}.")
        settings = {"costs": preset, "distance": "bipartite", "refit": False}
        columns.append(evaluate_classes(data, list(PAPER), settings, 1, 0, -1))
    header("Ours (the paper's)", *names)
    for (method, theirs), ours in zip(PAPER.items(), zip(*columns, strict=True), strict=False):
        cells = zip(ours, theirs, strict=True)
        row(method, *(f"{100 * x['accuracy']:.1f} {x['significance']} ({y})" for x, y in cells))


def defaults():
    header("Set", "Default", "Chosen", "Edit distance alone", "Graph size alone", "Seconds")
    for name in SETS:
        start = time.perf_counter()
        default, edit, _, size = evaluate_classes(
            load(name), ["default", "edit-kernel"], {}, 1, 0, -1
        )
        best, alone, trivial = (f"{100 * x['accuracy']:.1f}" for x in (default, edit, size))
        row(name, best, default["chosen"], alone, trivial, time.perf_counter() - start)


def letter_bags():
    header("Bags of Letter HIGH, r = 0.4, one letter a seed", "AUC")
    data = load("Letter HIGH")
    for learner in (graphbag.BagClassifier, graphbag.PuMGL):
        scores = []
        for seed, letter in enumerate(sorted(set(data.classes))):
            drawn = draw_bags(data, data.classes == letter, seed=seed)
            train = drawn.bag_splits == "train"
            model = learner(n_jobs=-1).fit(drawn.bags[train], drawn.labels[train])
            scores.append(model.score(drawn.bags[~train], drawn.truth[~train]))
        row(learner.__name__, f"{np.mean(scores):.3f} (least {min(scores):.3f})")


if __name__ == "__main__":
    parts = {"table": table_1, "defaults": defaults, "bags": letter_bags}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    began = time.perf_counter()
    parts[parser.parse_args().part]()
    print(f"\n{time.perf_counter() - began:.0f} s in all")
