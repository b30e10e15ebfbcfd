"""Bag learners beside a baseline, on identical tasks.

The baseline is a Python file that defines `make_task(graphs, active, r, seed)`, which draws the
paper's bags, and `baseline(train, labelled, test)`, whose scores are positive above 0.
"""

import argparse
import runpy
from functools import cache
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score, roc_auc_score

import graphbag
from common import data_folder, header, row, timed
from graphbag.analytics.evaluation.protocol import draw_bags, reveal
from graphbag.analytics.methods import BAG_METHODS

SETS = {
    "NCI1": ("NCI1", {"positive": 1}),
    "Mutagenicity": ("Mutagenicity", {"positive": 0}),
    "NCI assay 1": ("NCI_balanced/1-balance.sdf.gz", {"positive": 1}),
    "HIV": ("MoleculeNet/HIV.csv", {"label_column": "HIV_active", "positive": 1}),
}
SHAPES = {
    "20% positive": {"positive_share": 0.2},
    "75% positive": {"positive_share": 0.75},
    "one active a bag": {"most_actives": 1},
}
CASES = {
    "paper": [(name, r, "") for name in list(SETS)[:3] for r in (0.1, 0.4, 0.7)],
    "shapes": [(name, 0.4, shape) for name in list(SETS)[:3] for shape in SHAPES]
    + [("HIV", 0.4, "5,000 bags of one")],
    "nci1": [("NCI1", 0.4, "")],
}


@cache
def dataset(name):
    path, options = SETS[name]
    data = graphbag.read(data_folder() / path, **options)
    graphs = data.graphs.to_networkx()
    return data, dict(zip(data.ids, graphs, strict=True)), data.labels == "positive"


def task(yardstick, name, r, shape, seed):
    """Return training bags, their labels and truth, and test bags and their truth."""
    data, graphs, active = dataset(name)
    if not shape:
        made = yardstick["make_task"](list(graphs.values()), active, r, seed)
        return made.train, made.labelled, made.train_truth, made.test, made.test_truth
    rng = np.random.default_rng(seed)
    if shape in SHAPES:
        drawn = draw_bags(data, active, r, seed=seed, **SHAPES[shape])
        bags = [[graphs[x] for x in drawn.ids[drawn.bags.members_of(b)]] for b in range(600)]
        truth, cut = drawn.truth == "positive", 420
    else:
        sample = rng.permutation(len(graphs))[:5000]
        bags, truth, cut = [[graphs[x]] for x in data.ids[sample]], active[sample], 3500
    return bags[:cut], reveal(truth[:cut], r, rng).astype(int), truth[:cut], bags[cut:], truth[cut:]


def run_baseline(yardstick, train, labelled, test, saved):
    """Return its seconds and scores. They never change, so they may be kept between runs."""
    if saved and saved.exists():
        return np.nan, np.load(saved)
    seconds, scores = timed(lambda: yardstick["baseline"](train, labelled, test))
    if saved:
        np.save(saved, scores)
    return seconds, scores


def compare(yardstick, method, case, seed, folder):
    train, labelled, train_truth, test, truth = task(yardstick, *case, seed)
    saved = folder and folder / f"{'-'.join(map(str, case))}-{seed}.npy"
    base_seconds, base = run_baseline(yardstick, train, labelled, test, saved)
    model = BAG_METHODS[method]().set_params(random_state=seed)
    seconds, ours = timed(lambda: model.fit(train, labelled).assess(test))
    return (
        *(roc_auc_score(truth, scores) for scores in (ours.scores, base)),
        *(f1_score(truth, called) for called in (ours.positive, base > 0)),
        abs((getattr(model, "prior_", None) or np.nan) - train_truth.mean()),
        not getattr(model, "signal_", True),
        seconds,
        base_seconds,
    )


def paired(ours, base):
    gain = ours - base
    error = gain.std(ddof=1) / np.sqrt(len(gain))
    return f"{ours.mean():.3f}", f"{base.mean():.3f}", f"{gain.mean():+.3f} ± {error:.3f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline", type=Path)
    parser.add_argument("--cases", choices=CASES, default="paper")
    parser.add_argument("--method", choices=BAG_METHODS, default="default")
    parser.add_argument("--seeds", type=int, nargs=2, default=(0, 20), metavar=("FIRST", "END"))
    parser.add_argument("--keep", type=Path, help="a folder for the baseline's scores")
    options = parser.parse_args()
    yardstick, everything = runpy.run_path(str(options.baseline)), []
    header(
        "Task",
        "AUC",
        "Baseline",
        "Gain",
        "F1",
        "Baseline",
        "Gain",
        "Error in share",
        "No signal",
        "Seconds",
        "Baseline",
    )

    def report(name, results):
        columns = np.array(results, dtype=float).T
        share = np.nanmean(columns[4]) if np.isfinite(columns[4]).any() else ""
        row(
            name,
            *paired(*columns[:2]),
            *paired(*columns[2:4]),
            share,
            f"{columns[5].mean():.0%}",
            *np.median(columns[6:], axis=1).tolist(),
        )

    for case in CASES[options.cases]:
        results = [
            compare(yardstick, options.method, case, seed, options.keep)
            for seed in range(*options.seeds)
        ]
        report(f"{case[0]}, {case[2] or f'r = {case[1]}'}", results)
        everything += results
    report("All", everything)


if __name__ == "__main__":
    main()
