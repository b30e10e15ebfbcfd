"""The linear assignment problem, by shortest augmenting paths (Jonker and Volgenant, 1987).

Costs are whole multiples of UNIT. So ties are exact, and the bits below UNIT can carry a column
or a step: one running minimum then finds the cheapest column and says which it is, which
compiles to vector instructions.
"""

from typing import NamedTuple

import numpy as np

from graphbag.analytics.compiled import step, u32, u64

UNIT = 1 << 16
_LOW = UNIT - 1
_TAKEN = 1 << 15  # among equally cheap columns, a free one sorts first and ends the search
_VISITED = 1 << 62


class Assignment(NamedTuple):
    costs: np.ndarray  # row by row
    column_of: np.ndarray
    row_of: np.ndarray
    row_duals: np.ndarray
    column_duals: np.ndarray
    reach: np.ndarray  # the shortest path to each column, plus the step at which it was found
    tags: np.ndarray  # each column's number, and its flags
    path_rows: np.ndarray  # the row that was scanned at each step


def new_assignment(size: int) -> Assignment:
    return Assignment(np.zeros(size * size, np.int64), *np.zeros((7, size + 1), np.int64))


@step
def solve(work: Assignment, rows: int, columns: int) -> None:
    """Give each row a column of its own, at the least total cost. `rows` is at most `columns`."""
    for column in range(u64(columns)):
        work.row_of[column], work.column_duals[column], work.tags[column] = -1, 0, column
    for row in range(u64(rows)):
        best, start = _VISITED, row * u64(columns)
        for column in range(u64(columns)):
            best = min(best, work.costs[start + column] + work.tags[column])
        work.row_duals[row], work.column_of[row] = best & ~_LOW, -1
        if not best & _TAKEN:
            free = u32(best & _LOW)
            work.column_of[row], work.row_of[free] = free, row
            work.tags[free] |= _TAKEN
    for row in range(rows):
        if work.column_of[u64(row)] < 0:
            _augment(work, row, columns)


@step
def _augment(work: Assignment, first_row: int, columns: int) -> None:
    for column in range(u64(columns)):
        work.reach[column] = _VISITED
    row, steps, length = first_row, 0, 0
    while row >= 0:
        work.path_rows[u64(steps)] = row
        best, start = _VISITED, u64(row * columns)
        base = length - work.row_duals[u64(row)] + steps
        for column in range(u64(columns)):
            reach = min(
                work.reach[column], base + work.costs[start + column] - work.column_duals[column]
            )
            work.reach[column] = reach
            best = min(best, reach & ~_LOW | work.tags[column])
        length, end = best & ~_LOW, u32(best & (_TAKEN - 1))
        work.tags[end] |= _VISITED
        row, steps = work.row_of[end], steps + 1

    work.tags[end] = end | _TAKEN
    work.row_duals[u64(first_row)] += length
    for scanned in range(u64(1), u64(steps)):
        row = work.path_rows[scanned]
        visited = u32(work.column_of[u64(row)])
        slack = length - (work.reach[visited] & ~_LOW)
        work.row_duals[u64(row)] += slack
        work.column_duals[visited] -= slack
        work.tags[visited] = visited | _TAKEN
    freed = np.int64(end)
    while freed >= 0:
        row = work.path_rows[u32(work.reach[u64(freed)] & _LOW)]
        work.row_of[u64(freed)] = row
        work.column_of[u64(row)], freed = freed, work.column_of[u64(row)]
