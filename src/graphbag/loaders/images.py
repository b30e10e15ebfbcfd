"""Images as bags of regions, each a graph of superpixels labelled from a codebook."""

import warnings
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.metrics import pairwise_distances_argmin

from graphbag.core import progress, ragged
from graphbag.core.building import elements
from graphbag.core.errors import InputError, require_choice
from graphbag.core.graphs import GraphSet
from graphbag.core.schemes import LabelScheme
from graphbag.loaders.codebooks import scheme_for
from graphbag.loaders.files import File
from graphbag.loaders.labels import are_label_words
from graphbag.loaders.records import Reading, Records
from graphbag.loaders.superpixels import Segmented, segment
from graphbag.loaders.tables import Table

CODES, HISTOGRAM_CODES = 2_048, 256
SUPERPIXELS_A_CODE = (20, 60)  # the fewest that are worth a code, and the most that are fitted
TEXTURE_WEIGHT = 0.45
WORTH_PROCESSES = 100  # images


def read_images(files: Sequence[File], reading: Reading) -> Records:
    options = reading.options
    require_choice("--colours", options.colours or "lab", ("lab", "rgb"))
    like = options.like.codebook if options.like else {}
    histograms = like.get("histograms", options.colours == "rgb")
    kept, pictures = [], []
    jobs = (delayed(segment)(file.read(), histograms) for file in files)
    with progress.task("Reading images", len(files)) as advance:
        results = Parallel(-1 if len(files) > WORTH_PROCESSES else 1, return_as="generator")(jobs)
        for file, result in zip(files, results, strict=True):
            if isinstance(result, str):
                reading.reject(file.name, result, file.name)
            else:
                kept.append(file)
                pictures.append(result)
            advance(1)
    if not pictures:
        raise InputError(f"No image can be read. The first fault: {reading.skipped[0]}")
    features = (sparse.vstack if histograms else np.vstack)([x.features for x in pictures])
    with progress.task("Labelling superpixels"):
        scheme = scheme_for("image", options, ("colours",), lambda: _codebook(features, histograms))
        graphs = _region_graphs(pictures, _labels(features, scheme.codebook), scheme)

    rows = [
        (file, region)
        for file, x in zip(kept, pictures, strict=True)
        for region in range(len(x.sources))
    ]
    folders = [file.path.parent.name for file, _ in rows]
    fields = {"bag": [file.name for file, _ in rows]}
    if options.positive != () or options.negative != () or are_label_words(folders):
        fields["label"] = folders
    numbers = range(1, len(rows) + 1)
    return Records(
        graphs,
        numbers,
        ids=[f"{file.name}#{region + 1}" for file, region in rows],
        sources=[source for picture in pictures for source in picture.sources],
        fields=Table("the images", list(fields), list(fields.values()), numbers),
        bag_aliases=_aliases(kept),
    )


def _codebook(features: Any, histograms: bool) -> dict[str, Any]:
    fewest, most = SUPERPIXELS_A_CODE
    count = max(1, min(HISTOGRAM_CODES if histograms else CODES, features.shape[0] // fewest))
    sample = features[np.random.default_rng(0).permutation(features.shape[0])[: most * count]]
    scales = np.ones(features.shape[1])
    if not histograms:
        scales[3:] = TEXTURE_WEIGHT
        scales /= np.maximum(sample.std(axis=0, dtype=float), 0.05)
    clusters = KMeans(count, init="random", n_init=1, max_iter=25, random_state=0)
    with warnings.catch_warnings(action="ignore"):  # plain pictures have few distinct colours
        clusters.fit(_scaled(sample, scales))
    # Rounding hides the last bits, which vary with the number of threads.
    return {
        "histograms": histograms,
        "scales": scales,
        "centres": clusters.cluster_centers_.round(4),
    }


def _scaled(features: Any, scales: np.ndarray) -> Any:
    return sparse.csr_matrix(features) if sparse.issparse(features) else features * scales


def _labels(features: Any, codebook: dict[str, Any]) -> np.ndarray:
    return pairwise_distances_argmin(_scaled(features, codebook["scales"]), codebook["centres"])


def _region_graphs(
    pictures: Sequence[Segmented], labels: np.ndarray, scheme: LabelScheme
) -> GraphSet:
    """A vertex's id is its superpixel's number in the segment map of its source."""
    starts = ragged.offsets_of([len(x.regions) for x in pictures])
    firsts = ragged.offsets_of([len(x.sources) for x in pictures])
    graph = np.concatenate([x.regions + first for x, first in zip(pictures, firsts, strict=False)])
    pairs = np.vstack([x.neighbours + start for x, start in zip(pictures, starts, strict=False)])
    pairs = pairs[graph[pairs[:, 0]] == graph[pairs[:, 1]]]
    pairs = pairs[np.argsort(graph[pairs[:, 0]], kind="stable")]
    order = np.argsort(graph, kind="stable")
    x, y = np.vstack([picture.centres for picture in pictures])[order].T
    vocabulary = [str(code) for code in range(len(scheme.codebook["centres"]))]
    vertices = elements(np.bincount(graph), labels[order], vocabulary, {"x": x, "y": y})
    edges = elements(
        np.bincount(graph[pairs[:, 0]], minlength=firsts[-1]), np.zeros(len(pairs)), ("",)
    )
    position = np.argsort(order) - vertices.offsets[graph]
    ids = np.arange(len(graph)) - starts[ragged.owners(starts)] + 1
    return GraphSet(vertices, edges, position[pairs].astype(np.int32), ids[order], scheme=scheme)


def _aliases(files: Sequence[File]) -> dict[str, str]:
    """A table may name an image by any end of its path, with or without the suffix, if unique."""
    pairs = [
        ("/".join(path.parts[start:]), file.name)
        for file in files
        for path in (file.path, file.path.with_suffix(""))
        for start in range(len(path.parts))
    ]
    uses = Counter(alias for alias, _ in pairs)
    unique = {alias: name for alias, name in pairs if uses[alias] == 1}
    return unique | {file.name: file.name for file in files}
