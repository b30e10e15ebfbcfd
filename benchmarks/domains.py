"""The benchmark task of each domain, and the paper's minimum support for it."""

import graphbag
from common import data_folder
from graphbag.analytics.evaluation.protocol import draw_bags


def molecules(seed):
    data = graphbag.read(data_folder() / "NCI_balanced" / "1-balance.sdf.gz", positive=1)
    return draw_bags(data, data.labels == "positive", seed=seed)


DOMAINS = {"molecules": (molecules, 0.15)}
