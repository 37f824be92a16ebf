"""Summing up a vector, or each row or column. A missing value gives NA unless `na_rm=True`."""

from collections.abc import Sequence
from typing import cast

import numpy as np
import pandas as pd

from slr.arguments import r_arguments
from slr.arrays import quietly
from slr.base.matrices import numbers_in_matrix
from slr.base.shapes import AnyVector, single, vector_from
from slr.columns.convert import ColumnLike, to_value
from slr.columns.dimnames import dimnames_of, is_data_frame
from slr.columns.source import Data
from slr.columns.values import Value, stored
from slr.errors import SlrError
from slr.expressions import summaries
from slr.expressions.functions import FUNCTIONS
from slr.results.containers import UnnamedVector, Vector
from slr.results.pairing import check_paired, is_default_numbering
from slr.stats.moments import numbers_of


def _one_column(x: object, function: str) -> Value:
    if is_data_frame(x):
        raise SlrError(f"{function}() is for one column. For each, write sapply(d, {function}).")
    return to_value(x)


@r_arguments
@quietly
def mean(x: ColumnLike, trim: float = 0, na_rm: bool = False) -> float:
    """The mean, after leaving out the share `trim` of the values at each end.

    >>> mean([1, 2, None], na_rm=True)
    1.5
    """
    if trim >= 1:
        raise SlrError("The second argument is trim, a share. Put the values in a list.")
    return single(summaries.mean(_one_column(x, "mean"), trim, na_rm))


@r_arguments
def median(x: ColumnLike, na_rm: bool = False) -> float:
    """The middle value.

    >>> median([1, 2, 10])
    2.0
    """
    return single(summaries.median(_one_column(x, "median"), na_rm))


@r_arguments
def IQR(x: ColumnLike, na_rm: bool = False, type: int = 7) -> float:
    """The upper quartile less the lower.

    >>> IQR([1, 2, 3, 4, 5])
    2.0
    """
    low, high = stored(summaries.quantile(numbers_of(x), np.array([0.25, 0.75]), na_rm, type=type))
    return float(high - low)


@r_arguments
@quietly
def weighted_mean(x: ColumnLike, w: ColumnLike, *, na_rm: bool = False) -> float:
    """The mean with weights `w`.

    >>> weighted_mean([1, 5], [3, 1])
    2.0
    """
    check_paired(x=x, w=w)
    values, weights = numbers_of(x), numbers_of(w, "w")
    if len(values) != len(weights):
        raise SlrError(f"There are {len(values)} values but {len(weights)} weights.")
    used = (weights != 0) & ~(np.isnan(values) & na_rm)
    return float(values[used] @ weights[used] / weights[used].sum())


def _pooled(name: str, parts: Sequence[object], na_rm: bool) -> Value:
    return cast(Value, FUNCTIONS[name].apply(*map(to_value, parts), na_rm=na_rm))


@r_arguments
def sum_(x: ColumnLike, *more: ColumnLike, na_rm: bool = False) -> float:
    """R's `sum`: the total of all the entries, also of a matrix or a frame.

    >>> sum_([1, 2, None], na_rm=True)
    3.0
    """
    return single(_pooled("sum", (x, *more), na_rm))


@r_arguments
def min_(x: ColumnLike, *more: ColumnLike, na_rm: bool = False) -> float:
    """R's `min`. Python's own gives an answer that depends on where a missing value stands.

    >>> min_([3, 2], 5)
    2.0
    """
    return single(_pooled("min", (x, *more), na_rm))


@r_arguments
def max_(x: ColumnLike, *more: ColumnLike, na_rm: bool = False) -> float:
    """R's `max`.

    >>> max_([3, None])
    nan
    """
    return single(_pooled("max", (x, *more), na_rm))


@r_arguments
def range_(x: ColumnLike, *more: ColumnLike, na_rm: bool = False) -> AnyVector:
    """R's `range`: the smallest value and the largest.

    >>> range_([3, 1, 2])
    [1] 1 3
    """
    return vector_from(_pooled("range", (x, *more), na_rm))


@quietly
def _margin(x: object, axis: int, na_rm: bool, is_mean: bool) -> AnyVector:
    values = numbers_in_matrix(x, allows_vector=False)
    totals = np.nansum(values, axis) if na_rm else values.sum(axis)
    if is_mean:
        totals /= (~np.isnan(values)).sum(axis) if na_rm else values.shape[axis]
    rows = x.index.view() if isinstance(x, pd.DataFrame) else None
    if axis == 1 and rows is not None and is_data_frame(x):
        # R prints no names for rows that are only numbered, but pandas needs their labels.
        kind = UnnamedVector if is_default_numbering(rows) else Vector
        return kind(totals, rows, copy=False)
    return vector_from(totals, dimnames_of(x)[1 - axis])


@r_arguments
def colSums(x: ColumnLike | Data, na_rm: bool = False) -> AnyVector:
    """The total of each column.

    >>> colSums(diag(2))
    [1] 1 1
    """
    return _margin(x, 0, na_rm, is_mean=False)


@r_arguments
def rowSums(x: ColumnLike | Data, na_rm: bool = False) -> AnyVector:
    """The total of each row.

    >>> rowSums(diag(2))
    [1] 1 1
    """
    return _margin(x, 1, na_rm, is_mean=False)


@r_arguments
def colMeans(x: ColumnLike | Data, na_rm: bool = False) -> AnyVector:
    """The mean of each column.

    >>> colMeans(diag(2))
    [1] 0.5 0.5
    """
    return _margin(x, 0, na_rm, is_mean=True)


@r_arguments
def rowMeans(x: ColumnLike | Data, na_rm: bool = False) -> AnyVector:
    """The mean of each row.

    >>> rowMeans(diag(2))
    [1] 0.5 0.5
    """
    return _margin(x, 1, na_rm, is_mean=True)
