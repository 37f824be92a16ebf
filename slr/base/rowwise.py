"""Functions of each entry. A Series keeps its labels, and a single value stays one."""

import math
from typing import cast

import numpy as np

from slr.arguments import r_arguments
from slr.arrays import quietly, shape_of
from slr.base.shapes import AnyValue, cells_of, shaped_like, vector_from
from slr.columns.coercion import as_numbers
from slr.columns.convert import ColumnLike, to_pandas, to_value
from slr.columns.dimnames import dimnames_of, is_data_frame, is_matrix
from slr.columns.source import Data, Source, is_frame
from slr.columns.values import Value, logical, missing, stored
from slr.errors import SlrError, warn
from slr.expressions import operators
from slr.expressions.functions import FUNCTIONS
from slr.printing.numbers import round_decimals
from slr.results.containers import Table, UnnamedVector, Vector, matrix_from
from slr.results.pairing import check_paired
from slr.stats.moments import numbers_of
from slr.stats.random import runif


@quietly
def _of_numbers(name: str, x: object, *more: object) -> AnyValue:
    check_paired(x=x, **{f"argument {i + 2}": given for i, given in enumerate(more)})
    value = to_value(x)
    result = cast(Value, FUNCTIONS[name].apply(value, *map(to_value, more)))
    lacking = np.count_nonzero(np.isnan(stored(result)))
    if lacking and lacking > np.count_nonzero(np.isnan(as_numbers(value))):
        warn(f"{name}() has no value for some of these numbers, and gave NA for them.")
    return shaped_like(x, result)


@r_arguments
def sqrt(x: ColumnLike) -> AnyValue:
    """Square roots.

    >>> sqrt([4, 9])
    [1] 2 3
    """
    return _of_numbers("sqrt", x)


@r_arguments
def exp(x: ColumnLike) -> AnyValue:
    """Powers of e.

    >>> exp(0)
    1.0
    """
    return _of_numbers("exp", x)


@r_arguments
def log(x: ColumnLike, base: ColumnLike | None = None) -> AnyValue:
    """Logarithms, natural unless `base` is given.

    >>> log(8, 2)
    3.0
    """
    return _of_numbers("log", x) if base is None else _of_numbers("log", x, base)


@r_arguments
def log10(x: ColumnLike) -> AnyValue:
    """Logarithms to base 10.

    >>> log10(1000)
    3.0
    """
    return log(x, 10)


@r_arguments
def floor(x: ColumnLike) -> AnyValue:
    """Round down. The result is a float: as a position, wrap it in `int()`.

    >>> floor([1.5, -1.5])
    [1]  1 -2
    """
    return _of_numbers("floor", x)


@r_arguments
def ceiling(x: ColumnLike) -> AnyValue:
    """Round up.

    >>> ceiling([1.5, -1.5])
    [1]  2 -1
    """
    return _of_numbers("ceiling", x)


@r_arguments
def signif(x: ColumnLike, digits: int = 6) -> AnyValue:
    """Round to significant digits.

    >>> signif(1234, 2)
    1200.0
    """
    return _of_numbers("signif", x, digits)


@r_arguments
def logit(p: ColumnLike) -> AnyValue:
    """The log odds of proportions.

    >>> logit(0.5)
    0.0
    """
    if (as_numbers(to_value(p)) > 1).any():
        raise SlrError("logit() needs proportions. Divide percentages by 100.")
    return _of_numbers("qlogis", p)


@r_arguments
def ifelse(test: ColumnLike, yes: ColumnLike | None, no: ColumnLike | None) -> AnyValue:
    """`yes` where `test` is true, `no` where it is false, and NA where it is missing.

    In pandas `x > 0` is False where x is missing, and in R it is NA. For R's answer, write the
    expression in quotes: `with_(d, "ifelse(x > 0, 1, 0)")`.

    >>> ifelse([True, False], "a", "b")
    [1] "a" "b"
    """
    check_paired(test=test, yes=yes, no=no)
    sides = (logical(False, unknown=0) if side is None else cells_of(side) for side in (yes, no))
    result = operators.choose_by(cells_of(test), *sides)
    return _cells_like(test, result)


def _cells_like(x: object, cells: Value) -> AnyValue:
    """As `shaped_like`, for cells that come column by column."""
    if not is_matrix(x):
        return shaped_like(x, cells)
    return matrix_from(
        np.asarray(to_pandas(cells)).reshape(shape_of(x), order="F"), *dimnames_of(x)
    )


@r_arguments
def is_na(x: ColumnLike | Data | None) -> AnyValue:
    """Whether each entry is missing.

    >>> is_na([1, None])
    [1] FALSE  TRUE
    """
    if is_frame(x):
        frame = Source(x).frame()
        return Table(frame.isna())
    return _cells_like(x, logical(missing(cells_of(x))))


def _converted(name: str, x: object) -> AnyValue:
    """As in R, the result has no names and no rows and columns. It keeps a Series' labels."""
    if is_data_frame(x):
        raise SlrError(f"{name.replace('.', '_')}() is for one column. Take it as d[name].")
    result = cast(Value, FUNCTIONS[name].apply(cells_of(x)))
    if is_matrix(x):
        return vector_from(result)
    shaped = shaped_like(x, result)
    return UnnamedVector(shaped).__finalize__(x) if isinstance(shaped, Vector) else shaped


@r_arguments
def as_numeric(x: ColumnLike) -> AnyValue:
    """Numbers. Text is read, and a factor gives the positions of its levels, from 1.

    >>> as_numeric(factor(["10", "20", "10"]))
    [1] 1 2 1
    """
    return _converted("as.numeric", x)


@r_arguments
def as_integer(x: ColumnLike) -> AnyValue:
    """As `as_numeric`, cut to whole numbers. They stay floats, which can be missing.

    >>> as_integer([2.9, -2.9])
    [1]  2 -2
    """
    return _converted("as.integer", x)


@r_arguments
def as_character(x: ColumnLike) -> AnyValue:
    """Text, as R would write each entry.

    >>> as_character([1.0, 2.5])
    [1] "1"   "2.5"
    """
    return _converted("as.character", x)


@r_arguments
def jitter(x: ColumnLike, factor: float = 1, amount: float | None = None) -> AnyValue:
    """Add uniform noise of up to `amount`: by default `factor` fifths of the least gap in `x`.

    `amount=0` stands for `factor` fiftieths of the range.

    >>> set_seed(1)
    >>> jitter([1, 2])
    [1] 0.9062035 1.9488496
    """
    numbers = numbers_of(x)
    finite = numbers[np.isfinite(numbers)]
    if not len(finite):
        return _cells_like(x, numbers)
    span = float(np.ptp(finite) or abs(finite[0]) or 1)
    if amount is None:
        # Values that agree to about four digits of the range count as the same.
        distinct = np.unique(round_decimals(finite, 3 - math.floor(math.log10(span))))
        gap = np.diff(distinct).min() if len(distinct) > 1 else abs(distinct[0] or span) / 10
        amount = abs(factor) * gap / 5
    amount = amount or factor * span / 50
    return _cells_like(x, numbers + np.asarray(runif(len(numbers), -amount, amount)))
