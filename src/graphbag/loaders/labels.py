"""From the values in a file to bag labels. The positive class is never guessed from a code."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from graphbag.core.bags import BAG_LABELS, NEGATIVE, POSITIVE, UNLABELED
from graphbag.core.errors import InputError, some
from graphbag.loaders.values import Selection

_WORDS = {word: word for word in BAG_LABELS} | {"unlabelled": UNLABELED}
MOST_LISTED = 12


def are_label_words(values: Sequence[str]) -> bool:
    return all(value.casefold() in _WORDS for value in set(values) if value)


def label_bags(
    values: Sequence[str],
    bags: np.ndarray,
    bag_ids: Sequence[str],
    positive: Selection,
    negative: Selection,
    any_will_do: bool,
    may_lack_one: bool = False,
) -> tuple[np.ndarray, str]:
    """`values[i]` speaks of the bag `bags[i]`. Return each bag's label, and how values were read.

    Blanks say nothing. The values of a bag must agree, unless `any_will_do` to make it positive.
    """
    counts = Counter(values)
    counts.pop("", None)
    meanings = {value: _meaning(value, positive, negative, counts) for value in counts}
    for option, selection, label in (
        ("positive", positive, POSITIVE),
        ("negative", negative, NEGATIVE),
    ):
        if selection and label not in meanings.values() and not may_lack_one:
            raise InputError(
                f"No value matches --{option} {some(selection.texts)}. "
                f"The values are {some(counts)}."
            )
    codes = {value: BAG_LABELS.index(meaning) for value, meaning in meanings.items()} | {"": 3}
    said = np.zeros((len(bag_ids), 4), dtype=bool)
    said[bags, np.fromiter(map(codes.__getitem__, values), np.int64)] = True
    other, yes, no = said[:, :3].T
    conflicts = np.flatnonzero(said[:, :3].sum(axis=1) > 1).tolist()
    if len(conflicts) and not any_will_do:
        given = dict.fromkeys(values[row] for row in np.flatnonzero(bags == conflicts[0]).tolist())
        raise InputError(
            f"Bag {bag_ids[conflicts[0]]!r} has conflicting labels: {some(filter(None, given))}. "
            "Give a bag one label, or use a rule such as --positive '>=1' for any of its rows."
        )
    labels = np.array(BAG_LABELS, dtype=object)[np.where(yes, 1, np.where(no & ~other, 2, 0))]
    return labels, _account(counts, meanings, len(values))


def _meaning(value: str, positive: Selection, negative: Selection, everything: Counter) -> str:
    if value in positive:
        if value in negative:
            raise InputError(f"{value!r} matches both --positive and --negative.")
        return POSITIVE
    if value in negative:
        return NEGATIVE
    if positive:
        return UNLABELED
    if value.casefold() not in _WORDS and not negative:
        raise InputError(
            f"Say with --positive which value marks a positive bag: {some(everything)}."
        )
    return _WORDS.get(value.casefold(), UNLABELED)


def _account(counts: Counter, meanings: dict[str, str], total: int) -> str:
    if len(counts) <= MOST_LISTED:
        parts = [f"{value!r} as {meanings[value]} ({n:,})" for value, n in counts.most_common()]
    else:
        groups = {label: [v for v in counts if meanings[v] == label] for label in BAG_LABELS}
        parts = [
            f"{some(group, 3)} as {label} ({sum(counts[value] for value in group):,})"
            for label, group in groups.items()
            if group
        ]
    if blank := total - counts.total():
        parts.append(f"blank as no label ({blank:,})")
    return f"Read {'; '.join(parts)}."
