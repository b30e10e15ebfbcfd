"""What pruning saves in the puScore search, and matching beside RDKit's substructure search."""

from functools import partial

import numpy as np
from rdkit import Chem

import graphbag
from common import data_folder, header, row, timed
from graphbag.analytics.evaluation.protocol import draw_bags
from graphbag.core.molecules import to_molecule


def pruning():
    header("NCI1 pools at 5%, m = 60", "Unpruned, s", "Theorem 1", "Tight", "Least tight ratio")
    data = graphbag.read(data_folder() / "NCI1", positive=1)
    for name, balanced in (("puMGL's last pool", False), ("The same, balanced", True)):
        times = []
        for seed in range(5):
            drawn = draw_bags(data, data.labels == "positive", seed=seed)
            bags, positive = drawn.bags[:420], drawn.labels[:420] == "positive"
            last = graphbag.PuMGL(max_iter=3).fit(bags, positive).iterations_[-1]
            pooled = np.flatnonzero(positive | last.reliable_negative)
            y = positive[pooled]
            kept = y | (np.cumsum(~y) <= y.sum()) if balanced else np.ones(len(y), bool)
            search = partial(
                graphbag.mine,
                bags.graphs[last.pool[kept]],
                0.05,
                top=60,
                y=y[kept],
                weights=last.weights[pooled][kept],
                max_edges=14,
            )
            times.append(
                [timed(partial(search, pruning=x), 2)[0] for x in ("none", "theorem", "tight")]
            )
        none, theorem, tight = np.array(times).T
        row(
            name,
            none.mean(),
            *(
                f"{x:.2f}×"
                for x in (none.sum() / theorem.sum(), none.sum() / tight.sum(), min(none / tight))
            ),
        )


def matching():
    header("500 patterns against HIV", "Ours, s", "RDKit, s", "Ratio", "Differing answers")
    data = graphbag.read(data_folder() / "MoleculeNet" / "HIV.csv")
    found = graphbag.mine(data.graphs[::20], 0.05, max_edges=10)
    patterns = list(found[np.random.default_rng(0).permutation(len(found))[:500]])
    molecules = [to_molecule(None, smiles) for smiles in data.sources]
    queries = [Chem.MolFromSmarts(pattern.to_smarts()) for pattern in patterns]
    ours, contained = timed(lambda: graphbag.Matcher(patterns).contains(data.graphs), 2)
    theirs, expected = timed(lambda: [[m.HasSubstructMatch(q) for q in queries] for m in molecules])
    row(
        "One thread", ours, theirs, f"{theirs / ours:.1f}×", (contained.toarray() != expected).sum()
    )


if __name__ == "__main__":
    pruning()
    matching()
