"""Can the default learner's side claims be trusted: no signal, rare positives, guilty atoms?"""

import numpy as np

import graphbag
from accuracy import SETS, dataset
from common import data_folder, header, row
from graphbag.analytics.evaluation.protocol import draw_bags, reveal

SEEDS = range(20)


def training_side(name, seed):
    data, _, active = dataset(name)
    drawn = draw_bags(data, active, seed=seed)
    train = drawn.bag_splits == "train"
    return drawn, drawn.bags[train], drawn.labels[train]


def no_signal():
    header("Labels", 'Called "no signal"')
    verdicts = {"real": [], "shuffled": []}
    for name in list(SETS)[:3]:
        for seed in SEEDS:
            _, bags, labels = training_side(name, seed)
            shuffled = np.random.default_rng(seed).permutation(labels)
            for kind, y in (("real", labels), ("shuffled", shuffled)):
                verdicts[kind].append(
                    not graphbag.BagClassifier(random_state=seed).fit(bags, y).signal_
                )
    for kind, called in verdicts.items():
        row(kind, f"{sum(called)} of {len(called)}")


def rare_positives():
    header("All of HIV, seed", "True share", "Estimate", "90% interval")
    data, _, active = dataset("HIV")
    for seed in SEEDS[:3]:
        model = graphbag.BagClassifier(random_state=seed)
        model.fit(data.graphs, reveal(active, 0.4, np.random.default_rng(seed)))
        row(seed, active.mean(), model.prior_, "{:.3f} to {:.3f}".format(*model.prior_interval_))


def toxic_groups():
    """Among held-out mutagens that have a marked group, is the top-ranked atom in one?"""
    folder = data_folder() / "Mutagenicity"
    edges = np.loadtxt(folder / "Mutagenicity_A.txt", delimiter=",", dtype=int)
    toxic = np.unique(edges[np.loadtxt(folder / "Mutagenicity_edge_gt.txt", dtype=int) == 1])
    hits, chance = [], []
    for seed in SEEDS:
        drawn, bags, labels = training_side("Mutagenicity", seed)
        model = graphbag.BagClassifier(random_state=seed).fit(bags, labels)
        for graph in drawn.graphs[(drawn.splits == "test") & (drawn.graph_truth == "positive")]:
            if (marked := np.isin(graph.vertex_ids, toxic)).any():
                hits.append(marked[model.explain(graph).vertex_scores.argmax()])
                chance.append(marked.mean())
    header("Mutagens explained", "Top atom in a toxic group", "By chance")
    row(len(hits), np.mean(hits), np.mean(chance))


if __name__ == "__main__":
    toxic_groups()
    no_signal()
    rare_positives()
