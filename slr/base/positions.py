"""Finding and reordering entries. Positions count from 1, as R's do."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from slr.arguments import r_arguments
from slr.arrays import Array, shape_of
from slr.base.shapes import AnyMatrix, AnyVector, cells_of, marked_like, picked, vector_from
from slr.base.vectors import length
from slr.columns.coercion import one_integer, one_number
from slr.columns.convert import MAX_EXACT_INTEGER, ColumnLike, is_foreign, to_value
from slr.columns.dimnames import dimnames_of, is_data_frame, is_matrix, names_of
from slr.columns.source import Data, is_frame
from slr.columns.values import Time, Value, is_logical, kind_name, missing, stored
from slr.errors import SlrError
from slr.expressions import sequences
from slr.results.containers import NamedRowNumbers, Table, Vector, has_names, matrix_from
from slr.results.pairing import check_paired
from slr.results.values import RowNumbers, unnamed
from slr.verbs.frames import data_table


def _positions(x: object, rows: Array) -> RowNumbers | Vector:
    names = names_of(x)
    return (rows + 1).view(RowNumbers) if names is None else NamedRowNumbers(rows + 1, names[rows])


def _get_exact_array(x: object, value: Value) -> pd.api.extensions.ExtensionArray | None:
    """The nanosecond times or nullable integers in `x`, if their float64 `value` rounds them."""
    is_float = isinstance(value, np.ndarray) and value.dtype.kind == "f"
    if not (
        isinstance(value, Time) or (is_float and (np.abs(stored(value)) >= MAX_EXACT_INTEGER).any())
    ):
        return None
    if len(shape_of(x)) != 1:
        return None
    array = pd.array(np.asarray(x) if is_foreign(x) else x)
    if isinstance(value, Time) and value.zone and is_foreign(x):
        array = array.tz_localize("UTC").tz_convert(value.zone)
    return array if array.dtype.kind in "iu" or getattr(array, "unit", "") == "ns" else None


def _rank_if_exact(value: Value, exact: pd.api.extensions.ExtensionArray | None) -> Value:
    if exact is None:
        return value
    return np.asarray(np.where(exact.isna(), np.nan, pd.factorize(exact, sort=True)[0]))


def _to_sort_key(x: object) -> Value:
    value = cells_of(x)
    return _rank_if_exact(value, _get_exact_array(x, value))


@r_arguments
def which(x: ColumnLike) -> RowNumbers | Vector:
    """The positions, from 1, where `x` is true. For pandas, write `d.iloc[which(x) - 1]`.

    >>> which([False, True, True])
    [1] 2 3
    """
    value = cells_of(x)
    if len(value) and not is_logical(value):
        raise SlrError(f"which() needs True and False, not {kind_name(value)}.")
    return _positions(x, stored(sequences.which(value)) - 1)


@r_arguments
def which_max(x: ColumnLike) -> RowNumbers | Vector:
    """The position, from 1, of the first largest value.

    >>> which_max([4, 9, 9])
    [1] 2
    """
    return _positions(x, sequences.which_max(_to_sort_key(x)) - 1)


@r_arguments
def which_min(x: ColumnLike) -> RowNumbers | Vector:
    """The position, from 1, of the first smallest value.

    >>> which_min([4, 9, 1])
    [1] 3
    """
    return _positions(x, sequences.which_min(_to_sort_key(x)) - 1)


@r_arguments
def order(
    x: ColumnLike, *more: ColumnLike, decreasing: bool | Sequence[bool] = False
) -> RowNumbers:
    """The positions, from 1, that sort `x`. Later vectors break ties, and missing values go last.

    >>> order([30, 10, 20])
    [1] 2 3 1
    """
    check_paired(x=x, **{f"key {i + 2}": key for i, key in enumerate(more)})
    keys = map(_to_sort_key, (x, *more))
    return sequences.order(*keys, decreasing=to_value(decreasing)).view(RowNumbers)


@r_arguments
def sort(x: ColumnLike, decreasing: bool = False) -> AnyVector:
    """The values in order, without the missing ones. A named vector keeps its names.

    >>> sort([3, None, 1])
    [1] 1 3
    """
    value = cells_of(x)
    exact = _get_exact_array(x, value)
    if names_of(x) is None and exact is None:
        return marked_like(x, vector_from(sequences.sort(value, decreasing)))
    rows = sequences.order(_rank_if_exact(value, exact), decreasing=decreasing) - 1
    rows = rows[~missing(value)[rows]]
    return exact[rows] if exact is not None and names_of(x) is None else picked(x, rows)


@r_arguments
def rev(x: ColumnLike) -> AnyVector:
    """The entries, last first.

    >>> rev([1, 2, 3])
    [1] 3 2 1
    """
    if is_frame(x):
        raise SlrError("rev() is for vectors. For the rows of a frame, write d.iloc[::-1].")
    return picked(x, np.arange(length(x))[::-1])


@r_arguments
def unique(x: ColumnLike | Data) -> AnyVector | AnyMatrix:
    """The distinct values, or rows, in the order in which they first come.

    >>> unique([3, 1, 3])
    [1] 3 1
    """
    if is_frame(x):
        return data_table(x).drop_duplicates()
    if is_matrix(x):
        return unnamed(pd.DataFrame(x).drop_duplicates())
    exact = _get_exact_array(x, value := to_value(x))
    return marked_like(x, vector_from(sequences.unique(value))) if exact is None else exact.unique()


@r_arguments
def diff(x: ColumnLike, lag: int = 1, differences: int = 1) -> AnyVector:
    """Each value less the one `lag` places before it, so many times over.

    >>> diff([1, 4, 9])
    [1] 3 5
    """
    if one_integer(differences, "differences", 1, 100) > 1:
        x = diff(x, lag, differences - 1)
    names, value = names_of(x), to_value(x)
    result = sequences.diff(value, lag)
    if (exact := _get_exact_array(x, value)) is not None:
        if not isinstance(value, Time):
            raise SlrError(
                "x has integers above 2^53 that diff() would round. Drop any missing values, and"
                ' convert it with .astype("int64").'
            )
        if value.unit == 1:
            result = np.asarray((exact[lag:] - exact[:-lag]) / pd.Timedelta(seconds=1))
    return vector_from(result, None if names is None else names[lag:])


@r_arguments
def head(x: ColumnLike | Data, n: int | Sequence[int] = 6) -> AnyVector | AnyMatrix:
    """The first `n` entries or rows; for a negative `n`, all but the last so many.

    For a frame or matrix, `n=[2, 3]` gives two rows and three columns.

    >>> head(seq(1, 10))
    [1] 1 2 3 4 5 6
    """
    return _part(x, sequences.first_rows, n)


@r_arguments
def tail(x: ColumnLike | Data, n: int | Sequence[int] = 6) -> AnyVector | AnyMatrix:
    """The last `n` entries or rows; for a negative `n`, all but the first so many.

    >>> tail(seq(1, 10), 2)
    [1]  9 10
    """
    return _part(x, sequences.last_rows, n)


def _part(
    x: object, end: Callable[[int, float], slice], n: int | Sequence[int]
) -> AnyVector | AnyMatrix:
    if is_data_frame(x):
        x = data_table(x)
    counts = to_value(n)
    if len(counts) == 2 and isinstance(x, pd.DataFrame | np.ndarray) and x.ndim == 2:
        columns = end(x.shape[1], one_number(counts[1:], "n"))
        x, counts = x.iloc[:, columns] if isinstance(x, pd.DataFrame) else x[:, columns], counts[:1]
    count = one_number(counts, "n")
    if not isinstance(x, pd.Series | pd.DataFrame | np.ndarray):
        value = to_value(x)
        return vector_from(value[end(len(value), count)])
    rows = np.arange(*end(len(x), count).indices(len(x)))
    if isinstance(x, np.ndarray) and x.ndim == 2:
        return matrix_from(np.asarray(x)[rows], None, None)
    if isinstance(x, np.ndarray) or not (isinstance(x, Vector | pd.DataFrame) or has_names(x)):
        return picked(x, rows)  # with labels, a column and its lag would pair row for row
    if isinstance(x, Table) and not is_data_frame(x) and end is sequences.first_rows:
        row_names, column_names = dimnames_of(x)
        if row_names is None:
            return matrix_from(x.to_numpy()[rows], None, column_names)
    return marked_like(x, x.take(rows))
