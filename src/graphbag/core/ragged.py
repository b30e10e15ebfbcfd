"""Rows of unequal length, kept as one flat array and the offsets at which rows start."""

import numpy as np
from numpy.typing import ArrayLike


def offsets_of(lengths: ArrayLike) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def owners(offsets: np.ndarray) -> np.ndarray:
    """Return the row of each flat item."""
    return np.repeat(np.arange(len(offsets) - 1, dtype=np.int32), np.diff(offsets))


def take_rows(offsets: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the offsets of the chosen rows, and where their items are in the flat array."""
    lengths = offsets[rows + 1] - offsets[rows]
    taken = offsets_of(lengths)
    return taken, np.arange(taken[-1]) + np.repeat(offsets[rows] - taken[:-1], lengths)


def argmax_rows(values: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """Return the flat position of each row's first maximum. No row may be empty."""
    return np.lexsort((-values, owners(offsets)))[offsets[:-1]]


def spans(offsets: np.ndarray, items: int) -> list[slice]:
    """Split the rows into runs that hold about `items` items, each row counting as one more."""
    weight = offsets + np.arange(len(offsets))
    cuts = np.searchsorted(weight, np.arange(0, weight[-1], items))
    cuts = np.unique(np.append(cuts, len(offsets) - 1)).tolist()
    return [slice(*cuts[i : i + 2]) for i in range(len(cuts) - 1)]


def positions(key: object, length: int) -> np.ndarray:
    """Turn a number, slice, mask or list of numbers into the row numbers that it selects."""
    if isinstance(key, tuple):  # scikit-learn writes X[rows, ...]
        key = key[0]
    if isinstance(key, slice):
        return np.arange(*key.indices(length))
    rows = np.atleast_1d(np.asarray(key))
    rows = np.flatnonzero(rows) if rows.dtype == bool else rows.astype(np.int64)
    if ((rows >= length) | (rows < -length)).any():
        raise IndexError(f"index out of range for {length} items")
    return np.where(rows < 0, rows + length, rows)
