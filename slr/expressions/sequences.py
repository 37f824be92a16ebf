"""Formula functions that make, reorder or join whole vectors."""

import math

import numpy as np
import pandas as pd

from slr.arrays import Array, cycled
from slr.columns.coercion import (
    as_logical,
    as_numbers,
    labels_of,
    one_flag,
    one_integer,
    one_number,
)
from slr.columns.convert import to_value
from slr.columns.factors import learn_factor, learn_interaction
from slr.columns.values import Factor, Matrix, Value, is_categorical, missing, stored, with_stored
from slr.errors import SlrError, listing
from slr.expressions.operators import common_length
from slr.settings import Room, checked_size, settings


def checked_length(length: float) -> int:
    return checked_size("values", length)


def check_basis_size(rows: int, columns: int) -> None:
    if columns > settings.max_columns:
        raise SlrError(
            f"It would have {columns:,} columns. The limit is {settings.max_columns:,};"
            " options(max_columns=...) raises it."
        )
    checked_size("values", rows, columns, room=Room.WORKED)


def colon(start: Value, end: Value) -> Value:
    if is_categorical(start) and is_categorical(end):
        names = learn_interaction(end, start, sep="\0")(end, start)
        levels = tuple(":".join(level.split("\0")[::-1]) for level in names.levels)
        return Factor(names.codes, levels, "factor")
    return seq(start, end)


def seq(
    from_: Value | None = None,
    to: Value | None = None,
    by: Value | None = None,
    length_out: Value | None = None,
    along_with: Value | None = None,
) -> Array:
    if (
        from_ is not None
        and to is None
        and by is None
        and length_out is None
        and along_with is None
    ):
        return seq(np.ones(1), from_) if len(from_) == 1 else np.arange(1.0, len(from_) + 1)
    start = 1.0 if from_ is None else one_number(from_, "The start")
    step = None if by is None else one_number(by, "by")
    if length_out is not None or along_with is not None:
        wanted = one_number(length_out, "length.out") if length_out is not None else len(along_with)  # type: ignore[arg-type]
        count = checked_length(np.ceil(wanted))
        if to is None:
            return start + np.arange(count) * (1.0 if step is None else step)
        if from_ is None:
            return one_number(to, "The end") - np.arange(count)[::-1] * (
                1.0 if step is None else step
            )
        return np.linspace(start, one_number(to, "The end"), count)
    span = (1.0 if to is None else one_number(to, "The end")) - start
    step = math.copysign(1.0, span) if step is None else step
    if step == 0 or span / step < 0:
        raise SlrError("by must step from the start towards the end.")
    return start + np.arange(checked_length(np.floor(span / step + 1e-10) + 1)) * step


def rep(
    x: Value, times: Value | None = None, length_out: Value | None = None, each: Value | int = 1
) -> Value:
    copies = one_integer(each, "each", 0)
    checked_length(len(x) * copies)
    rows = stored(x) if copies == 1 else np.repeat(stored(x), copies, axis=0)
    if length_out is not None and len(rows):
        return with_stored(x, cycled(rows, checked_length(one_number(length_out, "length.out"))))
    if times is None or len(times) == 1:
        rounds = 1 if times is None else one_integer(times, "times", 0)
        return with_stored(x, cycled(rows, checked_length(len(rows) * rounds)))
    counts = as_numbers(times).ravel()
    if len(counts) != len(rows) or not (counts >= 0).all():
        raise SlrError("times must be one count, or one for each value.")
    checked_length(counts.sum())
    return with_stored(x, np.repeat(rows, counts.astype(np.intp), axis=0))


def first_rows(length: int, n: Value | float) -> slice:
    return slice(one_integer(np.floor(one_number(n, "n")), "n"))


def last_rows(length: int, n: Value | float) -> slice:
    count = one_integer(np.ceil(one_number(n, "n")), "n")  # R's tail() rounds a fraction up
    return slice(max(length - count, 0) if count >= 0 else -count, None)


def head(x: Value, n: Value | int = 6) -> Value:
    return x[first_rows(len(x), n)]


def tail(x: Value, n: Value | int = 6) -> Value:
    return x[last_rows(len(x), n)]


def _to_exact_numbers(x: Value) -> Array:
    """As `as_numbers`, but integers keep their dtype, since float64 rounds those above 2^53."""
    return x if isinstance(x, np.ndarray) and x.dtype.kind in "iu" else as_numbers(x)


def _reverse_order(key: Array) -> Array:
    """A key that sorts in the opposite order. Negating an integer can overflow."""
    return -key if key.dtype.kind == "f" else ~key


def diff(x: Value, lag: Value | int = 1) -> Array:
    numbers, gap = _to_exact_numbers(x), one_integer(lag, "lag", 1)
    later, earlier = numbers[gap:], numbers[:-gap]
    if numbers.dtype.kind == "f" or not ((numbers > 2**52) | (numbers < -(2**52))).any():
        return np.asarray(np.subtract(later, earlier, dtype=float))
    differences: Array = (later - earlier).view(np.int64)
    if (overflows := (differences < 0) != (later < earlier)).any():
        index = overflows.argmax()
        raise SlrError(
            f"In diff(x), {later[index]} - {earlier[index]} overflows a 64-bit integer. For a"
            " rounded result, convert x to float."
        )
    return differences


def rank(x: Value) -> Array:
    ranks: Array = pd.Series(_to_exact_numbers(x).ravel()).rank().to_numpy(copy=True)
    absent = np.isnan(ranks)
    ranks[absent] = np.arange(len(ranks) - absent.sum(), len(ranks)) + 1
    return ranks


def _make_sort_key(x: Value, is_decreasing: bool) -> Array:
    key = learn_factor(x)(x).level_numbers() if isinstance(x, Factor) else _to_exact_numbers(x)
    return (_reverse_order(key) if is_decreasing else key).ravel()


def order(x: Value, *more: Value, decreasing: Value | bool = False) -> Array:
    """Ties stay in their order, and missing values go last, whichever way the rest go."""
    if any(len(key) != len(x) for key in more):
        raise SlrError("The vectors to sort by differ in length.")
    flags, key_count = as_logical(to_value(decreasing)).codes, 1 + len(more)
    if len(flags) not in (1, key_count) or (flags < 0).any():
        raise SlrError(
            f"decreasing must be one True or False, or one for each of the {key_count} sort keys,"
            f" not {listing(labels_of(to_value(decreasing))) or 'empty'}."
        )
    keys = list(map(_make_sort_key, (x, *more), cycled(flags > 0, key_count)))
    if not more:
        # numpy's unstable sort is several times quicker, and the same if there are no ties.
        rows = np.argsort(keys[0])
        ordered = keys[0][rows]
        if (ordered[1:] > ordered[:-1]).all():
            return rows + 1
    return np.lexsort(keys[::-1]) + 1


def sort(x: Value, decreasing: Value | bool = False) -> Value:
    present = x[~missing(x)]
    if isinstance(present, np.ndarray):
        return np.sort(present)[:: -1 if one_flag(decreasing, "decreasing") else 1]
    return present[order(present, decreasing=decreasing) - 1]


def which(x: Value) -> Array:
    return np.flatnonzero(as_logical(x).codes > 0) + 1


def which_min(x: Value) -> Array:
    numbers = _to_exact_numbers(x).ravel()
    return np.flatnonzero(numbers == (np.fmin.reduce(numbers) if len(numbers) else 0))[:1] + 1


def which_max(x: Value) -> Array:
    return which_min(_reverse_order(_to_exact_numbers(x)))


def unique(x: Value) -> Value:
    return x[~pd.Series(stored(x).ravel()).duplicated().to_numpy()]


def cbind(*parts: Value, names: tuple[str, ...]) -> Matrix:
    if not parts:
        raise SlrError("cbind() needs at least one column.")
    count = common_length(parts)
    width = sum(part.values.shape[1] if isinstance(part, Matrix) else 1 for part in parts)
    checked_size("values", count, width, room=Room.TABLE)
    columns = []
    labels: list[str] = []
    for part, name in zip(parts, names):
        numbers = as_numbers(part)
        numbers = numbers if numbers.ndim == 2 else numbers[:, None]
        columns.append(np.broadcast_to(numbers, (count, numbers.shape[1])))
        labels += (part.names or [""] * numbers.shape[1]) if isinstance(part, Matrix) else [name]
    return Matrix(np.asfortranarray(np.hstack(columns)), tuple(labels) if any(labels) else ())
