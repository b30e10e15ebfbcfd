"""The puMGL paper's benchmark bags, drawn from graphs whose classes are known."""

import numpy as np

from graphbag.core import ragged
from graphbag.core.bags import NEGATIVE, POSITIVE, UNLABELED, BagSet
from graphbag.core.dataset import TEST, TRAIN, Dataset
from graphbag.core.errors import InputError, require_count

TEST_SHARE = 0.3
LARGEST_BAG = 10
# Positive bags are a little smaller in the paper: 1,460 graphs in 300 bags, against 1,640.
POSITIVE_SIZE_DECAY = 0.077


def draw_bags(
    data: Dataset,
    active: np.ndarray,
    labelled: float = 0.4,
    count: int = 600,
    seed: int = 0,
    positive_share: float = 0.5,
    most_actives: int = 4,
) -> Dataset:
    """Draw `count` bags, split 70/30 with no graph on both sides.

    A positive bag holds one to `most_actives` of the `active` graphs. Graphs with no class are not
    drawn, and none is drawn twice before all of its kind have been. Classes become hidden truth.
    """
    require_count("The number of bags", count, 8)
    rng = np.random.default_rng(seed)
    known = data.classified
    kinds = [rng.permutation(np.flatnonzero(known & (active == side))) for side in (True, False)]
    if min(map(len, kinds)) < 2:
        raise InputError("Drawing bags needs at least two positive graphs and two others.")
    kinds_by_side = [np.split(kind, [max(1, int((1 - TEST_SHARE) * len(kind)))]) for kind in kinds]
    held_out = round(TEST_SHARE * count)
    bags: list[np.ndarray] = []
    for side, size in enumerate((count - held_out, held_out)):
        positive = rng.permutation(np.arange(size) < int(positive_share * size))
        bags += _draw_side(
            kinds_by_side[0][side], kinds_by_side[1][side], positive, most_actives, rng
        )

    drawn, members = np.unique(np.concatenate(bags), return_inverse=True)
    result = BagSet(data.graphs[drawn], ragged.offsets_of([len(bag) for bag in bags]), members)
    truth = result.max(active[drawn])
    in_test = np.arange(count) >= count - held_out
    splits = np.full(len(drawn), TRAIN, dtype=object)
    splits[members[result.offsets[count - held_out] :]] = TEST
    return Dataset.of(
        result,
        ids=data.ids[drawn],
        sources=data.sources[drawn],
        splits=splits,
        graph_truth=np.where(active[drawn], POSITIVE, NEGATIVE),
        bag_ids=[f"bag-{number:0{len(str(count))}}" for number in range(1, count + 1)],
        labels=np.where(reveal(truth & ~in_test, labelled, rng), POSITIVE, UNLABELED),
        bag_splits=np.where(in_test, TEST, TRAIN),
        truth=np.where(truth, POSITIVE, NEGATIVE),
    )


def _draw_side(
    actives: np.ndarray,
    others: np.ndarray,
    positive: np.ndarray,
    most_actives: int,
    rng: np.random.Generator,
) -> list[np.ndarray]:
    count = len(positive)
    odds = np.exp(-POSITIVE_SIZE_DECAY * np.arange(LARGEST_BAG))
    sizes = 1 + np.where(
        positive,
        rng.choice(LARGEST_BAG, count, p=odds / odds.sum()),
        rng.integers(LARGEST_BAG, size=count),
    )
    hits = np.minimum(rng.integers(1, most_actives + 1, count), sizes) * positive
    dealt = [
        np.split(np.resize(deck, hands.sum()), np.cumsum(hands)[:-1])
        for deck, hands in ((actives, hits), (others, sizes - hits))
    ]
    return [rng.permutation(np.union1d(*hands)) for hands in zip(*dealt, strict=True)]


def reveal(positive: np.ndarray, share: float, rng: np.random.Generator) -> np.ndarray:
    """Choose at random the positives whose label is shown: the paper's r."""
    if not 0 < share <= 1:
        raise InputError(f"--labelled must be a share above 0 and at most 1, not {share}.")
    shown = np.zeros(len(positive), dtype=bool)
    shown[rng.permutation(np.flatnonzero(positive))[: round(share * positive.sum())]] = True
    return shown
