import networkx as nx
import numpy as np
import pytest
from rdkit import Chem

import graphbag
import naive
from graphbag.analytics.mining import matching
from graphbag.core.inputs import as_graphs
from samples import labelled, nitro_pools, random_graphs
from test_mining import KINDS


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(2))
def test_agrees_with_brute_force_on_unseen_graphs(kind, seed, monkeypatch):
    monkeypatch.setattr(matching, "EFFORT", 7)  # so that the kernel stops and resumes everywhere
    found = graphbag.mine(random_graphs(seed, **KINDS[kind]), 1, max_edges=4)
    patterns = list(found[np.random.default_rng(seed).integers(len(found), size=20)])
    hosts = random_graphs(100 + seed, **KINDS[kind])
    expected = np.array(
        [[len(naive.embeddings(p.to_networkx(), g)) for p in patterns] for g in hosts]
    )
    matcher, graphs = graphbag.Matcher(patterns), as_graphs(hosts)
    assert expected.any()
    assert (matcher.contains(graphs).toarray() == (expected > 0)).all()
    assert (matcher.count_embeddings(graphs).toarray() == expected).all()
    matches = matcher.locate(graphs)
    assert len(matches.graphs) == (expected > 0).sum()
    for i, (graph, pattern) in enumerate(zip(matches.graphs, matches.patterns, strict=True)):
        image = graphs.ids_of(graph, matches.vertices[matches.offsets[i] : matches.offsets[i + 1]])
        assert naive.is_match(patterns[pattern].to_networkx(), hosts[graph], image)


def test_labels_are_matched_by_text_not_by_code():
    pattern = graphbag.Subgraph(("b", "b"), ((0, 1, "x"),))
    hosts = [labelled(nx.path_graph(2), label) for label in "abc"]
    assert graphbag.Matcher([pattern]).contains(hosts).toarray().ravel().tolist() == [0, 1, 0]


def test_smarts_find_what_the_matcher_finds():
    molecules = [Chem.MolFromSmiles(smiles) for pool in nitro_pools()[0] for smiles in pool]
    found = graphbag.mine(molecules, 0.05, max_edges=6)
    queries = [Chem.MolFromSmarts(pattern.to_smarts()) for pattern in found]
    expected = np.array([[m.HasSubstructMatch(query) for query in queries] for m in molecules])
    assert (graphbag.Matcher(list(found)).contains(molecules, n_jobs=2).toarray() == expected).all()
    assert (found.matrix().toarray() == expected).all()
