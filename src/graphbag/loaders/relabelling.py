"""New labels for the bags of a data set that is already loaded."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from graphbag.core.errors import InputError, some
from graphbag.core.graphs import recode
from graphbag.loaders import columns
from graphbag.loaders.files import one_file
from graphbag.loaders.labels import label_bags
from graphbag.loaders.records import Options, Reading
from graphbag.loaders.tables import read_table
from graphbag.loaders.values import Selection


def numbers_of_bags(names: Sequence[object], bag_ids: np.ndarray) -> np.ndarray:
    numbers = recode(list(map(str, names)), bag_ids.tolist())
    if (numbers < 0).any():
        raise InputError(
            f"There is no bag {str(names[int(numbers.argmin())])!r}. "
            f"The ids start with {some(bag_ids, 4)}."
        )
    return numbers


def labels_from_table(
    path: Path | str, bag_ids: np.ndarray, options: Options
) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """Return the bags that the table labels, their labels, and how it was read."""
    table = read_table(one_file(path), columns.expected(options))
    reading = Reading(options)
    names = table.require(
        *([options.bag_column] if options.bag_column else (*columns.BAG, *columns.ID))
    )
    values = table.require(*([options.label_column] if options.label_column else columns.LABEL))
    bags = recode(names, bag_ids.tolist())
    for row in np.flatnonzero(bags < 0).tolist():
        reading.reject(table.place(row), f"there is no bag {names[row]!r}")
    rows = [row for row, value in enumerate(values) if value and bags[row] >= 0]
    positive = Selection(options.positive)
    negative = Selection(options.negative)
    # A batch of checked bags may well hold no positive, or no negative.
    all_named = all(values[row] in positive or values[row] in negative for row in rows)
    labels, note = label_bags(
        [values[row] for row in rows],
        bags[rows],
        bag_ids.tolist(),
        positive,
        negative,
        positive.is_rule,
        all_named,
    )
    return bags[rows], labels[bags[rows]], [note, *(f"Skipped {x}" for x in reading.skipped)]
