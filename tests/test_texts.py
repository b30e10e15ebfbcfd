import json

import numpy as np
import pytest

import graphbag
from samples import REVIEW_OPTIONS, contents, review_table, structure


def edges_of(graphs, number=0):
    return {frozenset(edge) for edge in graphs[number].to_networkx()[0].edges}


def test_keywords_in_a_sentence_are_joined(write):
    text = 'text\n"The <b>Dark</b> malt &amp; the dark HOPS.\nSour cherry, it\'s 4x"\n'
    graphs = graphbag.read(write("a.csv", text)).graphs
    [graph] = graphs.to_networkx()
    assert dict(graph.nodes(data="frequency")) == {
        "dark": 2,
        "malt": 1,
        "hops": 1,
        "sour": 1,
        "cherry": 1,
    }
    assert edges_of(graphs) == {
        frozenset(x.split()) for x in ("dark malt", "dark hops", "sour cherry")
    }


def test_any_script_that_spaces_its_words(write):
    path = write("a.csv", "text\nहिन्दी भाषा। Тёмное пиво и cafe\u0301\n")
    graphs = graphbag.read(path, stop_words=write("stop.txt", "И\n")).graphs
    assert edges_of(graphs) == {
        frozenset(x.split()) for x in ("हिन्दी भाषा", "тёмное пиво", "пиво café")
    }


def test_a_stray_carriage_return_is_not_a_row(write):
    data = graphbag.read(write("a.csv", "bag,text\na,dark\rmalt\nb,sour\nc,\n"))
    assert (data.bag_ids.tolist(), data.graphs.vertices.counts.tolist()) == (
        ["a", "b", "c"],
        [2, 1, 0],
    )


def test_correlation_edges_agree_with_numpy(write):
    data = graphbag.read(write("a.csv", review_table()), edges="correlation", **REVIEW_OPTIONS)
    words = data.graphs.vertices.vocabulary
    present = np.array([[word in graph.ids_of(0) for word in words] for graph in data.graphs])
    related = np.corrcoef(present.T) >= 0.006
    for number in range(20):
        expected = np.argwhere(np.triu(related & np.outer(present[number], present[number]), 1))
        assert edges_of(data.graphs, number) == {
            frozenset((words[u], words[v])) for u, v in expected
        }


def test_directed_word_graphs_have_the_websites_distance(write):
    graphs = graphbag.read(
        write("a.csv", "text\ndark malt dark malt\ndark malt\nmalt dark\n"), directed=True
    ).graphs
    assert graphbag.edit_distances(graphs[1], graphs, "websites", "exact")[0] == pytest.approx(
        [1.3, 0, 2]
    )


def test_papers_are_bags_of_what_they_cite(write):
    papers = [
        {
            "id": "A",
            "abstract": "graph drawing",
            "venue": "x",
            "references": ["b", "B", "A", "elsewhere"],
        },
        {"id": "B", "abstract": "volume rendering", "venue": "y", "references": []},
        {"id": "C", "abstract": "flow", "venue": "x", "references": ["B"]},
    ]
    options = {"label_column": "venue", "positive": "x"}
    data = graphbag.read(write("a.jsonl", "\n".join(map(json.dumps, papers))), **options)
    assert (contents(data)["bags"], data.labels.tolist()) == (
        [[0, 1], [1], [2, 1]],
        ["positive", "unlabeled", "positive"],
    )
    table = "id,abstract,venue,references\nA,graph drawing,x,B; elsewhere\n"
    table += "B,volume rendering,y,\nC,flow,x,['B']\n"
    assert contents(graphbag.read(write("a.csv", table), **options)) == contents(data)


def test_pumgl_may_choose_single_words(write):
    data = graphbag.read(write("a.csv", review_table()), **REVIEW_OPTIONS)
    model = graphbag.PuMGL(min_support=0.05, max_iter=3).fit(data.bags, data.labels)
    assert graphbag.Subgraph(("superb",)) in model.subgraphs_


def test_new_texts_need_the_same_vocabulary_and_then_score_the_same(store, write, name):
    header, *rows = review_table().splitlines()
    table = [
        f"{header},split",
        *(f"{row},{'test' if row.startswith('b7') else 'train'}" for row in rows),
    ]
    store.load(write("all.csv", "\n".join(table)), name, **REVIEW_OPTIONS)
    store.train(name, f"{name}-m")
    new = write("new.csv", "\n".join([header, *(row for row in rows if row.startswith("b7"))]))
    store.load(new, f"{name}-own", bag_column="beer")
    with pytest.raises(graphbag.InputError, match="--like"):
        store.predict(f"{name}-m", f"{name}-own")
    with pytest.raises(graphbag.InputError, match="--like"):
        store.model(f"{name}-m").predict(graphbag.read(new).graphs.to_networkx())
    store.load(new, f"{name}-new", bag_column="beer", like=f"{name}-m")
    first, second = (
        store.predict(f"{name}-m", x).set_index("bag")["score"] for x in (name, f"{name}-new")
    )
    assert first[second.index].to_numpy() == pytest.approx(second.to_numpy())
    assert store.model(f"{name}-m").subgraphs_[0].vertices == ("superb",)
    assert structure(store.dataset(f"{name}-new").graphs) == structure(
        graphbag.read(new, like=store.dataset(name)).graphs
    )
