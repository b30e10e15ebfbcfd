"""Splitting a text of short lines into words, all at once. A loop would be ten times slower."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pyarrow
from pyarrow import compute

from graphbag.core import ragged
from graphbag.core.errors import InputError


class Lines:
    """The lines that are not blank. Row i is line `numbers[i]`, and has `widths[i]` words."""

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        text = text if text.isascii() else text.replace("\xa0", " ")
        lines = compute.split_pattern(pyarrow.array([text], pyarrow.large_string()), "\n").flatten()
        lines = compute.ascii_trim_whitespace(lines)
        rows = np.flatnonzero(compute.binary_length(lines).to_numpy())
        words = compute.ascii_split_whitespace(lines.take(rows))
        self.numbers = rows + 1
        self.widths = compute.list_value_length(words).to_numpy()
        self._starts = ragged.offsets_of(self.widths)[:-1]
        self._words = words.flatten()

    def __len__(self) -> int:
        return len(self.numbers)

    def place(self, row: int) -> str:
        return f"{self.name}, line {self.numbers[row]}"

    @cached_property
    def _coded(self) -> tuple[np.ndarray, list[str]]:
        encoded = self._words.dictionary_encode()
        return encoded.indices.to_numpy(), [*encoded.dictionary.to_pylist(), ""]

    @property
    def vocabulary(self) -> list[str]:
        return self._coded[1]

    def codes(self, rows: np.ndarray, word: int) -> np.ndarray:
        """Return each row's word as a position in `vocabulary`: that of "" if it has none."""
        codes, vocabulary = self._coded
        found = codes.take(self._starts[rows] + word, mode="clip") if len(codes) else rows[:0]
        return np.where(self.widths[rows] > word, found, len(vocabulary) - 1)

    @cached_property
    def _first_words(self) -> np.ndarray:
        return self._coded[0][self._starts].astype(np.intp)

    def starting_with(self, *words: str) -> np.ndarray:
        wanted = np.array([word.lower() in words for word in self.vocabulary])
        return np.flatnonzero(wanted.take(self._first_words))

    def words(self, row: int) -> list[str]:
        return self._words[self._starts[row] : self._starts[row] + self.widths[row]].to_pylist()

    def rest(self, rows: np.ndarray, word: int) -> tuple[np.ndarray, list[str]]:
        """Return what each row has from a word on, as codes and their vocabulary."""
        codes, vocabulary = self.codes(rows, word), list(self.vocabulary)
        longer: dict[str, int] = {}
        for place in np.flatnonzero(self.widths[rows] > word + 1).tolist():
            text = " ".join(self.words(rows[place])[word:])
            codes[place] = len(vocabulary) + longer.setdefault(text, len(longer))
        return compacted(codes, [*vocabulary, *longer])

    def matrix(self, kind: pyarrow.DataType, width: int | None = None) -> np.ndarray:
        """Return the words as numbers, a row for each line."""
        width = width or int(self.widths[0] if len(self) else 1)
        if len(ragged_rows := np.flatnonzero(self.widths != width)):
            raise InputError(f"{self.place(ragged_rows[0])}: expected {width} values.")
        try:
            return self._words.cast(kind).to_numpy().reshape(-1, width)
        except pyarrow.ArrowInvalid:
            row = self._first_that_fails(kind) // width
            raise InputError(f"{self.place(row)}: {self.words(row)} are not all numbers.") from None

    def _first_that_fails(self, kind: pyarrow.DataType) -> int:
        low, high = 0, len(self._words)
        while high - low > 1:
            middle = (low + high) // 2
            try:
                self._words[low:middle].cast(kind)
                low = middle
            except pyarrow.ArrowInvalid:
                high = middle
        return low


def compacted(codes: np.ndarray, vocabulary: Sequence[str]) -> tuple[np.ndarray, list[str]]:
    """Drop the words that no code refers to."""
    used = np.bincount(codes, minlength=len(vocabulary)) > 0
    words = [vocabulary[code] for code in np.flatnonzero(used).tolist()]
    return (np.cumsum(used) - 1)[codes], words
