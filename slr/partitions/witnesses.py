"""The few rows that speak for all: they hold every level, each extreme, and any sign of rounding.

Whatever depends only on such things comes out the same for these rows as for the whole, so the
code for rows in memory can learn it, check it and name a row in its complaint.
"""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
import pandas as pd

from slr.arrays import Array
from slr.columns.values import SECONDS_PER_DAY, Factor, Time, Value, stored
from slr.design.rounding import CLOCK_READINGS, CLOCK_SIZE
from slr.errors import SlrError
from slr.settings import settings

_HEAD = 64  # what is common shows in so many rows, which saves a look at the rest


def witnesses(values: Iterable[Value]) -> Array:
    """Their positions, in order."""
    found = [np.zeros(1, dtype=np.intp)]
    for value in values:
        if isinstance(value, Factor):
            found.append(first_of_each([value]))
            continue
        for numbers in stored(value).reshape(len(value), -1).T:
            found.append(np.fromiter(_telling_rows(numbers), np.intp))
            if isinstance(value, Time):
                found.append(np.fromiter(_first(numbers, _is_within_day), np.intp))
            elif numbers.dtype.kind == "f":
                found.append(_distinct_readings(numbers, found[-1]))
    return np.unique(np.concatenate(found))


def first_of_each(values: Iterable[Value]) -> Array:
    """The first row with each combination of some values."""
    columns = (own for value in values for own in stored(value).reshape(len(value), -1).T)
    return np.flatnonzero(~pd.DataFrame(dict(enumerate(columns)), copy=False).duplicated())


def check_level_count(count: int, name: str, most_columns: int = 0) -> None:
    most = 10 * (most_columns or settings.max_columns)
    if count > most:
        raise SlrError(
            f"'{name}' has over {most:,} levels, and a model can have {most // 10:,} columns."
            " options(max_columns=...) raises the limit."
        )


def _telling_rows(numbers: Array) -> Iterator[int]:
    low, high = int(numbers.argmin()), int(numbers.argmax())
    if np.isnan(numbers[low]):
        yield low
        if np.isnan(numbers).all():
            return
        low, high = int(np.nanargmin(numbers)), int(np.nanargmax(numbers))
    yield from (low, high)
    yield from _first(numbers, lambda some: (some > numbers[low]) & (some < numbers[high]))
    if numbers.dtype.kind == "f":
        yield from _first(numbers, lambda some: np.abs(some - np.rint(some)) > 0)
        yield from _first(numbers, lambda some: np.abs(some - some.astype(np.float32)) > 0)


def _distinct_readings(numbers: Array, extremes: Array) -> Array:
    """Where numbers are far from 0 and close together, the rule for rank asks if they are many."""
    low, high = np.fmin.reduce(numbers[extremes]), np.fmax.reduce(numbers[extremes])
    if not high - low < 0.01 * abs(high) or abs(high) < CLOCK_SIZE:
        return extremes
    rows = first_of_each([numbers[: _HEAD * CLOCK_READINGS]])
    if len(rows) < 2 * CLOCK_READINGS:
        rows = first_of_each([numbers])
    return rows[: 2 * CLOCK_READINGS]  # to spare, as some may differ by rounding alone


def _is_within_day(seconds: Array) -> Array:
    return seconds % SECONDS_PER_DAY > 0


def _first(numbers: Array, test: Callable[[Array], Array]) -> list[int]:
    for some in (numbers[:_HEAD], numbers):
        if (passes := test(some)).any():
            return [int(passes.argmax())]
    return []
