"""The benchmark task of each domain; run it to set the default beside baselines without graphs."""

import argparse
import base64
import io
import json
import resource
from functools import cache

import numpy as np
from PIL import Image
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize, scale

import graphbag
from common import data_folder, header, row, timed
from graphbag.analytics.evaluation import bags as evaluation
from graphbag.analytics.evaluation import metrics, splits
from graphbag.analytics.evaluation.protocol import draw_bags

FILES = {
    "molecules": ("NCI_balanced/1-balance.sdf.gz", {"positive": 1}),
    "reviews": ("RateBeer", {"bag_column": "beer_id", "label_column": "score", "positive": ">=4"}),
    "papers": ("VisPub", {"label_column": "venue", "positive": "InfoVis"}),
    "images": ("Corel5k", {"positive": 108000}),
}
OTHER_ANIMALS = {
    "41000",
    "100000",
    "103000",
    "104000",
    "109000",
    "113000",
    "130000",
    "163000",
    "173000",
    "183000",
}


@cache
def whole(domain):
    path, options = FILES[domain]
    return graphbag.read(data_folder() / path, **options)


def sampled(data, eligible, positives, others, seed):
    rng, positive = np.random.default_rng(seed), data.labels == "positive"
    chosen = np.zeros(len(data.bags), dtype=bool)
    for side, count in ((positive, positives), (~positive, others)):
        chosen[rng.permutation(np.flatnonzero(side & eligible))[:count]] = True
    sources = data.sources[data.bags.graphs_in(chosen)]
    return graphbag.Dataset.of(data.bags[chosen], labels=data.labels[chosen], sources=sources)


def molecules(seed):
    return draw_bags(whole("molecules"), whole("molecules").labels == "positive", seed=seed)


def reviews(seed):
    sizes = whole("reviews").bags.sizes
    return sampled(whole("reviews"), (sizes >= 2) & (sizes <= 10), 300, 300, seed)


def papers(seed):
    cited = whole("papers").bags.sizes - 1
    return sampled(whole("papers"), (cited >= 1) & (cited <= 10), 300, 300, seed)


def images(seed):
    themes = [name.split("/")[1] for name in whole("images").bag_ids]
    return sampled(whole("images"), np.isin(themes, [*OTHER_ANIMALS, "108000"]), 100, 300, seed)


# With the paper's minimum support for each.
DOMAINS = {
    "molecules": (molecules, 0.15),
    "reviews": (reviews, 0.08),
    "papers": (papers, 0.04),
    "images": (images, 0.03),
}


def text_views(data, train):
    """TF-IDF of each bag's joined texts; and that with the bag's size."""
    joined = np.array(
        [" ".join(data.sources[data.bags.members_of(b)]) for b in range(len(train))], dtype=object
    )
    words = (
        TfidfVectorizer(stop_words="english", min_df=2, sublinear_tf=True)
        .fit(joined[train])
        .transform(joined)
    )
    return words, sparse.hstack(
        [words, 0.2 * scale(np.log(data.bags.sizes))[:, None]], format="csr"
    )


def image_views(data, train):
    """A colour histogram of each image; and that with a histogram of its gradients."""
    colours, textures = [], []
    for source in data.sources[data.bags.members[data.bags.offsets[:-1]]]:
        picture = Image.open(io.BytesIO(base64.b64decode(json.loads(source)["image"])))
        colours.append(
            np.bincount((np.asarray(picture).reshape(-1, 3) // 32) @ [64, 8, 1], minlength=512)
        )
        slopes = np.log1p(np.abs(np.gradient(np.asarray(picture.convert("L"), dtype=float))))
        textures.append(np.histogram2d(*slopes.reshape(2, -1), 8, [[0, 5]] * 2)[0].ravel())
    colour, texture = (normalize(np.sqrt(x)) for x in (colours, textures))
    return colour, np.hstack([colour, texture])


def compare(domain, seed):
    data = DOMAINS[domain][0](seed)
    [default, *_] = evaluation.evaluate_bags(data, ["default"], [0.4], {}, 1, seed, 1)
    trial = evaluation.make_trial(data, splits.clusters(data.bags), 0.4, seed)
    train, aucs = ~trial.test, []
    for view in (image_views if domain == "images" else text_views)(data, train):
        model = LogisticRegression(class_weight="balanced").fit(
            view[train], trial.labels[train] == "positive"
        )
        aucs.append(metrics.auc(trial.truth[trial.test], model.decision_function(view[trial.test])))
    return default["auc"], *aucs


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs=2, default=(0, 20))
    seeds = range(*parser.parse_args().seeds)
    header(
        "Domain",
        "Default",
        "No graphs",
        "With size or texture",
        "Reading, s",
        "puMGL, s",
        "Peak so far, MB",
    )
    for domain in list(DOMAINS)[1:]:
        reading, _ = timed(lambda domain=domain: whole(domain))
        aucs = np.mean([compare(domain, seed) for seed in seeds], axis=0)
        task, support = DOMAINS[domain][0](0), DOMAINS[domain][1]
        seconds, _ = timed(
            lambda t=task, s=support: graphbag.PuMGL(min_support=s).fit(t.bags, t.labels)
        )
        row(
            domain,
            *(f"{x:.3f}" for x in aucs),
            reading,
            seconds,
            resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024,
        )


if __name__ == "__main__":
    main()
