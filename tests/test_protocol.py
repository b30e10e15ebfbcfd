import numpy as np
import pytest

import graphbag
from graphbag.analytics.evaluation.protocol import draw_bags
from samples import contents, random_graphs


@pytest.fixture(scope="module")
def classed():
    active = np.arange(300) % 3 == 0
    graphs = graphbag.from_networkx(random_graphs(0, count=300))
    return graphbag.Dataset.of(graphs, classes=np.where(active, "a", "i")), active


def test_the_papers_bags(classed):
    data = draw_bags(*classed)
    test, truth = data.bag_splits == "test", data.truth == "positive"
    assert (len(data.bags), test.sum(), truth.sum(), truth[test].sum()) == (600, 180, 300, 90)
    assert (
        (data.labels == "positive").sum() == (data.labels[truth & ~test] == "positive").sum() == 84
    )
    assert (data.bags.sizes.min(), data.bags.sizes.max()) == (1, 10)
    actives = data.bags.sum((data.ids.astype(int) % 3 == 0).astype(int))
    assert set(actives[truth]) == {1, 2, 3, 4}
    assert not actives[~truth].any()
    in_test = np.repeat(test, data.bags.sizes)
    assert not set(data.bags.members[in_test]) & set(data.bags.members[~in_test])
    assert not data.has_classes


def test_the_seed_decides(classed):
    first, again, other = (contents(draw_bags(*classed, count=20, seed=s)) for s in (1, 1, 2))
    assert first == again != other
